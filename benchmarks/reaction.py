"""Time the real nodes from an intruder's first frame to the setpoint that ends the descent.

    python benchmarks/reaction.py SCENE E,N [--runs N] [--sensors rgb]

E,N is open ground. Each flight is cut short once the vehicle has reacted.
"""

import argparse
import subprocess
from pathlib import Path

import numpy as np

from slz_landing.cli.places import parse_place
from slz_landing.cli.ros_sim import rehearsal
from slz_landing.core.config import Config
from slz_landing.sim.faults import Fault
from slz_landing.sim.scene import load_scene
from slz_landing.sim.world import Trial

START_M, PATIENCE_S = 10.0, 1.5


def reaction_ms(trial: Trial) -> float | None:
    """None if the vehicle did not stop, or was not descending when the intruder came."""
    with rehearsal(trial, subprocess.DEVNULL) as (node, _):
        struck_s = node.world.mishaps.struck_s
        while node.flight.outcome is None:
            node.advance()
            if node.flight.began_s is None:
                node.trigger_when_ready()
            if node.world.now_s > struck_s.get(Fault.INTRUDER, np.inf) + PATIENCE_S:
                break
        return node.stopwatch.figures(struck_s.get(Fault.INTRUDER)).get("reaction_ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("place")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--sensors", choices=("rgb,depth", "rgb"), default="rgb,depth")
    arguments = parser.parse_args()
    scene = load_scene(arguments.scene)
    config = Config().without("depth" if arguments.sensors == "rgb" else "")
    start_m = np.append(parse_place("place", "E,N", arguments.place), START_M)
    times_ms = []
    for seed in range(arguments.runs):
        times_ms.append(reaction_ms(Trial(scene, config, start_m, seed, (Fault.INTRUDER,))))
        print(f"seed {seed}: {times_ms[-1]} ms", flush=True)
    measured_ms = [ms for ms in times_ms if ms is not None]
    median_ms, high_ms, worst_ms = np.percentile(measured_ms or [np.nan], (50, 95, 100))
    print(
        f"{len(measured_ms)} of {len(times_ms)} measured: median {median_ms:.0f} ms, "
        f"95th percentile {high_ms:.0f} ms, worst {worst_ms:.0f} ms"
    )


if __name__ == "__main__":
    main()
