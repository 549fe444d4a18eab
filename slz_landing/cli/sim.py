"""slz sim"""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from slz_landing.cli.arguments.common import HEIGHT_LIMITS_M
from slz_landing.cli.output import emit, progress_bar
from slz_landing.cli.places import parse_place
from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.core.validation import validated
from slz_landing.recordings.config_file import read_config
from slz_landing.recordings.files import write_picture
from slz_landing.report.flight_picture import flight_picture
from slz_landing.report.journal import Journal
from slz_landing.report.sim_page import write_sim_page
from slz_landing.report.watching import WatchedPipeline
from slz_landing.sim import lockstep
from slz_landing.sim.faults import Fault
from slz_landing.sim.flight import Flight
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.scene import Scene, load_scene
from slz_landing.sim.scoring import Referee
from slz_landing.sim.world import Trial

_DEFAULT_HEIGHTS_M = (15.0, 30.0)


def run(arguments: Namespace) -> None:
    cv2.setNumThreads(1)
    start_m, faults = _start_m(arguments.start), _faults(arguments.fault)
    given = Referee(load_scene(arguments.scene)) if arguments.scene else None
    config = _config(arguments.config, arguments.sensors, given.scene if given else None)
    if arguments.record and arguments.runs > 1:
        raise InputError("--record holds one flight: leave out --runs")
    if arguments.record:
        from slz_landing.recordings.bags.writer import check_unused

        check_unused(arguments.record)
    if arguments.report:
        arguments.report.mkdir(parents=True, exist_ok=True)
    fly = _flier(arguments)
    results = []
    with progress_bar(arguments.runs, "landing") as bar:

        def show(flight: Flight) -> None:
            phase = flight.decisions[-1].phase.name.lower() if flight.decisions else "starting"
            bar.set_postfix_str(f"{phase}, {flight.world.height_m:.0f} m up", refresh=False)
            bar.update(0)

        for seed in range(arguments.seed, arguments.seed + arguments.runs):
            referee = given or Referee(generate_scene(seed))
            start = _over_hazard_m(referee, seed, arguments.height) if start_m is None else start_m
            journal = Journal() if arguments.report else None
            trial = Trial(referee.scene, config, start, seed, faults)
            flight = fly(trial, show, arguments.record, journal)
            results.append(flight.result(referee))
            emit(arguments, results[-1], _in_words(results[-1]))
            if journal:
                path = arguments.report / f"flight-{seed}.png"
                write_picture(path, flight_picture(flight, _in_words(results[-1])))
                emit(arguments, None, f"picture: {path}")
                page = write_sim_page(path.parent, journal, flight, results[-1], arguments.scene)
                emit(arguments, None, f"page: {page}")
            bar.update()
    if len(results) > 1:
        safe, harm = (sum(result[key] for result in results) for key in ("safe", "harm"))
        emit(arguments, None, f"{safe} of {len(results)} safe; {harm} did harm")


def fly_lockstep(
    trial: Trial, progress: Callable[[Flight], None], record: Path | None, journal: Journal | None
) -> Flight:
    stack = WatchedPipeline(trial.config, journal=journal, from_trigger=True) if journal else None
    return lockstep.fly(trial, progress, record, stack)


def _flier(
    arguments: Namespace,
) -> Callable[[Trial, Callable[[Flight], None], Path | None, Journal | None], Flight]:
    px4 = arguments.autopilot == "px4"
    if not (arguments.ros or arguments.gazebo or px4):
        return fly_lockstep
    if px4 and arguments.runs > 1:
        raise InputError("PX4 must be started afresh for each flight: leave out --runs")
    from slz_landing.cli import ros_sim
    from slz_landing.cli.rig import Rig

    return partial(ros_sim.fly, rig=Rig(px4, arguments.gazebo))


def _start_m(text: str | None) -> Array | None:
    if text is None:
        return None
    start_m = parse_place("--start", "E,N,H", text)
    if not HEIGHT_LIMITS_M[0] <= start_m[2] <= HEIGHT_LIMITS_M[1]:
        raise InputError("--start: H must be from {:g} to {:g} m".format(*HEIGHT_LIMITS_M))
    return start_m


def _over_hazard_m(referee: Referee, seed: int, height_m: float | None) -> Array:
    rng = np.random.default_rng(seed)
    return np.append(referee.point_over_hazard_m(rng), height_m or rng.uniform(*_DEFAULT_HEIGHTS_M))


def _faults(names: list[str]) -> tuple[Fault, ...]:
    known = {fault.value: fault for fault in Fault}
    for name in set(names) - set(known):
        raise InputError(f"--fault: '{name}' is not one of {', '.join(known)}")
    return tuple(known[name] for name in names)


def _config(path: Path | None, sensors: str | None, scene: Scene | None) -> Config:
    values = read_config(path).model_dump()
    colourless = scene is not None and scene.ortho is None
    if sensors is not None:
        fitted = {name.strip().lower() for name in sensors.split(",")}
        if not fitted <= {"rgb", "depth"}:
            raise InputError(f"--sensors takes rgb, depth or rgb,depth, not '{sensors}'")
        if colourless and "rgb" in fitted:
            raise InputError("the scene has no ortho.jpg: fly it with --sensors depth")
        values["colour"]["enabled"], values["depth"]["enabled"] = "rgb" in fitted, "depth" in fitted
    values["colour"]["enabled"] &= not colourless
    return validated(Config, values, path or "--sensors")


def _in_words(result: dict[str, Any]) -> str:
    words = "seed {seed}: {outcome} after {seconds:.0f} s".format(**result).replace("_", " ")
    if result["touchdown"] is None:
        return f"{words} ({result['reason']})"
    verdict = "safe" if result["safe"] else f"UNSAFE: {', '.join(result['unsafe_because'])}"
    words += (
        " at E {:.1f}, N {:.1f}".format(*result["touchdown"])
        + f", {result['touchdown_speed_mps']:.2f} m/s"
    )
    if result["nearest_person_m"] is not None:
        words += f", {result['nearest_person_m']:.1f} m from the nearest person"
    return f"{words}: {verdict}"
