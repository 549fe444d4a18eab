"""A light loop for what happens many times a second, and topics that wake nothing at all.

rclpy's executor gathers every parameter service and event of its nodes anew for each message, which
costs several times more than our work on it. It is left with what is rare: see running.py.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.clock import Clock
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.timer import Timer

_MOMENT_NS = 200_000_000
_KINDS = ("subscription", "guard_condition", "timer", "client", "service", "event")
"""In the order in which a wait set takes their numbers."""


class _HiddenFromExecutors(ReentrantCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


class Inlet:
    """A topic that is read when we choose. With `raw`, its messages stay serialised."""

    def __init__(
        self,
        node: Node,
        kind: Any,
        topic: str,
        receive: Callable[[Any], None],
        qos: QoSProfile,
        raw: bool = False,
    ) -> None:
        self.handle = node.create_subscription(
            kind, topic, receive, qos, callback_group=_HiddenFromExecutors(), raw=raw
        ).handle
        self._kind, self._receive, self._depth, self._raw = kind, receive, qos.depth, raw

    def read(self) -> None:
        """Hand over what waits, oldest first. At a depth of one, that is only the newest."""
        for _ in range(self._depth):
            with self.handle:
                taken = self.handle.take_message(self._kind, self._raw)
            if not taken:
                return
            self._receive(taken[0])


def set_period(timer: Timer, period_s: float) -> None:
    """A new period counts from now."""
    if (period_ns := round(period_s * 1e9)) != timer.timer_period_ns:
        timer.timer_period_ns = period_ns
        timer.reset()


@dataclass(frozen=True)
class _Waker:
    kind: str
    handle: Any
    respond: Callable[[], None]
    is_wanted: Callable[[], bool] = lambda: True


class Loop:
    """One thread calls `turn` over and over. Nothing may be added while it does."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._wakers: list[_Waker] = []
        self._wait_set: Any = None

    def wake_for(self, inlet: Inlet, when: Callable[[], bool] = lambda: True) -> None:
        """`when` is asked at each turn, so a loop that uses it needs a timer too."""
        self._add(_Waker("subscription", inlet.handle, inlet.read, when))

    def every(self, period_s: float, work: Callable[[], None], clock: Clock) -> Timer:
        timer = self._node.create_timer(period_s, work, _HiddenFromExecutors(), clock)

        def respond() -> None:
            if timer.is_ready():  # Earlier work in this turn may have reset it.
                timer.handle.call_timer()
                work()

        self._add(_Waker("timer", timer.handle, respond))
        return timer

    def serve(self, kind: Any, name: str, answer: Callable[[Any, Any], Any]) -> None:
        service = self._node.create_service(
            kind, name, answer, callback_group=_HiddenFromExecutors()
        )

        def respond() -> None:
            request, header = service.handle.service_take_request(kind.Request)
            if header is not None:
                service.send_response(answer(request, kind.Response()), header)

        self._add(_Waker("service", service.handle, respond))

    def turn(self) -> None:
        """Respond to whatever is ready, in the order of adding; or give up after a moment."""
        wait_set = self._wait_set
        wait_set.clear_entities()
        places = [
            (waker, getattr(wait_set, f"add_{waker.kind}")(waker.handle))
            for waker in self._wakers
            if waker.is_wanted()
        ]
        wait_set.wait(_MOMENT_NS)
        for waker, index in places:
            if wait_set.is_ready(waker.kind, index):
                waker.respond()

    def _add(self, waker: _Waker) -> None:
        self._wakers.append(waker)
        counts = (sum(one.kind == kind for one in self._wakers) for kind in _KINDS)
        self._wait_set = rclpy_implementation.WaitSet(*counts, self._node.context.handle)
