"""slz campaign"""

import json
import multiprocessing
import os
from argparse import Namespace
from pathlib import Path

from slz_landing.cli.output import emit, progress_bar
from slz_landing.core.errors import InputError
from slz_landing.report.campaign_table import Result, campaign_table
from slz_landing.sim import campaign
from slz_landing.sim.grounds import Ground


def run(arguments: Namespace) -> None:
    known = [row.name for row in campaign.ROWS]
    for name in set(arguments.only) - set(known):
        raise InputError(f"--only: '{name}' is not one of {'; '.join(known)}")
    rows = [row for row in campaign.ROWS if row.name in (arguments.only or known)]
    grounds = [Ground(folder.resolve()) for folder in arguments.grounds]
    planned = campaign.plan(rows, grounds, arguments.seed, arguments.share)
    if not planned:
        raise InputError("none of these folders can be flown with those rows' cameras")
    sorties = {(str(sortie.ground.folder), sortie.seed): sortie for sortie in planned}
    results = {key: result for key, result in _earlier(arguments.out).items() if key in sorties}
    for result in results.values():
        emit(arguments, result, None)
    jobs = arguments.jobs or len(os.sched_getaffinity(0))
    with (
        progress_bar(len(sorties), "landing") as bar,
        multiprocessing.get_context("spawn").Pool(jobs) as pool,
        open(arguments.out or os.devnull, "a", encoding="utf-8") as kept,
    ):
        bar.update(len(results))
        due = [sortie for key, sortie in sorties.items() if key not in results]
        for result in pool.imap_unordered(campaign.fly, due):
            results[result["ground"], result["seed"]] = result
            print(json.dumps(result), file=kept, flush=True)
            emit(arguments, result, None)
            bar.update()
    by_row = {name: [r for r in results.values() if r["row"] == name] for name in known}
    emit(arguments, None, campaign_table({name: flown for name, flown in by_row.items() if flown}))


def _earlier(path: Path | None) -> dict[tuple[str, int], Result]:
    if not (path and path.exists()):
        return {}
    results = {}
    for number, line in enumerate(path.read_bytes().splitlines(keepends=True), 1):
        try:
            result = json.loads(line)
            if result["format_version"] != campaign.FORMAT_VERSION or not line.endswith(b"\n"):
                raise ValueError
            results[result["ground"], result["seed"]], build = result, result["build"]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path}: line {number} is not a whole result of a campaign") from None
        if build != campaign.build():
            raise InputError(f"{path}: was flown by other code or models; use another --out")
    return results
