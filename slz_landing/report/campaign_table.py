"""A campaign's results as a Markdown table."""

import math
import statistics
from collections import Counter
from typing import Any

from slz_landing.sim.scoring import NEAR_A_PERSON, UNLABELLED

Result = dict[str, Any]
_Z_95 = statistics.NormalDist().inv_cdf(0.975)
_FAILURES = ("Unsafe", "No label", "Forced", "Not landed")
COLUMNS = (
    "Row",
    "Landings",
    "Safe",
    *_FAILURES,
    "Harm",
    "Safe, of all",
    "Safe, but for no label",
    "Median time",
    "Unsafe straight down",
    "Unsafe by geometry",
)


def wilson_interval(hits: int, count: int) -> tuple[float, float]:
    spread = _Z_95 * math.sqrt(hits * (count - hits) / count + _Z_95**2 / 4)
    centre, scale = hits + _Z_95**2 / 2, count + _Z_95**2
    return max((centre - spread) / scale, 0.0), min((centre + spread) / scale, 1.0)


def campaign_table(rows: dict[str, list[Result]]) -> str:
    body = [(f"`{name}`", *cells(results)) for name, results in rows.items()]
    lines = [COLUMNS, ("---",) * len(COLUMNS), *body]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _rate(hits: int, count: int) -> str:
    if not count:
        return ""
    low, high = wilson_interval(hits, count)
    return f"{hits / count:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def _is_unsafe(objections: list[str]) -> bool:
    return bool(set(objections) - {UNLABELLED})


def kind_of(result: Result) -> str:
    objections = result["unsafe_because"]
    if result["outcome"] == "forced" and NEAR_A_PERSON not in objections:
        return "Forced"
    if objections:
        return "Unsafe" if _is_unsafe(objections) else "No label"
    return "Safe" if result["safe"] else "Not landed"


def cells(results: list[Result]) -> tuple[object, ...]:
    """One row, after its name."""
    count, safe = len(results), sum(result["safe"] for result in results)
    kinds = Counter(map(kind_of, results))
    return (
        count,
        safe,
        *(kinds[kind] for kind in _FAILURES),
        sum(result["harm"] for result in results),
        _rate(safe, count),
        _rate(safe, count - kinds["No label"]),
        f"{statistics.median(result['seconds'] for result in results):.0f} s",
        *(
            sum(_is_unsafe(r[rival] or []) for r in results)
            for rival in ("straight_down", "by_geometry")
        ),
    )
