"""A commander for recordings. It decides as in flight, but its orders go nowhere.

The autopilot is taken to do whatever it is asked. If the recording holds a commander's status, each
landing begins and ends with that one's. Otherwise one begins whenever it can.
"""

import math
from dataclasses import replace

from slz_landing.core.config import Config
from slz_landing.core.vehicle import Autopilot, Links, Mode, Orders
from slz_landing.landing.commander import Commander
from slz_landing.landing.states import RESTING, Phase

_LISTENS_S = 1.0


class Shadow(Commander):
    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self._mode, self._changes = Mode.HOLD, 0
        self._recorded: Phase | None = None
        self._due, self._first_s = False, math.inf

    def hear(self, recorded: Phase) -> None:
        was_landing = self._recorded is not None and self._recorded not in RESTING
        self._due = recorded not in RESTING and (self._due or not was_landing)
        if was_landing and recorded is Phase.HANDED_BACK:
            self.cancel("the recorded landing was handed back")
        self._recorded = recorded

    def objection(self, autopilot: Autopilot, now_s: float) -> str | None:
        return super().objection(self._obedient(autopilot), now_s)

    def step(self, autopilot: Autopilot, now_s: float) -> Orders:
        self._first_s = min(self._first_s, now_s)
        unprompted = self._recorded is None and now_s - self._first_s >= _LISTENS_S
        if self.phase in RESTING:
            self._mode = Mode.HOLD
        if (self._due or unprompted) and self.trigger(self._obedient(autopilot), now_s) is None:
            self._due = False
        request = super().step(self._obedient(autopilot), now_s).request
        if request and request is not self._mode:
            self._mode, self._changes = request, self._changes + 1
        return Orders()

    def _obedient(self, autopilot: Autopilot) -> Autopilot:
        return replace(
            autopilot,
            silent=() if autopilot.pose else autopilot.silent,
            mode=self._mode,
            mode_changes=self._changes,
            armed=True,
            failsafe=False,
            sticks_moving=False,
            status_heard=True,
            links=Links(),
        )
