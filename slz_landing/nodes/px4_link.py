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

from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.messages import STREAM
from slz_landing.nodes.sampling import sampler
from slz_landing.px4.protocol import ARMED, STREAMED, Message, topic
from slz_landing.px4.telemetry import Telemetry
from slz_landing.recordings.sensors import decode_range, stamp_s

_ANSWER_S = 4.0
SAMPLE_EVERY_S = 0.021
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


def sampling(
    node: Node, namespace: str, kinds: Iterable[str], receive: Callable[[str, Any], None]
) -> Callable[[], None]:
    samplers = [
        sampler(node, *type_and_topic(namespace, kind), partial(receive, kind)) for kind in kinds
    ]

    def sample() -> None:
        for sample_one in samplers:
            sample_one()

    return sample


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
    """Kept current by `node` from those PX4 messages, though the streamed ones only by `sample`.

    If they give a pose, it hears the rangefinder too, whose readings mean nothing without one.
    """

    def __init__(self, node: ConfiguredNode, kinds: Collection[str]) -> None:
        super().__init__(config := node.config)

        def receive(kind: str, message: Any) -> None:
            self.receive(kind, message, node.now_s())

        streamed = [kind for kind in STREAMED if kind in kinds]
        self.sample = sampling(node, config.px4.namespace, streamed, receive)
        subscribe(node, config.px4.namespace, set(kinds) - set(streamed), receive)
        if streamed and config.range.topic:
            node.create_subscription(Range, config.range.topic, self._on_range, STREAM)

    def _on_range(self, message: Range) -> None:
        self.sample()
        self.receive_range(stamp_s(message), decode_range(message))
