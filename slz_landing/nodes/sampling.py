"""Topics of which only the newest message matters, read when we choose and not as they arrive.

Waking rclpy's executor costs far more than reading a message. PX4 v1.16 sends position, attitude
and even the battery 100 times a second, and the wake-ups held the GIL longer than perception did.
"""

from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node

from slz_landing.nodes.messages import LATEST


class _NeverWoken(ReentrantCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


def sampler(
    node: Node, kind: Any, topic: str, receive: Callable[[Any], None]
) -> Callable[[], None]:
    """Each call hands `receive` the newest message, if one has come since the last."""
    subscription = node.create_subscription(
        kind, topic, receive, LATEST, callback_group=_NeverWoken()
    )

    def sample() -> None:
        with subscription.handle:
            taken = subscription.handle.take_message(kind, False)
        if taken:
            receive(taken[0])

    return sample
