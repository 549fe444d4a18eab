"""slz track"""

import math
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from slz_landing.cli.output import emit, progress_bar
from slz_landing.core.evidence import Motion
from slz_landing.core.overlap import one_ahead
from slz_landing.perception.motion.tracker import Tracker
from slz_landing.recordings.flight_log import FlightLog

_WORDS = "{file}: E {east_m:+.3f} N {north_m:+.3f} m, E {east_mps:+.2f} N {north_mps:+.2f} m/s"


def run(arguments: Namespace) -> None:
    log = FlightLog(arguments.folder)
    motions = _from_the_start(map(Tracker(), one_ahead(log.frames(arguments.hfov))))
    with progress_bar(len(log.rows), "frame") as bar:
        for row, motion in zip(log.rows, motions, strict=True):
            record = {"file": row.file, **_fields(motion)}
            emit(
                arguments,
                record,
                _WORDS.format(**record) + ("" if record["valid"] else ", INVALID"),
            )
            bar.update()


def _from_the_start(motions: Iterator[Motion]) -> Iterator[Motion]:
    """The first frame is the origin, and borrows the second's velocity."""
    first, second = next(motions), next(motions, None)
    if second is None:
        yield first
        return
    yield replace(second, error_en_m=first.error_en_m, sigma_m=0.0)
    yield second
    yield from motions


def _fields(motion: Motion) -> dict[str, Any]:
    moving = math.isfinite(motion.velocity_sigma_mps)
    east_mps, north_mps = motion.velocity_enu_mps[:2].tolist() if moving else (0.0, 0.0)
    placed = motion.valid and motion.chain == 0
    return {
        "east_m": round(float(motion.error_en_m[0]), 4),
        "north_m": round(float(motion.error_en_m[1]), 4),
        "east_mps": round(east_mps, 4),
        "north_mps": round(north_mps, 4),
        "valid": placed and moving,
        "sigma_m": round(motion.sigma_m, 4) if placed else None,
        "sigma_mps": round(motion.velocity_sigma_mps, 4) if moving else None,
    }
