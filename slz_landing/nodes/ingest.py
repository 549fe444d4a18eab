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
from slz_landing.nodes.loop import Inlet, set_period
from slz_landing.nodes.mailbox import Mailbox
from slz_landing.nodes.meter import Meter
from slz_landing.perception.ingest import Ingest
from slz_landing.perception.pacing import Pacer
from slz_landing.px4.protocol import POSE_FROM_PX4
from slz_landing.px4.telemetry import Telemetry
from slz_landing.recordings import sensors
from slz_landing.recordings.pictures import decode_picture, message_type

_SILENT_S = 1.0
_MOST_READS_SKIPPED = 2
"""Poses must stay well within 0.1 s of each other, for the rangefinder and for `tf`."""
WORKING = "working"


class Feed:
    """One camera. A picture is decoded once for all its stages, and while it rests none is read."""

    def __init__(self, node: ConfiguredNode, name: str, telemetry: Telemetry) -> None:
        self._config: CameraConfig = getattr(node.config, name)
        self._node, self.meter = node, Meter()
        self._ingest = Ingest(self._config, telemetry.poses, telemetry.altimeter)
        self.pacer = Pacer(node.config)
        self._mailbox: Mailbox[Any] = Mailbox()
        self._readers: list[Mailbox[Frame]] = []
        self._info: CameraInfo | None = None
        self._heard_s, self._verdict = -math.inf, "no image has been judged yet"
        kind = getattr(sensor_msgs, message_type(self._config))
        images = Inlet(node, kind, self._config.topic, self._on_image, messages.LATEST)
        # If the pacer would not want an image of the loop's next turn, it wants none before then.
        ahead_s = px4_link.READ_EVERY_S
        node.loop.wake_for(images, when=lambda: self.pacer.wants(node.now_s() + ahead_s))
        self._infos = Inlet(
            node, CameraInfo, self._config.info_topic, self._on_info, messages.LATEST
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
                if not self.pacer.wants(stamp_s):
                    continue
                picture = decode_picture(message, self._info, self._config)
                frame = self._ingest.frame(stamp_s, *picture, context())
                self.pacer.note(frame)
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
        self._infos.read()
        self._mailbox.put("image", message)

    def _on_info(self, info: CameraInfo) -> None:
        self._info = info


class IngestNode(ConfiguredNode):
    def __init__(self) -> None:
        super().__init__("camera_ingest")
        self._telemetry = telemetry = px4_link.LiveTelemetry(
            self, self.config, POSE_FROM_PX4, self.now_s
        )
        self._reading = self.every(px4_link.READ_EVERY_S, self._read_pose)
        self.poses = telemetry.poses
        self.feeds = {name: Feed(self, name, telemetry) for name in self.config.cameras}
        self._reported: dict[str, str] = {}
        self.every(1.0, self._report)

    def _read_pose(self) -> None:
        """Often around each exposure that will be looked at, and seldom while all cameras rest."""
        self._telemetry.read()
        now_s, period_s = self.now_s(), px4_link.READ_EVERY_S
        for _ in range(_MOST_READS_SKIPPED):
            longer_s = period_s + px4_link.READ_EVERY_S
            if any(feed.pacer.wants(now_s + longer_s) for feed in self.feeds.values()):
                break
            period_s = longer_s
        set_period(self._reading, period_s)

    def _report(self) -> None:
        conditions = {name: feed.condition for name, feed in self.feeds.items()}
        for name, condition in conditions.items() - self._reported.items():
            self.get_logger().info(f"{name}: {condition}")
        self._reported = conditions
