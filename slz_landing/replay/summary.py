"""What a replay found."""

from dataclasses import asdict, dataclass, field
from typing import Any

from slz_landing.core.decision import Decision
from slz_landing.core.sites import Site, Standing


@dataclass
class Summary:
    frames: int = 0
    """The pictures that were looked at."""
    sites: dict[int, Site] = field(default_factory=dict)
    """Each that was ever chosen, as last seen."""
    decisions: list[Decision[str]] = field(default_factory=list)
    before_this_map: int = 0
    """How many of the sites lay on an earlier map, whose place on this one is not known."""

    @property
    def mapped_sites(self) -> list[tuple[int, Site]]:
        return list(enumerate(self.sites.values(), 1))[self.before_this_map :]

    def note(self, seconds: float, phase: str, reason: str, site: Site | None) -> None:
        if not (self.decisions and self.decisions[-1].says(phase, reason)):
            self.decisions.append(Decision(round(seconds, 2), phase, reason))
        if site and site.standing is not Standing.LOOKOUT:
            self.sites[site.id] = site

    def record(self) -> dict[str, Any]:
        return {
            "frames": self.frames,
            "sites": [
                {
                    "east_m": round(float(site.position_enu_m[0]), 2),
                    "north_m": round(float(site.position_enu_m[1]), 2),
                    "clearance_m": round(site.clearance_m, 2),
                    "risk": round(site.risk, 3),
                    "confirmed": site.standing is Standing.CONFIRMED,
                }
                for site in self.sites.values()
            ],
            "decisions": list(map(asdict, self.decisions)),
        }
