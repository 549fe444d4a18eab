"""slz replay"""

from argparse import Namespace
from functools import partial

import cv2

from slz_landing.cli.output import emit, progress_bar, remark
from slz_landing.core.config import Config, RoughnessConfig
from slz_landing.core.errors import InputError
from slz_landing.core.jit_start import numba_starting
from slz_landing.core.overlap import one_ahead
from slz_landing.core.saving import check_writable
from slz_landing.landing.selector import Selector
from slz_landing.pipeline import Pipeline
from slz_landing.recordings.bags.reader import Bag
from slz_landing.recordings.bags.topics import find_inputs
from slz_landing.recordings.config_file import read_config
from slz_landing.recordings.files import write_picture
from slz_landing.recordings.flight_log import FlightLog, is_footage
from slz_landing.replay.bag import BagReplay
from slz_landing.replay.footage import FootageReplay, Step
from slz_landing.replay.summary import Summary
from slz_landing.report.flight_page import Account, write_flight_page
from slz_landing.report.journal import Journal
from slz_landing.report.map_picture import map_picture
from slz_landing.report.watching import WatchedPipeline, watch_footage

_NO_ROUGHNESS = {"roughness": RoughnessConfig(parallax=False, textons=False)}
Replayed = tuple[Summary, Selector, Config]
"""The configuration is that of the sensors which the recording has."""


def run(arguments: Namespace) -> None:
    cv2.setNumThreads(1)
    config = read_config(arguments.config)
    journal = Journal() if arguments.report else None
    if journal:
        check_writable(arguments.report / "replay.html")
    play = _footage if is_footage(arguments.bag) else _bag
    summary, selector, config = play(arguments, config, journal)
    record = summary.record()
    lines = ["{seconds:7.1f} s  {phase:12}{reason}".format(**d) for d in record["decisions"]]
    lines += [
        "site {0}: E {east_m:+.1f} m, N {north_m:+.1f} m, {clearance_m:.1f} m clear".format(
            n, **site
        )
        for n, site in enumerate(record["sites"], 1)
    ]
    lines.append(
        f"{summary.frames} frames, {len(summary.sites)} sites, {len(summary.decisions)} decisions"
    )
    if journal:
        picture, page = arguments.report / "map.png", arguments.report / "replay.html"
        write_picture(picture, map_picture(selector, summary.mapped_sites))
        facts = {"Frames": str(summary.frames), "Sites chosen": str(len(summary.sites))}
        account = Account(str(arguments.bag), "Replay, commanding nothing", facts=facts)
        write_flight_page(page, journal, config, account)
        lines[-1:-1] = [f"picture: {picture}", f"page: {page}"]
    emit(arguments, record, "\n".join(lines))


def _bag(arguments: Namespace, config: Config, journal: Journal | None) -> Replayed:
    bag = Bag(arguments.bag, arguments.px4_msgs)
    roles = ("colour", "depth", "range", "pose")
    named = {role: getattr(arguments, f"{role}_topic") for role in roles}
    inputs = find_inputs(bag, config, named)
    wire = partial(WatchedPipeline, journal=journal) if journal else Pipeline
    with numba_starting():
        replay = BagReplay(bag, inputs, wire)
    with progress_bar(None, "message") as bar:
        summary = replay.run(bar.update)
    if bag.is_cut_short:
        remark(f"{arguments.bag} was cut short; this is what it holds")
    if replay.unreadable:
        remark(f"{arguments.bag}: {replay.unreadable} damaged messages were skipped")
    return summary, replay.stack.selector, inputs.config


def _footage(arguments: Namespace, config: Config, journal: Journal | None) -> Replayed:
    log = FlightLog(arguments.bag, needs_attitude=False)
    if arguments.hfov is None:
        raise InputError(f"{arguments.bag}: photos and videos need --hfov")
    replay = FootageReplay(one_ahead(log.frames(arguments.hfov)), config)
    with progress_bar(len(log.rows), "frame") as bar:

        def watch(step: Step) -> None:
            if journal:
                watch_footage(journal, step)
            bar.update()

        summary = replay.run(watch)
    if summary.frames < len(log.rows):
        remark(f"the video has no new frame for {len(log.rows) - summary.frames} of the rows")
    return summary, replay.selector, config.without("depth").model_copy(update=_NO_ROUGHNESS)
