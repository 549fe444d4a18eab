"""PX4's topics, through whichever px4_msgs is installed."""

import time
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

import px4_msgs.msg as px4_msgs
import rclpy
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import Range

from slz_landing.core.config import Config
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.loop import Inlet
from slz_landing.nodes.messages import BACKLOG, LATEST, STREAM
from slz_landing.px4.protocol import ARMED, POSE_FROM_PX4, STREAMED, Message, topic
from slz_landing.px4.telemetry import Telemetry
from slz_landing.recordings.sensors import decode_range, stamp_s

_ANSWER_S = 4.0
READ_EVERY_S = 0.021
"""Out of step with PX4, so that some messages are read as they arrive, and set the clock."""


def version_of(kind: str) -> int:
    return getattr(getattr(px4_msgs, kind), "MESSAGE_VERSION", 0)


def type_and_topic(namespace: str, kind: str) -> tuple[Any, str]:
    return getattr(px4_msgs, kind), topic(namespace, kind, version_of(kind))


def subscribe(
    node: Node, namespace: str, kinds: Iterable[str], receive: Callable[[str, Any], None]
) -> None:
    for kind in kinds:
        node.create_subscription(*type_and_topic(namespace, kind), partial(receive, kind), STREAM)


def is_armed(node: ConfiguredNode) -> bool:
    """Waits for PX4's word, on a node that nothing spins yet. Silence means that it is not."""
    heard: list[Any] = []
    kind, name = type_and_topic(node.config.px4.namespace, "VehicleStatus")
    subscription = node.create_subscription(kind, name, heard.append, STREAM)
    deadline_s = time.monotonic() + _ANSWER_S
    while not heard and time.monotonic() < deadline_s:
        rclpy.spin_once(node, timeout_sec=0.1)
    node.destroy_subscription(subscription)
    return any(status.arming_state == ARMED for status in heard)


class Sender:
    def __init__(
        self, node: Node, namespace: str, kinds: Iterable[str], qos: QoSProfile = STREAM
    ) -> None:
        self._publishers = {
            kind: node.create_publisher(*type_and_topic(namespace, kind), qos) for kind in kinds
        }

    def send(self, messages: Iterable[Message]) -> None:
        for kind, fields in messages:
            self._publishers[kind].publish(getattr(px4_msgs, kind)(**vars(fields)))


class LiveTelemetry(Telemetry):
    """Those PX4 messages, which wake nothing: call `read` many times a second, and before use.

    Of a streamed kind only the newest is read, and of the others every one. If they give a pose, it
    hears the rangefinder too, whose readings mean nothing without one.
    """

    def __init__(
        self, node: Node, config: Config, kinds: Collection[str], clock: Callable[[], float]
    ) -> None:
        super().__init__(config)
        self._now_s = clock
        self._inlets = [
            Inlet(
                node,
                *type_and_topic(config.px4.namespace, kind),
                partial(self._on_px4, kind),
                LATEST if kind in STREAMED else BACKLOG,
            )
            for kind in kinds
        ]
        if config.range.topic and set(POSE_FROM_PX4) <= set(kinds):
            self._inlets.append(Inlet(node, Range, config.range.topic, self._on_range, BACKLOG))

    def read(self) -> None:
        for inlet in self._inlets:
            inlet.read()

    def _on_px4(self, kind: str, message: Any) -> None:
        self.receive(kind, message, self._now_s())

    def _on_range(self, message: Range) -> None:
        self.receive_range(stamp_s(message), decode_range(message))
