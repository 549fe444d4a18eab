import json
import math

import numpy as np
import pytest
from builders import CAMERA, DEPTH_ONLY, block, terrain
from pages import map_colour, page_data

from slz_landing.cli.main import main
from slz_landing.cli.sim import fly_lockstep
from slz_landing.report.journal import Journal
from slz_landing.report.map_picture import GOOD, HAZARD
from slz_landing.report.sim_page import headline, verdict
from slz_landing.sim.faults import Fault
from slz_landing.sim.lockstep import fly
from slz_landing.sim.scoring import UNLABELLED
from slz_landing.sim.world import Trial


def test_a_watched_flight_is_the_same_flight(watched):
    flight, path = watched
    alone = []

    def stop_in_the_descent(so_far):
        alone[:] = so_far.path
        if so_far.seconds > 8:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        fly(flight.world.trial, stop_in_the_descent)
    assert alone == flight.path[: len(alone)]
    assert [(d["t"], d["reason"]) for d in page_data(path)["decisions"]] == [
        (round(d.seconds, 2), d.reason) for d in flight.decisions
    ]


def test_the_path_lies_on_the_map_where_it_was_flown_through_an_estimator_reset(watched):
    flight, page = watched[0], page_data(watched[1])
    assert np.linalg.norm(flight.world.autopilot.estimator.jumps_enu_m[:2]) > 2
    track_m, true_m = np.array(page["track"])[:, 1:], np.array(flight.path)[:, 1:3]
    assert np.abs((track_m - track_m[0]) - (true_m - true_m[0])).max() < 0.7
    last = page["moments"][-1]
    (site,) = (site for site in last["sites"] if site["chosen"])
    assert math.dist(site["at"], track_m[-1]) < 0.5
    ground = page["pictures"][last["pictures"]["map"]["number"]], last["pictures"]["map"]["box"]
    assert [map_colour(*ground, at) for at in (track_m[0], site["at"])] == [HAZARD, GOOD]


def test_the_journal_goes_on_after_the_commander_has_crashed():
    start_m, journal = np.array([30.0, 30.0, 6.0]), Journal()
    trial = Trial(terrain(block(9, 9, 4, 5.0)), DEPTH_ONLY, start_m, 0, (Fault.NODE_CRASH,), CAMERA)
    flight = fly_lockstep(trial, lambda _: None, None, journal)
    assert flight.notes["crashed"] == "commander"
    assert journal.moments()[-1].at_s == flight.world.now_s > flight.path[-1][0] + 2


@pytest.mark.parametrize(
    ("outcome", "objections", "words", "colour"),
    [
        ("landed", ["not on ground"], "Unsafe: landed, not on ground", "bad"),
        ("landed", [UNLABELLED], f"Landed: {UNLABELLED}", "poor"),
        ("forced", [], "Forced to land: why", "poor"),
        ("handed_back", [], "Handed back: why", "poor"),
        ("collided", ["hit something"], "Unsafe: collided, hit something", "bad"),
    ],
)
def test_no_failure_is_headed_as_safe(outcome, objections, words, colour):
    result = {"outcome": outcome, "safe": False, "unsafe_because": objections, "reason": "why"}
    assert (headline(result), verdict(result)) == (words, colour)


def test_a_failure_s_page_shows_the_flight_that_failed(failed_campaign):
    folder, _ = failed_campaign
    result = json.loads((folder / "flown.jsonl").read_text())
    page = page_data(folder / f"pages/flight-{result['seed']}.html")
    assert [list(d.values()) for d in page["decisions"]] == result["decisions"]
    assert "differently" not in (folder / "pages/campaign.html").read_text()


def test_a_campaign_s_report_folder_is_checked_before_it_flies(failed_campaign, tmp_path, capsys):
    (taken := tmp_path / "taken").write_text("mine")
    words = [failed_campaign[1], "--share", 0.01, "--report", taken, "--out", tmp_path / "flown"]
    assert main(["campaign", *map(str, words)]) == 2
    assert "no writable folder" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [taken]
