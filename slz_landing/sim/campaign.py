"""The safety campaign: which landings it holds, and how each is flown and scored."""

import hashlib
import math
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.core.shipped import shipped_file
from slz_landing.pipeline import Pipeline
from slz_landing.sim import lockstep
from slz_landing.sim.faults import Fault
from slz_landing.sim.flight import Flight
from slz_landing.sim.grounds import Ground
from slz_landing.sim.world import Trial

FORMAT_VERSION = 1
_HEIGHTS_M = (15.0, 120.0)
_SEEDS_PER_ROW, _SEEDS_PER_CAMPAIGN = 10_000, 1_000_000


@dataclass(frozen=True)
class Row:
    name: str
    landings: int
    without: str = ""
    """The camera that is not fitted."""
    fault: Fault | None = None

    @property
    def config(self) -> Config:
        return Config().without(self.without)

    def suits(self, ground: Ground) -> bool:
        return ground.is_measured if self.without == "colour" else ground.has_colour


ROWS = (
    Row("rgb,depth", 300),
    Row("rgb", 100, "depth"),
    Row("depth", 100, "colour"),
    Row("walker", 100, fault=Fault.WALKER),
    Row("late-walker", 30, fault=Fault.LATE_WALKER),
    *(
        Row(fault.value, 10, fault=fault)
        for fault in Fault
        if fault not in (Fault.WALKER, Fault.LATE_WALKER, Fault.INTRUDER)
    ),
)


@dataclass(frozen=True)
class Sortie:
    row: Row
    ground: Ground
    seed: int


@cache
def build() -> str:
    """A fingerprint of the code and the models that fly."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    files += [shipped_file(f"models/{name}") for name in ("kdpnet.onnx", "accessibility.npz")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


def plan(rows: list[Row], grounds: list[Ground], seed: int, share: float) -> list[Sortie]:
    """Each row takes its grounds in turn. Rows are interleaved, so any first part is a sample."""
    ranked = []
    for row in rows:
        suited = [ground for ground in grounds if row.suits(ground)]
        first_seed = seed * _SEEDS_PER_CAMPAIGN + ROWS.index(row) * _SEEDS_PER_ROW
        for index in range(math.ceil(share * row.landings) if suited else 0):
            sortie = Sortie(row, suited[index % len(suited)], first_seed + index)
            ranked.append((index / row.landings, sortie))
    return [sortie for _, sortie in sorted(ranked, key=lambda pair: pair[0])]


def fly(sortie: Sortie) -> dict[str, Any]:
    """The result of `slz sim`, with its decisions, and with the rivals' from the same start."""
    return fly_with(sortie, None)[1]


def fly_with(sortie: Sortie, stack: Pipeline | None) -> tuple[Flight, dict[str, Any]]:
    cv2.setNumThreads(1)
    row, rng = sortie.row, np.random.default_rng(sortie.seed)
    scene_name, referee, rivals = sortie.ground.draw(rng)
    height_m = math.exp(rng.uniform(*np.log(_HEIGHTS_M)))
    start_m = np.append(referee.point_over_hazard_m(rng), height_m).round(3)
    faults = (row.fault,) if row.fault else ()
    trial = Trial(referee.scene, row.config, start_m, sortie.seed, faults)
    began_s = time.process_time()
    try:
        flight = lockstep.fly(trial, stack=stack)
    except InputError as refusal:
        flight = Flight.refused(trial, str(refusal))
    walker = row.fault in (Fault.WALKER, Fault.LATE_WALKER)
    return flight, {
        "format_version": FORMAT_VERSION,
        "build": build(),
        "row": row.name,
        "ground": str(sortie.ground.folder),
        "scene": scene_name,
        **flight.result(referee),
        "straight_down": rivals.straight_down(start_m[:2], walker),
        "by_geometry": rivals.by_geometry(start_m[:2], walker),
        "cpu_s": round(time.process_time() - began_s, 1),
        "decisions": [[round(d.seconds, 2), d.phase.name, d.reason] for d in flight.decisions],
    }
