"""A journal as a page on which to scrub through the flight."""

import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from slz_landing.core.config import Config
from slz_landing.core.sites import Site
from slz_landing.report.journal import Journal, Moment
from slz_landing.report.map_picture import PERSON
from slz_landing.report.page import asset, write_page
from slz_landing.report.panels import LEGENDS
from slz_landing.report.thinning import Trace

_SCRIPTS = ("elements.js", "map.js", "plots.js", "panels.js", "flight.js")
_FAR_M = 1000.0  # With nobody on the map, the distance to a person is vast.


@dataclass(frozen=True)
class Account:
    """What is known of a flight besides its journal. All of it is shown as text."""

    source: str
    headline: str
    verdict: str = ""
    """`good`, `poor` or `bad`, if the flight was scored."""
    facts: dict[str, str] = field(default_factory=dict)
    faults: dict[str, float] = field(default_factory=dict)
    """When each struck, in seconds from the journal's start."""
    truth_uri: str = ""


def write_flight_page(path: Path, journal: Journal, config: Config, account: Account) -> None:
    moments = journal.moments()
    zero_s = moments[0].at_s if moments else 0.0
    uris = dict.fromkeys(p.uri for moment in moments for p in moment.pictures.values())
    numbers = {uri: number for number, uri in enumerate(uris)}
    data = asdict(account) | {
        "pictures": list(uris),
        "moments": [_moment(moment, zero_s, numbers) for moment in moments],
        "decisions": [
            {"t": _rounded(d.seconds - zero_s), "phase": d.phase, "reason": d.reason}
            for d in journal.decisions
        ],
        "decision_count": journal.decision_count,
        "absent": _absent_panels(config),
        "legends": {
            panel: {k: v for k, v in key.items() if journal.sees_people or v != PERSON}
            for panel, key in LEGENDS.items()
        },
        **{
            name: _samples(getattr(journal, name), zero_s)
            for name in ("track", "heights", "latencies", "computing")
        },
    }
    title = f"{account.headline}: {account.source}"
    write_page(path, title, asset("flight.html"), _SCRIPTS, data)


def _absent_panels(config: Config) -> dict[str, str]:
    absent = {}
    if not (config.roughness.parallax or config.roughness.textons):
        absent["roughness"] = "Roughness is not measured"
    if not config.colour.enabled:
        absent |= dict.fromkeys(("camera", "segmentation", "roughness"), "No colour camera")
    if not config.depth.enabled:
        absent["depth"] = "No depth camera"
    return absent


def _moment(moment: Moment, zero_s: float, numbers: dict[str, int]) -> dict[str, Any]:
    decision = moment.decision
    return {
        "t": _rounded(moment.at_s - zero_s),
        "decision": decision and {"phase": decision.phase, "reason": decision.reason},
        "map_since": _rounded(max(moment.map_since_s - zero_s, 0.0)),
        "remarks": moment.remarks,
        "sites": [_site(site, moment.site_id) for site in moment.sites],
        "pictures": {
            panel: {
                "t": _rounded(picture.at_s - zero_s),
                "number": numbers[picture.uri],
                "note": picture.note,
                "box": list(map(_rounded, picture.box_m)),
            }
            for panel, picture in moment.pictures.items()
        },
    }


def _site(site: Site, chosen_id: int | None) -> dict[str, Any]:
    person_m = site.person_distance_m
    return {
        "at": list(map(_rounded, site.position_enu_m[:2])),
        "chosen": site.id == chosen_id,
        "standing": site.standing.name.lower(),
        "risk": _rounded(site.risk),
        "clearance": _rounded(site.clearance_m),
        "person": _rounded(person_m) if person_m < _FAR_M else None,
    }


def _samples(trace: Trace, zero_s: float) -> list[list[float | None]]:
    return [
        [_rounded(at_s - zero_s), *map(_rounded, values)]
        for at_s, *values in trace.samples
        if at_s >= zero_s
    ]


def _rounded(value: float) -> float | None:
    return round(float(value), 2) if math.isfinite(value) else None
