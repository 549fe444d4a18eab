"""What begins a landing besides the service: the pilot's switch, the battery and lost links.

Only a change counts, never a state that was there from the first. So a commander that has been
restarted does not resume a landing. After one landing has ended in the air, only the pilot's switch
counts until the vehicle is disarmed, so control is never taken back.
"""

import math

from slz_landing.core.config import TriggersConfig
from slz_landing.core.vehicle import BATTERY_SAG_S, Autopilot, Mode

_SWITCH = "the pilot's switch"
_ON, _OFF = 0.5, 0.25
_SWITCH_WAITS_S = 2.0


class _Onset:
    """Fires once, when a condition that has been seen false has held for `delay_s`."""

    def __init__(self, delay_s: float) -> None:
        self._delay_s, self._since_s, self._primed = delay_s, math.inf, False

    def step(self, holds: bool | None, now_s: float) -> bool:
        self._since_s = min(self._since_s, now_s) if holds else math.inf
        fires = self._primed and now_s - self._since_s >= self._delay_s
        self._primed = (self._primed and not fires) or holds is False
        return fires


class Triggers:
    def __init__(self, config: TriggersConfig) -> None:
        self.switched_off = False
        """Whether the switch went off in the last step."""
        self._config = config
        self._off = _Onset(0.0)
        self._onsets = {
            _SWITCH: _Onset(0.0),
            "low battery": _Onset(BATTERY_SAG_S),
            "the loss of the radio": _Onset(config.radio_lost_s),
            "the loss of the data link": _Onset(config.data_link_lost_s),
        }
        self._waiting: dict[str, tuple[float, int]] = {}
        self._has_tried = False
        """A landing has begun since arming. If it is over and we still fly, someone chose that."""

    def step(self, autopilot: Autopilot, now_s: float, landing: bool) -> str | None:
        """Why a landing should begin now. It is repeated until one does, or someone else acts."""
        conditions = self._conditions(autopilot)
        on = conditions[0]
        self.switched_off = self._off.step(None if on is None else not on, now_s)
        self._has_tried = landing or (self._has_tried and autopilot.armed)
        for (cause, onset), holds in zip(self._onsets.items(), conditions, strict=True):
            if onset.step(holds, now_s):
                self._waiting[cause] = (now_s, autopilot.mode_changes)
            if cause in self._waiting and (
                landing or holds is False or self._has_lapsed(cause, autopilot, now_s)
            ):
                del self._waiting[cause]
        return next((f"triggered by {cause}" for cause in self._waiting), None)

    def _has_lapsed(self, cause: str, autopilot: Autopilot, now_s: float) -> bool:
        since_s, mode_changes = self._waiting[cause]
        if autopilot.failsafe or autopilot.landed or autopilot.mode_changes != mode_changes:
            return True
        if cause == _SWITCH:
            return now_s - since_s > _SWITCH_WAITS_S
        return self._has_tried or autopilot.sticks_moving or autopilot.mode is Mode.LAND

    def _conditions(self, autopilot: Autopilot) -> list[bool | None]:
        """In the order of the onsets; None for what is off, unknown or undecided."""
        config, links, charge = self._config, autopilot.links, autopilot.battery.charge
        switch = math.nan
        if config.switch_aux and links.switches:
            switch = links.switches[config.switch_aux - 1]
        watched = config.battery_below and not math.isnan(charge)
        return [
            True if switch > _ON else False if switch < _OFF else None,
            charge < config.battery_below if watched else None,
            not links.radio if config.radio_lost_s and links.radio is not None else None,
            not links.data if config.data_link_lost_s and links.data is not None else None,
        ]
