"""A campaign's table as a page, which links to a flight page for each failure."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

from slz_landing.report.campaign_table import COLUMNS, Result, cells
from slz_landing.report.journal import Journal
from slz_landing.report.page import asset, write_page
from slz_landing.report.sim_page import headline, page_name, verdict, write_sim_page
from slz_landing.report.watching import WatchedPipeline
from slz_landing.sim import campaign

_FAILURE_COLUMNS = ("Flight", "Row", "What happened", "Time", "Scene")


def write_failure_page(folder: Path, sortie: campaign.Sortie) -> Result:
    """Fly it again, watched. Gives the result of that flight."""
    journal = Journal()
    stack = WatchedPipeline(sortie.row.config, journal=journal, from_trigger=True)
    flight, result = campaign.fly_with(sortie, stack)
    write_sim_page(folder, journal, flight, result, result["scene"])
    return result


def write_campaign_page(path: Path, rows: dict[str, list[Result]], differed: set[int]) -> None:
    """`differed` holds the seeds of the flights that went another way when flown again."""
    results = [result for flown in rows.values() for result in flown]
    failures = sorted(
        (result for result in results if not result["safe"]),
        key=lambda result: (not result["harm"], verdict(result) != "bad", result["seed"]),
    )
    title = f"{len(results) - len(failures)} of {len(results)} landings safe"
    worst = verdict(failures[0]) if failures else "good"
    summary = ([escape(str(cell)) for cell in (name, *cells(rows[name]))] for name in rows)
    listed = (_failure(result, result["seed"] in differed) for result in failures)
    body = Template(asset("campaign.html")).substitute(
        title=title,
        verdict=worst,
        unsafe=sum(verdict(result) == "bad" for result in failures),
        harm=sum(result["harm"] for result in results),
        build=campaign.build(),
        summary=_table(COLUMNS, summary),
        failures=_table(_FAILURE_COLUMNS, listed) if failures else "<p>None.</p>",
    )
    write_page(path, title, body)


def _failure(result: Result, differed: bool) -> list[str]:
    words = headline(result) + ". It did harm" * result["harm"]
    words += ". Its page shows a second flight, which went differently" * differed
    return [
        f'<a href="{escape(page_name(result))}">Seed {result["seed"]:d}</a>',
        escape(result["row"]),
        f'<span class="{verdict(result)}">{escape(words)}</span>',
        f"{result['seconds']:.0f} s",
        escape(result["scene"]),
    ]


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are markup."""
    head = "".join(f'<th scope="col">{column}</th>' for column in columns)
    body = "".join(
        f'<tr><th scope="row">{first}</th>{"".join(f"<td>{cell}</td>" for cell in rest)}</tr>\n'
        for first, *rest in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table>"
