import math
import re
from dataclasses import replace

import numpy as np
import pytest
from bench import SITE, Bench, landing
from builders import ROOT, pose
from hypothesis import given, settings
from hypothesis import strategies as st

from slz_landing.core.sites import Drift, Standing
from slz_landing.core.vehicle import BRAKE, Battery, Links, Mode, Orders, Origin
from slz_landing.landing.commander import TICK_S
from slz_landing.landing.states import RESTING, TRANSITIONS, Event, Phase


def test_every_phase_can_be_reached_and_can_come_to_rest():
    def reachable(start):
        found = {start}
        for _ in Phase:
            found |= {after for phase in found for after in TRANSITIONS[phase].values()}
        return found

    assert reachable(Phase.IDLE) == set(Phase)
    assert all(reachable(phase) & RESTING for phase in Phase)


def test_it_follows_the_drifting_site_and_coasts_to_a_stop_without_news():
    bench, rate_mps = landing(Phase.DESCEND, 30.0), np.array([0.0, 0.2])
    for step in range(160):
        offset_m = rate_mps * step * TICK_S
        bench.sites = (
            replace(SITE, position_enu_m=np.array([4, offset_m[1], 0]), drift_en_m=offset_m),
        )
        bench.commander.receive_drift(Drift(bench.now_s, offset_m, rate_mps))
        bench.tick()
    assert bench.position[:2] == pytest.approx([4.0, 1.6], abs=0.03)
    bench.commander.receive_drift(Drift(bench.now_s, np.full(2, math.nan), rate_mps))
    speeds_mps = [orders.setpoint.velocity_enu_mps[1] for orders in bench.run(8)]
    assert abs(np.diff(speeds_mps)).max() < 0.02
    assert bench.position[:2] == pytest.approx([4.0, 2.0], abs=0.05)


def test_a_leap_in_the_drift_does_not_move_the_site():
    assert SITE.after(np.array([3.0, 0.0])).position_enu_m == pytest.approx(SITE.position_enu_m)


def test_it_is_silent_until_triggered():
    assert set(Bench().run(5)) == {Orders()}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"armed": False}, "not armed"),
        ({"landed": True}, "on the ground"),
        ({"failsafe": True}, "failsafe"),
        ({"pose": None}, "estimate"),
        ({"silent": ("vehicle_status",)}, "vehicle_status"),
        ({"mode": Mode.OFFBOARD}, "another program"),
        ({"sticks_moving": True}, "sticks"),
    ],
)
def test_a_trigger_is_refused_with_its_reason(change, cause):
    bench = Bench()
    bench.set(**change)
    assert cause in bench.trigger()
    assert set(bench.run(2)) == {Orders()}


def test_a_landing_hands_over_just_above_the_site_and_then_falls_silent():
    bench = landing(Phase.TOUCHDOWN)
    assert bench.requests == [Mode.OFFBOARD, Mode.LAND]
    assert bench.position == pytest.approx([4, 0, 0.23], abs=0.05)
    assert [o.setpoint.velocity_enu_mps[2] for o in bench.sent if o.setpoint][-30:] == [-0.4] * 30
    assert set(bench.run(3)) == {Orders()}
    assert bench.commander.cancel()
    bench.set(landed=True)
    bench.until(Phase.LANDED)


def test_only_the_heartbeat_precedes_offboard_and_offboard_is_asked_for_once():
    bench = Bench()
    bench.obeying = False
    bench.trigger()
    bench.until(Phase.HANDED_BACK)
    assert bench.requests == [Mode.OFFBOARD]
    assert not any(orders.setpoint for orders in bench.sent)
    assert "system_id" in bench.commander.reason


@pytest.mark.parametrize(
    "phase", [Phase.ENGAGING, Phase.SURVEY, Phase.DESCEND, Phase.FINAL, Phase.TOUCHDOWN]
)
def test_a_pilots_mode_change_ends_everything_at_once(phase):
    bench = landing(phase)
    bench.switch(Mode.POSITION)
    assert set(bench.run(5)) == {Orders()}
    assert bench.commander.phase is Phase.HANDED_BACK


def test_a_takeover_between_two_ticks_is_not_missed():
    bench = landing(Phase.DESCEND)
    bench.switch(Mode.POSITION)
    bench.switch(Mode.OFFBOARD)
    assert set(bench.run(1)) == {Orders()}


