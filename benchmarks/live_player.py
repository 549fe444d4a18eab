"""For live.py: plays a tape to the onboard processes in real time, and times what they send."""

import math
import time
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from live_tape import Puppet, Tape, stamped
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from std_srvs.srv import Trigger

from slz_landing.cli.sim_node import PX4_OUTPUT
from slz_landing.landing.status import Status
from slz_landing.nodes import messages, px4_link
from slz_landing.px4.protocol import FROM_PX4, ORDERS_TO_PX4
from slz_landing.recordings.sensors import stamp_s
from slz_landing.sim.world import stand_in

_PX4_HZ, _STEPS_PER_STICKS, _STEPS_PER_LISTEN = 100, 4, 10
_TRIGGER_EVERY_S = 1.0
_LATE_S = 0.05
_EVERY_ONE = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
_STILL_STICKS = "ManualControlSetpoint", SimpleNamespace(valid=True, sticks_moving=False)


class Player(Node):
    """It is never spun: it reads its queues now and then, with DDS's own times of arrival."""

    def __init__(self, tape: Tape, namespace: str) -> None:
        super().__init__("player", namespace=namespace)
        self.status: Status | None = None
        self.status_s = math.nan
        self.landings_ended = 0
        self.latencies_s: dict[float, float] = {}
        """By an image's stamp: until the first setpoint that was made from a list with it."""
        self.longest_gap_s = 0.0
        """Between two setpoints of one landing."""
        self._tape, self._puppet = tape, Puppet(tape.route)
        self._autopilot = stand_in(tape.trial, self._puppet, np.random.default_rng(tape.trial.seed))
        self._px4 = px4_link.Sender(self, namespace, FROM_PX4, PX4_OUTPUT)
        self._sensors = {
            name: self.create_publisher(kind, name, messages.LATEST)
            for name, kind in tape.kinds.items()
        }
        self._orders = {
            kind: self._queue(*px4_link.type_and_topic(namespace, kind)) for kind in ORDERS_TO_PX4
        }
        self._statuses = self._queue(DiagnosticArray, messages.STATUS)
        self._land = self.create_client(Trigger, messages.LAND)
        self._setpoints_s: deque[float] = deque(maxlen=_EVERY_ONE.depth)
        self._start_s, self._triggered_s, self._steps, self._frames = time.time(), 0.0, 0, 0

    @property
    def is_ready(self) -> bool:
        return self.status is not None and not self.status.waiting_for

    def play(self, seconds: float, land: bool = False) -> None:
        """With `land`, it triggers a landing whenever one may begin."""
        end_s = time.time() + seconds
        while time.time() < end_s:
            step_s, frame_s = self._steps / _PX4_HZ, self._frames / self._tape.rate_hz
            time.sleep(max(self._start_s + min(step_s, frame_s) - time.time(), 0.0))
            if frame_s < step_s:
                self._expose(self._start_s + frame_s)
                continue
            self._fly(step_s)
            if self._steps % _STEPS_PER_LISTEN == 0:
                self._listen()
                if land:
                    self._trigger()

    def _queue(self, kind: Any, name: str) -> Subscription:
        return self.create_subscription(kind, name, lambda _: None, _EVERY_ONE)

    def _expose(self, stamp_s: float) -> None:
        if time.time() < stamp_s + _LATE_S:  # A driver that was kept waiting would drop it too.
            for name, message in self._tape.frames[self._frames % len(self._tape.frames)].items():
                self._sensors[name].publish(stamped(message, stamp_s))
        self._frames += 1

    def _fly(self, at_s: float) -> None:
        self._puppet.move_to(at_s)
        height_m = self._tape.ranges_m[self._frames % len(self._tape.frames)]
        told = self._autopilot.step(self._start_s + at_s, 1 / _PX4_HZ, height_m, -math.inf)
        self._px4.send(message for message in told if message[0] in FROM_PX4)
        if self._steps % _STEPS_PER_STICKS == 0:
            self._px4.send([_STILL_STICKS])
        self._steps += 1

    def _listen(self) -> None:
        # Taken first, so that the setpoint which went out before each of them is at hand.
        statuses = list(_arrivals(self._statuses))
        for kind, subscription in self._orders.items():
            for order, arrival_s in _arrivals(subscription):
                self._autopilot.receive(kind, order, arrival_s)
                if kind == "TrajectorySetpoint":
                    self._note_setpoint(arrival_s)
        for message, self.status_s in statuses:
            self.status = Status.of(message)
            if not self.status.context.landing:
                self.landings_ended += bool(self._setpoints_s)
                self._setpoints_s.clear()
            index = bisect_left(self._setpoints_s, stamp_s(message))
            if index < len(self._setpoints_s) and self._setpoints_s[index] <= self.status_s:
                values = {pair.key: pair.value for pair in message.status[0].values}
                image_s = float(values[messages.SITES_STAMP])
                self.latencies_s.setdefault(image_s, self._setpoints_s[index] - image_s)

    def _note_setpoint(self, arrival_s: float) -> None:
        if self._setpoints_s:
            self.longest_gap_s = max(self.longest_gap_s, arrival_s - self._setpoints_s[-1])
        self._setpoints_s.append(arrival_s)

    def _trigger(self) -> None:
        is_due = time.time() > self._triggered_s + _TRIGGER_EVERY_S
        if is_due and self.status and self.is_ready and not self.status.context.landing:
            self._triggered_s = time.time()
            self._land.call_async(Trigger.Request())


def _arrivals(subscription: Subscription) -> Iterator[tuple[Any, float]]:
    with subscription.handle:
        while taken := subscription.handle.take_message(subscription.msg_type, False):
            yield taken[0], 1e-9 * taken[1]["received_timestamp"]
