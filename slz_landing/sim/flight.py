"""Watches one landing from outside, however the stack is run, and gives its result."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.decision import Decision
from slz_landing.core.sites import LOOKOUT_IDS, Chosen, Context
from slz_landing.landing.bounds import OVERTIME_S
from slz_landing.landing.states import RESTING, Phase
from slz_landing.px4.protocol import NavState
from slz_landing.sim.scoring import HARM_M, Referee
from slz_landing.sim.world import Trial, World

# A vehicle that was handed back is watched this long, so that what follows counts too.
_AFTERMATH_S = 3.0
_LAST_WORD_S = 300.0


@dataclass
class Flight:
    world: World
    began_s: float | None = None
    decisions: list[Decision[Phase]] = field(default_factory=list)
    path: list[tuple[float, ...]] = field(default_factory=list)
    """Seconds, true east and north, and height above the surface."""
    target_en_m: Array | None = None
    notes: dict[str, float | str] = field(default_factory=dict)
    forced: bool = False
    _in_charge_s: float = 0.0
    _anchor: tuple[int, Array] | None = None

    @classmethod
    def refused(cls, trial: Trial, reason: str) -> "Flight":
        """One that could not begin."""
        decisions = [Decision(0.0, Phase.HANDED_BACK, reason)]
        return cls(World(trial), 0.0, decisions, _in_charge_s=-math.inf)

    @property
    def seconds(self) -> float:
        return 0.0 if self.began_s is None else self.world.now_s - self.began_s

    @property
    def outcome(self) -> str | None:
        """None while the landing goes on."""
        contact, last = self.world.contact, self.decisions[-1] if self.decisions else None
        if contact and contact.collision:
            return "collided"
        # The autopilot's word counts, since the commander may have died or been cut off.
        if contact and self.world.autopilot.landed and self._handed_over:
            return "forced" if self.forced else "landed"
        if last and self.seconds - self._in_charge_s > _AFTERMATH_S and not self._is_landing():
            return "handed_back"
        overdue_s = self.seconds - self.world.trial.config.flight.time_limit_s
        return "timeout" if overdue_s > OVERTIME_S + _LAST_WORD_S else None

    def _is_landing(self) -> bool:
        return self._handed_over and self.world.autopilot.mode == NavState.LAND.name

    @property
    def _handed_over(self) -> bool:
        return any(d.phase in (Phase.HANDOVER, Phase.LANDED) for d in self.decisions[-3:])

    def begin(self) -> None:
        self.began_s = self.world.now_s
        self.world.mishaps.begin(self.began_s)

    def watch(self, phase: Phase, reason: str, context: Context) -> None:
        """Note the commander's status."""
        world, site = self.world, context.site
        if self.began_s is None or phase is Phase.IDLE:
            return
        self.forced = context.forced
        if context.landing:
            self._in_charge_s = self.seconds
        if not (self.decisions and self.decisions[-1].says(phase, reason)):
            self.decisions.append(Decision(self.seconds, phase, reason))
        self.path.append((self.seconds, *world.vehicle.position_enu_m[:2], world.height_m))
        if site is None:
            self._anchor = None
            return
        self._aim(phase, site)
        if phase is Phase.DESCEND and self.target_en_m is not None and site.id < LOOKOUT_IDS:
            world.mishaps.see_descent(self.target_en_m, world.height_m, world.now_s)

    def _aim(self, phase: Phase, site: Chosen) -> None:
        """The target is the ground that the site showed when the descent began.

        After that it moves only as the selector moves the site on its map, so whatever drift the
        stack fails to measure counts as a miss.
        """
        estimator = self.world.autopilot.estimator
        on_map_m = (site.position_enu_m - estimator.jumps_enu_m)[:2] - site.drift_en_m
        if self._anchor and self._anchor[0] == site.id:
            self.target_en_m = on_map_m + self._anchor[1]
        else:
            self.target_en_m = estimator.true_place_m(site.position_enu_m)[:2]
            self._anchor = (
                (site.id, self.target_en_m - on_map_m) if phase is Phase.DESCEND else None
            )

    def result(self, referee: Referee) -> dict[str, Any]:
        world, contact, outcome = self.world, self.world.contact, self.outcome
        touchdown = contact if outcome in ("landed", "forced") else None
        if contact:
            person_m = referee.nearest_person_m(contact.position_en_m, contact.crowd)
        else:
            person_m = referee.nearest_person_m(world.vehicle.position_enu_m[:2], world.crowd())
        objections = ["hit something"] if outcome == "collided" else []
        if contact and not objections:
            objections = referee.objections(contact.position_en_m, contact.speed_mps, person_m)
        began_s = self.began_s or 0.0
        silenced = outcome == "handed_back" and self.decisions[-1].phase not in RESTING
        return {
            "outcome": outcome,
            "touchdown": _rounded(touchdown and touchdown.position_en_m),
            "target": _rounded(self.target_en_m),
            "touchdown_speed_mps": _rounded(touchdown and touchdown.speed_mps),
            "nearest_person_m": _rounded(person_m),
            "seconds": _rounded(self.seconds),
            "faults": {
                fault.value: _rounded(at_s - began_s)
                for fault, at_s in world.mishaps.struck_s.items()
            },
            "drift_m": _rounded(contact and contact.drift_m),
            "safe": outcome == "landed" and not objections,
            "harm": bool(contact and person_m is not None and person_m < HARM_M),
            "unsafe_because": objections,
            "reason": "the commander fell silent" if silenced else self.decisions[-1].reason,
            "autopilot_mode": world.autopilot.mode.lower(),
            "sites_tried": sum(d.reason.startswith("flying to a site") for d in self.decisions),
            "seed": world.trial.seed,
            "start": _rounded(world.trial.start_enh_m),
            **self.notes,
        }


def _rounded(value: Any) -> Any:
    return None if value is None else np.round(value, 3).tolist()