def test_moved_sticks_get_position_mode_and_a_cancel_gets_hold():
    moved, cancelled = landing(Phase.DESCEND), landing(Phase.DESCEND)
    moved.set(sticks_moving=True)
    assert cancelled.commander.cancel() is None
    assert moved.until(Phase.HANDED_BACK).requests == [Mode.OFFBOARD, Mode.POSITION]
    assert cancelled.until(Phase.HANDED_BACK).requests == [Mode.OFFBOARD, Mode.HOLD]
    assert cancelled.commander.reason == "cancelled"


def test_an_unconfirmed_site_is_not_approached_below_the_check_height():
    bench = Bench(20.0)
    bench.sites = (replace(SITE, standing=Standing.CANDIDATE),)
    bench.trigger()
    bench.run(40)
    assert bench.position == pytest.approx([4, 0, 6.15], abs=0.05)


def test_it_climbs_to_the_transit_level_before_moving_sideways():
    bench = Bench()
    bench.sites = (replace(SITE, transit_up_m=15.0),)
    bench.trigger()
    while bench.position[0] < 0.01:
        bench.tick()
    assert bench.position[2] > 14


def test_a_withdrawn_site_is_left_upward_and_in_the_end_px4_holds():
    bench = landing(Phase.FINAL, flight={"force_landing": False})
    bench.sites = ()
    assert bench.tick().setpoint.velocity_enu_mps[2] > 0
    assert bench.until(Phase.HANDED_BACK).position[2] > 5.5
    assert bench.autopilot.mode is Mode.HOLD


def test_something_under_the_vehicle_stops_the_last_metre():
    bench = landing(Phase.FINAL)
    bench.underfoot_m = 1.1
    assert bench.tick().setpoint.velocity_enu_mps[2] > 0
    assert Mode.LAND not in bench.requests


def test_drifting_off_stops_the_descent_and_ends_the_last_metre():
    high, low = landing(Phase.DESCEND), landing(Phase.FINAL)
    high.sites = (replace(SITE, standing=Standing.CANDIDATE, clearance_m=1.2),)
    high.position[1] = low.position[1] = 1.2
    assert high.tick().setpoint.velocity_enu_mps[2] == 0
    assert low.tick().setpoint.velocity_enu_mps[2] > 0


def test_a_gap_in_the_pose_brakes_and_a_long_one_ends_in_hold():
    bench = landing(Phase.DESCEND)
    good = bench.autopilot
    bench.set(pose=None, silent=("vehicle_attitude",))
    assert all(orders.heartbeat and orders.setpoint is BRAKE for orders in bench.run(1))
    bench.autopilot = good
    assert bench.run(1)[-1].setpoint.velocity_enu_mps[2] < 0
    bench.set(pose=None, silent=("vehicle_attitude",))
    assert bench.until(Phase.HANDED_BACK).requests == [Mode.OFFBOARD, Mode.HOLD]


def test_no_mode_is_asked_for_while_the_mode_is_unknown():
    bench = landing(Phase.DESCEND)
    bench.set(pose=None, silent=("vehicle_status",), status_heard=False)
    assert set(bench.run(5)) == {Orders()}


def test_a_list_made_before_the_choice_does_not_lose_the_site():
    bench = landing(Phase.APPROACH)
    bench.sites = (replace(SITE, id=8),)
    bench.run(0.2)
    bench.sites = (SITE,)
    bench.run(1)
    assert (bench.commander.phase, bench.commander.site.id) == (Phase.APPROACH, 7)


@pytest.mark.parametrize(("transit_up_m", "chosen"), [(6.0, 8), (30.0, 7)])
def test_a_clearly_safer_site_is_taken_unless_it_means_climbing_again(transit_up_m, chosen):
    bench = landing(Phase.DESCEND, height_m=20.0)
    bench.sites = (replace(SITE, id=8, transit_up_m=transit_up_m), replace(SITE, risk=0.5))
    bench.run(2)
    assert bench.commander.site.id == chosen


def test_the_climb_is_bounded():
    bench = Bench()
    bench.sites = (replace(SITE, transit_up_m=500.0),)
    bench.trigger()
    assert bench.until(Phase.HANDED_BACK).position[2] < 48.5


def test_the_blind_stretch_is_bounded():
    bench = landing(Phase.FINAL)
    bench.underfoot_m = -50.0
    assert bench.until(Phase.SURVEY).position[2] > -1.5


def test_an_estimator_reset_moves_the_target_and_not_the_vehicle():
    bench = landing(Phase.DESCEND)
    bench.run(3)
    before = bench.position.copy()
    bench.origin, bench.seeing = Origin(1, np.array([8.0, -9.0, 1.0]), 0.3), False
    assert bench.tick().setpoint.yaw_rad == pytest.approx(0.3)
    assert bench.position == pytest.approx(before, abs=0.02)
    bench.seeing = True
    assert bench.until(Phase.TOUCHDOWN).position[:2] == pytest.approx([4, 0], abs=0.05)


