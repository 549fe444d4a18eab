"""The recorder node: what a replay needs, and what the commander did. Its argument is the bag."""

import sys
import threading
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import px4_msgs
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs import msg as sensor_msgs

from slz_landing.core.errors import InputError
from slz_landing.nodes import messages, px4_link
from slz_landing.nodes.base import ConfiguredNode, run_process, spinner
from slz_landing.px4.protocol import FROM_PX4, TO_PX4
from slz_landing.recordings.bags.writer import BagWriter
from slz_landing.recordings.pictures import message_type

_QUEUE = QoSProfile(depth=30, reliability=ReliabilityPolicy.BEST_EFFORT)


def _px4_definitions() -> Path:
    """Those of the px4_msgs that was imported, whether or not a workspace has been sourced."""
    for prefix in Path(px4_msgs.__file__).parents:
        if (prefix / "share/px4_msgs/msg").is_dir():
            return prefix / "share/px4_msgs/msg"
    raise InputError("px4_msgs is installed without its .msg files")


class RecorderNode(ConfiguredNode):
    def __init__(self, path: Path) -> None:
        super().__init__("flight_recorder")
        config = self.config
        self.bag = BagWriter(path, _px4_definitions())
        topics: dict[str, Any] = {
            config.range.topic: sensor_msgs.Range,
            messages.STATUS: DiagnosticArray,
            messages.SITES: sensor_msgs.PointCloud2,
        }
        for camera in config.cameras.values():
            topics[camera.topic] = getattr(sensor_msgs, message_type(camera))
            topics[camera.info_topic] = sensor_msgs.CameraInfo
        for kind in (*FROM_PX4, *TO_PX4):
            px4_type, name = px4_link.type_and_topic(config.px4.namespace, kind)
            topics[name] = px4_type
        for name, kind in ((name, kind) for name, kind in topics.items() if name):
            full_kind = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
            write = partial(self._write, self.resolve_topic_name(name), full_kind)
            self.create_subscription(kind, name, write, _QUEUE, raw=True)

    def _write(self, topic: str, kind: str, data: bytes) -> None:
        self.bag.write(topic, kind, self.now_s(), data)


def _run(stop: threading.Event) -> None:
    node = RecorderNode(Path(sys.argv[1]))
    spin = spinner(node)
    with closing(node.bag):
        while not stop.is_set():
            spin()


def main() -> None:
    run_process(_run)


if __name__ == "__main__":
    main()
