"""The commander's status as the fields of a DiagnosticStatus, for topics and bags alike."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from slz_landing.core.sites import Chosen, Context
from slz_landing.landing.commander import Commander
from slz_landing.landing.states import RESTING, Phase


@dataclass(frozen=True)
class Status:
    phase: Phase
    reason: str
    waiting_for: str
    """At rest, what a trigger would be refused for."""
    context: Context
    lost_camera: str = ""

    @classmethod
    def of_commander(cls, commander: Commander, objection: str | None) -> "Status":
        waiting_for = (commander.phase in RESTING and objection) or ""
        return cls(
            commander.phase, commander.reason, waiting_for, commander.context, commander.lost_camera
        )

    @classmethod
    def of(cls, message: Any) -> "Status":
        """From a DiagnosticArray."""
        status = message.status[0]
        values = {pair.key: pair.value for pair in status.values}
        places_m = {k: np.array(v.split(), float) for k, v in values.items() if k.endswith("_m")}
        phase, site = Phase[values["phase"]], None
        if "site_id" in values:
            site = Chosen(int(values["site_id"]), places_m["site_enu_m"], places_m["drift_en_m"])
        forced, fence_m = values.get("forced") == "True", places_m.get("fence_centre_enu_m")
        context = Context(phase not in RESTING, site, forced, fence_m)
        lost_camera = values.get("lost_camera", "")
        return cls(phase, status.message, values["waiting_for"], context, lost_camera)

    @property
    def is_good(self) -> bool:
        return not (self.waiting_for or self.context.forced or self.lost_camera)

    @property
    def values(self) -> dict[str, str]:
        context = self.context
        values = {
            "phase": self.phase.name,
            "waiting_for": self.waiting_for,
            "forced": str(context.forced),
            "lost_camera": self.lost_camera,
        }
        places_m = {"fence_centre_enu_m": context.fence_centre_enu_m}
        if site := context.site:
            values["site_id"] = str(site.id)
            places_m |= {"site_enu_m": site.position_enu_m, "drift_en_m": site.drift_en_m}
        return values | {
            name: " ".join(f"{x:.3f}" for x in numbers)
            for name, numbers in places_m.items()
            if numbers is not None
        }

    def __str__(self) -> str:
        return (
            f"{self.phase.name}: {self.reason}"
            + f"; not ready: {self.waiting_for}" * bool(self.waiting_for)
            + f"; without the {self.lost_camera} camera" * bool(self.lost_camera)
        )
