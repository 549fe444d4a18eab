"""A campaign's results as a Markdown table."""

import math
import statistics
from typing import Any

Result = dict[str, Any]
_Z_95 = statistics.NormalDist().inv_cdf(0.975)
_COLUMNS = (
    "Row",
    "Landings",
    "Safe (95% interval)",
    "Unsafe",
    "Forced",
    "Not landed",
    "Harm",
    "Median time",
    "Unsafe straight down",
    "Unsafe by geometry",
)


def wilson_interval(hits: int, count: int) -> tuple[float, float]:
    spread = _Z_95 * math.sqrt(hits * (count - hits) / count + _Z_95**2 / 4)
    centre, scale = hits + _Z_95**2 / 2, count + _Z_95**2
    return max((centre - spread) / scale, 0.0), min((centre + spread) / scale, 1.0)


def campaign_table(rows: dict[str, list[Result]]) -> str:
    lines = [_COLUMNS, ("---",) * len(_COLUMNS), *(_cells(*row) for row in rows.items())]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _cells(name: str, results: list[Result]) -> tuple[object, ...]:
    count, safe = len(results), sum(result["safe"] for result in results)
    forced = sum(result["outcome"] == "forced" for result in results)
    unsafe = sum(bool(r["unsafe_because"]) and r["outcome"] != "forced" for r in results)
    low, high = wilson_interval(safe, count)
    return (
        f"`{name}`",
        count,
        f"{safe}: {safe / count:.1%} ({100 * low:.1f} to {100 * high:.1f})",
        unsafe,
        forced,
        count - safe - unsafe - forced,
        sum(result["harm"] for result in results),
        f"{statistics.median(result['seconds'] for result in results):.0f} s",
        *(sum(bool(r[rival]) for r in results) for rival in ("straight_down", "by_geometry")),
    )
