"""Measure the onboard processes from outside: by their messages, and by Linux's accounts of them.

    python benchmarks/live.py latency|start|idle|memory [--size WxH] [--seed N] [--record]

latency  From an image's stamp to the first setpoint made from a site list with that stamp, which
         has heard both cameras' images of that moment. 4 to 9 m up, while landing.
start    From starting the processes to a status with nothing to wait for.
idle     CPU time while armed and waiting.
memory   Resident memory in a straight flight at 4.8 m/s, triggered again whenever a landing ends.

Drawing would eat the cores that are measured, so one lap of a route over a generated scene is
rendered and serialised first, and then played over and over in real time. PX4's stand-in changes
mode when it is asked to, but the vehicle keeps to its route: the stack chooses a site and steers
for it, and never arrives. An image is stamped as it is due to be sent, so a real camera's own delay
comes on top. Pictures are raw, and colour needs undistorting. Position, attitude and battery
come at 100 Hz, and the sticks at 25 Hz.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from live_player import Player
from live_tape import Tape, cruise, low_circle

from slz_landing.cli.ros_sim import READY_WITHIN_S, Processes, node_arguments, under
from slz_landing.core.camera import Pinhole
from slz_landing.core.config import Config
from slz_landing.nodes.processes import environment
from slz_landing.nodes.running import joined
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.world import Trial

SIZES = ("320x240", "640x480", "1280x720", "1920x1080")
RATES_HZ = {"latency": 30, "start": 30, "idle": 30, "memory": 10}
NAMESPACE = f"/live_{os.getpid()}"
SETTLE_S, STARTS, MEMORY_ROWS = 4.0, 5, 10


def cpu_s(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_mb(pid: int) -> float:
    """Pages that processes share are counted in each, so a sum errs on the high side."""
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def in_all(figures: dict[str, float], form: str, unit: str) -> str:
    parts = ", ".join(f"{name} {figure:{form}}" for name, figure in figures.items())
    return f"{sum(figures.values()):{form}} {unit} ({parts})"


@contextmanager
def started(tape: Tape, options: argparse.Namespace) -> Iterator[tuple[Player, dict[str, int]]]:
    """The player and the ids of the onboard processes, once they are ready."""
    with ExitStack() as stack:
        stack.enter_context(joined())
        player = Player(tape, NAMESPACE)
        stack.callback(player.destroy_node)
        arguments = node_arguments(stack, tape.trial.config, NAMESPACE)
        bag = Path(stack.enter_context(tempfile.TemporaryDirectory()), "bag")
        began_s = time.time()
        processes = Processes(stack, arguments, None if options.log else subprocess.DEVNULL)
        if options.record:
            processes.start("recorder", str(bag))
        while not player.is_ready:
            player.play(0.05)
            has_ended = any(process.poll() is not None for process in processes.values())
            if has_ended or time.time() > began_s + READY_WITHIN_S:
                raise SystemExit(f"the stack did not get ready ({player.status}): try --log")
        print(f"ready {player.status_s - began_s:.2f} s after the launch", flush=True)
        yield player, {name: process.pid for name, process in processes.items()}


@contextmanager
def counting_cpu(pids: dict[str, int]) -> Iterator[None]:
    began_s, own_s = time.monotonic(), time.process_time()
    before_s = {name: cpu_s(pid) for name, pid in pids.items()}
    yield
    span_s = time.monotonic() - began_s
    cores = {name: (cpu_s(pid) - before_s[name]) / span_s for name, pid in pids.items()}
    own = (time.process_time() - own_s) / span_s
    print(f"CPU: {in_all(cores, '.3f', 'cores')}; this script took {own:.3f}")
    print_memory("memory", pids)


def print_memory(label: str, pids: dict[str, int]) -> None:
    sizes_mb = {name: resident_mb(pid) for name, pid in pids.items()}
    print(f"{label}: {in_all(sizes_mb, '.0f', 'MB')}", flush=True)


def latency(tape: Tape, options: argparse.Namespace) -> None:
    with started(tape, options) as (player, pids):
        player.play(SETTLE_S, land=True)
        began_s = time.time()
        with counting_cpu(pids):
            player.play(options.seconds, land=True)
        player.play(1.0, land=True)  # For the images that are still on their way.
    window = {at_s - began_s: late_s for at_s, late_s in player.latencies_s.items()}
    late_ms = [1e3 * late_s for at_s, late_s in window.items() if 0 <= at_s < options.seconds]
    median_ms, high_ms, worst_ms = np.percentile(late_ms or [np.nan], (50, 95, 100))
    print(
        f"image to setpoint: median {median_ms:.0f} ms, 95th percentile {high_ms:.0f} ms, "
        f"worst {worst_ms:.0f} ms, for {len(late_ms) / options.seconds:.1f} "
        f"of {tape.rate_hz} images a second"
    )
    print(f"longest gap between setpoints: {1e3 * player.longest_gap_s:.0f} ms")
    print(f"landings that ended, as a long stall would end one: {player.landings_ended}")


def start(tape: Tape, options: argparse.Namespace) -> None:
    """The first start may have had to fill the caches."""
    for _ in range(STARTS):
        with started(tape, options) as (_, pids):
            print(f"CPU: {in_all({name: cpu_s(pid) for name, pid in pids.items()}, '.2f', 's')}")


def idle(tape: Tape, options: argparse.Namespace) -> None:
    with started(tape, options) as (player, pids):
        player.play(SETTLE_S)
        with counting_cpu(pids):
            player.play(options.seconds)
        print(f"status: {player.status}")


def memory(tape: Tape, options: argparse.Namespace) -> None:
    with started(tape, options) as (player, pids), counting_cpu(pids):
        row_s, place_m = 60 * options.minutes / MEMORY_ROWS, tape.route.position_enu_m
        for at_s in row_s * np.arange(1, MEMORY_ROWS + 1):
            player.latencies_s.clear()
            player.play(row_s, land=True)
            flown_km = np.linalg.norm(place_m(at_s) - place_m(0.0)) / 1e3
            acted = f"{len(player.latencies_s)} more lists acted on"
            print_memory(f"{at_s / 60:.1f} min, {flown_km:.2f} km, {acted}", pids)


def main() -> None:
    measures = {measure.__name__: measure for measure in (latency, start, idle, memory)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--size", choices=SIZES, default="640x480")
    parser.add_argument("--rate", type=int, help="the cameras', in Hz: 30, or 10 for memory")
    parser.add_argument("--seed", type=int, default=0, help="of the scene")
    parser.add_argument("--seconds", type=float, default=30.0, help="for latency and idle")
    parser.add_argument("--minutes", type=float, default=30.0, help="for memory")
    parser.add_argument("--record", action="store_true", help="run the recorder too")
    parser.add_argument("--log", action="store_true", help="show the processes' own output")
    options = parser.parse_args()
    os.environ.update(environment())
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    scene = generate_scene(options.seed)
    width, height = map(int, options.size.split("x"))
    config, camera = under(NAMESPACE, Config(), px4=False), Pinhole.from_hfov(width, height, 90.0)
    trial = Trial(scene, config, np.zeros(3), options.seed, camera=camera)
    route = (cruise if options.measure == "memory" else low_circle)(scene)
    tape = Tape(trial, route, options.rate or RATES_HZ[options.measure])
    measures[options.measure](tape, options)


if __name__ == "__main__":
    main()
