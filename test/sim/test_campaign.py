import numpy as np
import pytest
from builders import block, terrain, view
from hypothesis import given
from hypothesis import strategies as st

from slz_landing.report.campaign_table import campaign_table, wilson_interval
from slz_landing.sim.render import Renderer
from slz_landing.sim.rivals import Rivals
from slz_landing.sim.scoring import NEAR_A_PERSON, UNLABELLED, Referee
from slz_landing.sim.stopwatch import Stopwatch
from slz_landing.sim.walker import Walker

HILLS = Renderer(terrain(lambda e, n: 0.4 * np.sin(e / 2) + block(33, 28, 2, 6.0)(e, n)))


@given(st.floats(-0.5, 0.5), st.floats(-0.5, 0.5), st.floats(-4, 4), st.floats(1, 90))
def test_the_quick_depth_is_the_exact_one_but_at_edges(roll, pitch, yaw, height_m):
    seen = view((30, 30, height_m), rpy=(roll, pitch, yaw))
    quick, exact = (HILLS.render(seen, exact=exact).depth_m for exact in (False, True))
    assert np.percentile(np.abs(quick / exact - 1), 90) < 0.02


def test_the_interval_is_wilsons():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_the_table_counts_each_landing_once():
    def result(outcome, *objections):
        safe = outcome == "landed" and not objections
        rivals = {"straight_down": ["not on ground"], "by_geometry": None}
        return rivals | {
            "outcome": outcome,
            "safe": safe,
            "unsafe_because": objections,
            "harm": False,
            "seconds": 9,
        }

    results = [
        result("landed"),
        result("landed", UNLABELLED),
        result("landed", UNLABELLED, "not on ground"),
        result("handed_back", "not on ground"),
        result("forced", NEAR_A_PERSON),
        result("forced", "not on ground"),
        result("timeout"),
    ]
    cells = campaign_table({"all": results}).splitlines()[-1].strip("| ").split(" | ")
    assert cells[1:8] == ["7", "1", "3", "1", "1", "1", "0"]
    assert (cells[8][:5], cells[9][:5], *cells[-2:]) == ("14.3%", "16.7%", "7", "0")


def test_geometry_alone_avoids_a_rock_but_takes_a_flat_roof_and_misses_a_walker():
    rivals = Rivals(
        Referee(terrain(lambda e, n: block(15, 30, 5, 4.0)(e, n) + block(45, 30, 0.2, 0.5)(e, n)))
    )
    roof, rock = np.array([15.0, 30.0]), np.array([45.0, 30.0])
    assert "bump" in rivals.straight_down(rock, False)[0]
    assert rivals.by_geometry(rock, False) == []
    assert rivals.by_geometry(rock, True) == [NEAR_A_PERSON]
    assert rivals.by_geometry(roof, False) == ["not on ground"]


@given(st.integers(0, 1000))
def test_the_walker_covers_ten_metres_and_arrives_at_the_meeting_height(seed):
    walker, site_m = Walker.in_time(np.random.default_rng(seed)), np.array([5.0, 7.0])
    set_off_s = next(t for t in np.arange(0, 20, 0.05) if walker.sets_off(site_m, 25 - 1.5 * t, t))
    meeting_s = (25 - walker.meeting_height_m) / 1.5
    people = [walker.at(time_s) for time_s in (set_off_s, meeting_s, meeting_s + 60)]
    gaps_m = [np.hypot(person.east_m - 5, person.north_m - 7) for person in people]
    assert gaps_m == pytest.approx([10, 0, 0], abs=0.1)


def test_only_a_stop_that_gives_up_the_site_counts_as_a_reaction():
    watch = Stopwatch()
    watch.exposure(1.0)
    for now_s, descending in ((1.0, True), (1.05, False), (1.1, True), (1.4, False)):
        watch.setpoint(now_s, descending)
    assert "reaction_ms" not in watch.figures(0.95)
    watch.site_dropped(1.41)
    assert watch.figures(0.95) == {"longest_setpoint_gap_ms": 300, "reaction_ms": 400}
