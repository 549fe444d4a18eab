"""slz replay"""

import sys
from argparse import Namespace

import cv2

from slz_landing.cli.output import emit, progress_bar
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.landing.selector import Selector
from slz_landing.recordings.bags.reader import Bag
from slz_landing.recordings.bags.topics import find_inputs
from slz_landing.recordings.config_file import read_config
from slz_landing.recordings.files import write_picture
from slz_landing.recordings.flight_log import FlightLog, is_footage
from slz_landing.replay.bag import BagReplay
from slz_landing.replay.footage import FootageReplay
from slz_landing.replay.summary import Summary
from slz_landing.report.map_picture import map_picture


def run(arguments: Namespace) -> None:
    cv2.setNumThreads(1)
    config = read_config(arguments.config) if arguments.config else Config()
    if arguments.report:
        arguments.report.mkdir(parents=True, exist_ok=True)
    summary, selector = (_footage if is_footage(arguments.bag) else _bag)(arguments, config)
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
    if arguments.report:
        write_picture(arguments.report / "map.png", map_picture(selector, summary.mapped_sites))
        lines.insert(-1, f"picture: {arguments.report / 'map.png'}")
    emit(arguments, record, "\n".join(lines))


def _bag(arguments: Namespace, config: Config) -> tuple[Summary, Selector]:
    bag = Bag(arguments.bag, arguments.px4_msgs)
    roles = ("colour", "depth", "range", "pose")
    named = {role: getattr(arguments, f"{role}_topic") for role in roles}
    replay = BagReplay(bag, find_inputs(bag, config, named))
    with progress_bar(None, "message") as bar:
        summary = replay.run(bar.update)
    if bag.is_cut_short:
        _remark(f"{arguments.bag} was cut short; this is what it holds")
    if replay.unreadable:
        _remark(f"{arguments.bag}: {replay.unreadable} damaged messages were skipped")
    return summary, replay.stack.selector


def _footage(arguments: Namespace, config: Config) -> tuple[Summary, Selector]:
    log = FlightLog(arguments.bag, needs_attitude=False)
    if arguments.hfov is None:
        raise InputError(f"{arguments.bag}: photos and videos need --hfov")
    replay = FootageReplay(log.frames(arguments.hfov), config)
    with progress_bar(len(log.rows), "frame") as bar:
        summary = replay.run(bar.update)
    if summary.frames < len(log.rows):
        _remark(f"the video has no new frame for {len(log.rows) - summary.frames} of the rows")
    return summary, replay.selector


def _remark(words: str) -> None:
    print(f"slz: {words}", file=sys.stderr)
