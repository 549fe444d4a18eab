"""slz campaign"""

import json
import multiprocessing
import os
from argparse import Namespace
from functools import partial
from multiprocessing.pool import Pool
from pathlib import Path

from slz_landing.cli.output import emit, progress_bar
from slz_landing.core.errors import InputError
from slz_landing.core.saving import check_writable
from slz_landing.report.campaign_page import write_campaign_page, write_failure_page
from slz_landing.report.campaign_table import Result, campaign_table
from slz_landing.sim import campaign
from slz_landing.sim.grounds import Ground

_REPEATED = ("outcome", "unsafe_because", "decisions")


def run(arguments: Namespace) -> None:
    known = [row.name for row in campaign.ROWS]
    for name in set(arguments.only) - set(known):
        raise InputError(f"--only: '{name}' is not one of {'; '.join(known)}")
    rows = [row for row in campaign.ROWS if row.name in (arguments.only or known)]
    grounds = [Ground(folder.resolve()) for folder in arguments.grounds]
    planned = campaign.plan(rows, grounds, arguments.seed, arguments.share)
    if not planned:
        raise InputError("none of these folders can be flown with those rows' cameras")
    page = arguments.report and arguments.report / "campaign.html"
    if page:
        check_writable(page)
    sorties = {(str(sortie.ground.folder), sortie.seed): sortie for sortie in planned}
    results = {key: result for key, result in _earlier(arguments.out).items() if key in sorties}
    for result in results.values():
        emit(arguments, result, None)
    jobs = arguments.jobs or len(os.sched_getaffinity(0))
    with (
        progress_bar(len(sorties), "landing") as bar,
        _pool(jobs) as pool,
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
    by_row = {name: flown for name, flown in by_row.items() if flown}
    emit(arguments, None, campaign_table(by_row))
    if page:
        failures = [(sorties[key], result) for key, result in results.items() if not result["safe"]]
        write_campaign_page(page, by_row, _fly_again(failures, arguments.report, jobs))
        emit(arguments, None, f"page: {page}")


def _fly_again(failures: list[tuple[campaign.Sortie, Result]], folder: Path, jobs: int) -> set[int]:
    """Write each one's page. Gives the seeds of any that went differently, as on another CPU."""
    if not failures:
        return set()
    first, differed = {result["seed"]: result for _, result in failures}, set()
    with progress_bar(len(failures), "page") as bar, _pool(min(jobs, len(failures))) as pool:
        sorties = [sortie for sortie, _ in failures]
        for again in pool.imap_unordered(partial(write_failure_page, folder), sorties):
            if any(again[key] != first[again["seed"]][key] for key in _REPEATED):
                differed.add(again["seed"])
            bar.update()
    return differed


def _pool(jobs: int) -> Pool:
    return multiprocessing.get_context("spawn").Pool(jobs)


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
