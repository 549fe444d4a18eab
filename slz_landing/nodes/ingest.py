"""The camera ingest node: subscribes to the sensors, and says what each camera is waiting for."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sensor_msgs import msg as sensor_msgs
from sensor_msgs.msg import CameraInfo

from slz_landing.core.config import CameraConfig
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.core.sites import Context
from slz_landing.nodes import messages, px4_link
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.mailbox import Mailbox
from slz_landing.nodes.meter import Meter
from slz_landing.perception.ingest import Ingest
from slz_landing.perception.pacing import Pacer
from slz_landing.px4.protocol import POSE_FROM_PX4
from slz_landing.px4.telemetry import Telemetry
from slz_landing.recordings import sensors
from slz_landing.recordings.pictures import decode_picture, message_type

_SILENT_S = 1.0
WORKING = "working"


class Feed:
    """One camera. A picture is decoded once for all its stages, and a dropped one not at all."""

    def __init__(self, node: ConfiguredNode, name: str, telemetry: Telemetry) -> None:
        self._config: CameraConfig = getattr(node.config, name)
        self._node, self.meter = node, Meter()
        self._ingest = Ingest(self._config, telemetry.poses, telemetry.altimeter)
        self._pacer = Pacer(node.config)
        self._mailbox: Mailbox[Any] = Mailbox()
        self._readers: list[Mailbox[Frame]] = []
        self._info: CameraInfo | None = None
        self._heard_s, self._verdict = -math.inf, "no image has been judged yet"
        kind = getattr(sensor_msgs, message_type(self._config))
        node.create_subscription(kind, self._config.topic, self._on_image, messages.LATEST)
        node.create_subscription(
            CameraInfo, self._config.info_topic, self._on_info, messages.LATEST
        )

    @property
    def condition(self) -> str:
        if self._node.now_s() - self._heard_s > _SILENT_S:
            return f"no images on {self._config.topic}"
        return self._verdict

    def reader(self) -> Mailbox[Frame]:
        self._readers.append(Mailbox())
        return self._readers[-1]

    def work(self, context: Callable[[], Context]) -> None:
        with self.noting_refusals():
            for message in self._mailbox.take():
                stamp_s = sensors.stamp_s(message)
                if not self._pacer.wants(stamp_s):
                    continue
                picture = decode_picture(message, self._info, self._config)
                frame = self._ingest.frame(stamp_s, *picture, context())
                self._pacer.note(frame)
                self._verdict = WORKING
                self.meter.note(stamp_s, self._node.now_s())
                for reader in self._readers:
                    reader.put("frame", frame)

    @contextmanager
    def noting_refusals(self) -> Iterator[None]:
        try:
            yield
        except InputError as refusal:
            self._verdict = str(refusal)

    def _on_image(self, message: Any) -> None:
        self._heard_s = self._node.now_s()
        self._mailbox.put("image", message)

    def _on_info(self, info: CameraInfo) -> None:
        self._info = info


class IngestNode(ConfiguredNode):
    def __init__(self) -> None:
        super().__init__("camera_ingest")
        telemetry = px4_link.LiveTelemetry(self, POSE_FROM_PX4)
        self.every(px4_link.SAMPLE_EVERY_S, telemetry.sample)
        self.poses = telemetry.poses
        self.feeds = {name: Feed(self, name, telemetry) for name in self.config.cameras}
        self._reported: dict[str, str] = {}
        self.every(1.0, self._report)

    def _report(self) -> None:
        conditions = {name: feed.condition for name, feed in self.feeds.items()}
        for name, condition in conditions.items() - self._reported.items():
            self.get_logger().info(f"{name}: {condition}")
        self._reported = conditions