@pytest.mark.parametrize(
    "change",
    [{"risk": 7.0}, {"clearance_m": -1.0}, {"age_s": math.inf}, {"transit_up_m": math.nan}],
)
def test_a_site_out_of_range_stops_the_descent(change):
    bench = landing(Phase.DESCEND)
    bench.sites = (replace(SITE, **change),)
    assert bench.tick().setpoint.velocity_enu_mps[2] == 0
    assert "out of range" in bench.until(Phase.SURVEY).commander.reason


def test_an_impossible_pose_brakes():
    bench = landing(Phase.DESCEND)
    wild = replace(bench.autopilot, pose=pose(bench.now_s, velocity=(300, 0, 0)))
    assert bench.commander.step(wild, bench.now_s + TICK_S).setpoint is BRAKE


@pytest.mark.parametrize(("lost", "sinks"), [("", True), ("depth", False)])
def test_it_sinks_on_the_way_only_while_depth_watches(lost, sinks):
    bench = Bench(40.0)
    bench.sites, bench.lost = (replace(SITE, position_enu_m=np.array([75.0, 0, 0])),), lost
    bench.trigger()
    bench.until(Phase.DESCEND)
    assert bench.position[2] == pytest.approx(14.15 if sinks else 40, abs=0.3)


def test_the_diagram_in_the_docs_is_the_table():
    page = (ROOT / "docs/safety.md").read_text()
    drawn = {
        (Phase[before], Event[event], Phase[after])
        for before, after, events in re.findall(r"(\w+) --> (\w+): (.*)", page)
        for event in events.split(", ")
    }
    assert drawn == {(p, e, after) for p, row in TRANSITIONS.items() for e, after in row.items()}


HAPPENINGS = {
    "wait": lambda b: None,
    "trigger": Bench.trigger,
    "cancel": lambda b: b.commander.cancel(),
    "pilot": lambda b: b.switch(Mode.POSITION),
    "sticks": lambda b: b.set(sticks_moving=not b.autopilot.sticks_moving),
    "failsafe": lambda b: b.set(failsafe=not b.autopilot.failsafe),
    "blind": lambda b: setattr(b, "seeing", not b.seeing),
    "deaf": lambda b: setattr(b, "obeying", not b.obeying),
    "no site": lambda b: setattr(b, "sites", ()),
    "site": lambda b: setattr(b, "sites", (SITE,)),
    "bad site": lambda b: setattr(
        b, "sites", (replace(SITE, position_enu_m=np.full(3, math.nan)),)
    ),
    "far site": lambda b: setattr(b, "sites", (replace(SITE, position_enu_m=np.full(3, 500.0)),)),
    "flat battery": lambda b: b.set(battery=Battery(0.05, 20.0)),
    "link": lambda b: b.set(links=Links(not b.autopilot.links.radio)),
    "lost camera": lambda b: setattr(b, "lost", "" if b.lost else "depth"),
    "no range": lambda b: setattr(b, "underfoot_m", math.nan),
    "reset": lambda b: setattr(b, "origin", Origin(b.origin.resets + 1, b.origin.shift_enu_m + 3)),
}


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 160), st.sampled_from(sorted(HAPPENINGS))), max_size=10))
def test_invariants_hold_whatever_happens(story):
    triggers = {"battery_below": 0.2, "radio_lost_s": 1.0}
    bench, seen_s = landing(Phase.ENGAGING, height_m=6.5, triggers=triggers), 0.0
    allowed = True
    for ticks, name in [*story, (60, "wait")]:
        for _ in range(ticks):
            before, orders = bench.autopilot, bench.tick()
            seen_s = bench.now_s if bench.seeing else seen_s
            allowed = allowed and not before.failsafe
            assert allowed or orders == Orders()
            if setpoint := orders.setpoint:
                assert before.mode is Mode.OFFBOARD
                assert np.isfinite([*setpoint.position_en_m, setpoint.yaw_rad]).all()
                assert np.linalg.norm(setpoint.velocity_enu_mps[:2]) <= 3.0 + 1e-9
                assert -1.5 <= setpoint.velocity_enu_mps[2] <= 2.0
                blind = bench.commander.phase in (Phase.FINAL, Phase.HANDOVER)
                assert setpoint.velocity_enu_mps[2] >= 0 or blind or bench.now_s - seen_s < 0.76
        was = bench.autopilot.mode
        accepted = HAPPENINGS[name](bench) is None and name == "trigger"
        allowed = accepted or (allowed and bench.autopilot.mode is was)
