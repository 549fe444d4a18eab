"""The recorder node: what a replay needs, and what the commander did. Its argument is the bag."""

import queue
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import px4_msgs
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs import msg as sensor_msgs

from slz_landing.core.errors import InputError
from slz_landing.nodes import messages, px4_link
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.loop import Inlet
from slz_landing.nodes.running import repeat_until, run_process, spinning_aside
from slz_landing.px4.protocol import FROM_PX4, TO_PX4
from slz_landing.recordings.bags.writer import BagWriter
from slz_landing.recordings.pictures import message_type

_BACKLOG, _PICTURE_BYTES = 1000, 20_000
_WRITE_EVERY_S, _SYNC_EVERY_S = 0.02, 1.0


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
        self._waiting: queue.SimpleQueue[tuple[str, str, float, bytes]] = queue.SimpleQueue()
        self._bag = BagWriter(path, _px4_definitions())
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
            hear = partial(self._hear, self.resolve_topic_name(name), full_kind)
            self.loop.wake_for(Inlet(self, kind, name, hear, messages.BACKLOG, raw=True))

    def write_until(self, stop: threading.Event) -> None:
        """For a thread of its own: a slow disk must not delay the times of arrival."""
        synced_s = time.monotonic()
        with closing(self._bag):
            while not (stop.is_set() and self._waiting.empty()):
                stop.wait(_WRITE_EVERY_S)
                for _ in range(self._waiting.qsize()):
                    self._bag.write(*self._waiting.get())
                if time.monotonic() > synced_s + _SYNC_EVERY_S:
                    synced_s = time.monotonic()
                    self._bag.sync()

    def _hear(self, topic: str, kind: str, data: bytes) -> None:
        if self._waiting.qsize() < _BACKLOG or len(data) < _PICTURE_BYTES:
            self._waiting.put((topic, kind, self.now_s(), data))
        else:
            self.get_logger().warning(
                "the disk is too slow: pictures are lost", throttle_duration_sec=5
            )


def _run(stop: threading.Event) -> None:
    node = RecorderNode(Path(sys.argv[1]))
    with spinning_aside(node, stop=stop), ThreadPoolExecutor(1) as thread:
        writing = thread.submit(node.write_until, stop)
        try:
            repeat_until(node.loop.turn, lambda: stop.is_set() or writing.done())
        finally:
            stop.set()
        writing.result()


def main() -> None:
    run_process(_run)


if __name__ == "__main__":
    main()
