"""The page of a simulated flight, which adds the referee's verdict and what really happened."""

from pathlib import Path

from slz_landing.report.campaign_table import Result, kind_of
from slz_landing.report.flight_page import Account, write_flight_page
from slz_landing.report.flight_picture import plan_picture
from slz_landing.report.journal import Journal
from slz_landing.report.page import data_uri
from slz_landing.sim.flight import Flight

_FACTS = {
    "seconds": ("Time", "{:.1f} s"),
    "touchdown_speed_mps": ("Touchdown", "{:.2f} m/s"),
    "nearest_person_m": ("Nearest person", "{:.1f} m"),
    "sites_tried": ("Sites tried", "{}"),
    "start": ("Start E, N, H", "{0[0]:.1f}, {0[1]:.1f}, {0[2]:.1f} m"),
    "crashed": ("Crashed", "{}"),
}


def page_name(result: Result) -> str:
    return f"flight-{result['seed']}.html"


def headline(result: Result) -> str:
    if result["safe"]:
        return "Landed safely"
    words = str(result["outcome"]).replace("_", " ").capitalize()
    words = {"Forced": "Forced to land", "Timeout": "Timed out"}.get(words, words)
    objections = ", ".join(result["unsafe_because"])
    if kind_of(result) == "Unsafe":
        return f"Unsafe: {words.lower()}, {objections}"
    return f"{words}: {objections or result['reason']}"


def verdict(result: Result) -> str:
    return {"Safe": "good", "Unsafe": "bad"}.get(kind_of(result), "poor")


def write_sim_page(
    folder: Path, journal: Journal, flight: Flight, result: Result, scene: str | Path | None
) -> Path:
    """`scene` is None for a generated one."""
    account = Account(
        source=f"Simulated over {scene or 'a generated place'}, seed {result['seed']}",
        headline=headline(result),
        verdict=verdict(result),
        facts={
            label: form.format(result[key])
            for key, (label, form) in _FACTS.items()
            if result.get(key) is not None
        },
        faults=result["faults"],
        truth_uri=data_uri(plan_picture(flight)) if flight.path else "",
    )
    path = folder / page_name(result)
    write_flight_page(path, journal, flight.world.trial.config, account)
    return path
