"""slz doctor"""

import os
import time
from argparse import Namespace
from collections.abc import Iterator

import numpy as np

from slz_landing.cli.output import emit
from slz_landing.core.camera import Pinhole, View
from slz_landing.core.checks import Check
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.nodes.probe import Probe
from slz_landing.nodes.processes import environment
from slz_landing.nodes.running import joined
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.px4.parameters import check_parameters, needs
from slz_landing.recordings.config_file import read_config
from slz_landing.recordings.px4_parameters import fetch_parameters, read_parameters

_SLOWEST_S = 0.1
_TIMED_FRAMES = 5


def run(arguments: Namespace) -> int:
    config = read_config(arguments.config)
    failed = 0
    for check in _checks(arguments, config, _parameter_checks(arguments, config)):
        failed += not check.ok
        record = {
            "check": check.name,
            "ok": check.ok,
            "found": check.found,
            "fix": None if check.ok else check.fix,
        }
        words = f"{'ok  ' if check.ok else 'FAIL'}  {check.name}: {check.found}"
        emit(arguments, record, words + f"\n      fix: {check.fix}" * (not check.ok))
    emit(arguments, None, f"{failed} failed" if failed else "all is well")
    return int(failed > 0)


def _checks(arguments: Namespace, config: Config, of_parameters: list[Check]) -> Iterator[Check]:
    os.environ.update(environment(arguments.dds_profile))
    with joined():
        probe = Probe(config)
        probe.listen(arguments.seconds)
        heard, armed = list(probe.checks()), probe.is_armed
    yield from heard
    yield from of_parameters
    if config.colour.enabled:
        yield _runtime_check(config, armed)


def _parameter_checks(arguments: Namespace, config: Config) -> list[Check]:
    if arguments.px4_params and arguments.mavlink:
        raise InputError("give --px4-params or --mavlink, not both")
    if arguments.px4_params:
        return check_parameters(read_parameters(arguments.px4_params), config)
    if arguments.mavlink:
        names = [need.name for need in needs(config)]
        return check_parameters(fetch_parameters(arguments.mavlink, names), config)
    return [Check("PX4's parameters", False, "not checked", "give --mavlink or --px4-params")]


def _runtime_check(config: Config, armed: bool) -> Check:
    fix = "get TensorRT working, or raise segmentation.threads"
    frame = Frame(
        View.level(Pinhole.from_hfov(640, 480, 90.0), 10.0), np.full((480, 640, 3), 100, np.uint8)
    )
    try:
        segmenter, times_s = Segmenter(config.segmentation, lambda: not armed), []
        for _ in range(_TIMED_FRAMES):
            began_s = time.perf_counter()
            segmenter(frame)
            times_s.append(time.perf_counter() - began_s)
    except InputError as error:
        return Check("segmentation", False, str(error), "check segmentation.model and .runtime")
    typical_s = float(np.median(times_s))
    found = f"{1e3 * typical_s:.0f} ms a frame: {segmenter.model.description}"
    return Check("segmentation", typical_s < _SLOWEST_S, found, fix)
