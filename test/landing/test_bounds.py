from dataclasses import replace

import numpy as np
import pytest
from bench import SITE, Bench, landing

from slz_landing.core.sites import Standing
from slz_landing.core.vehicle import Battery, Mode
from slz_landing.landing.states import Phase

LOOKOUT = replace(SITE, standing=Standing.LOOKOUT, transit_up_m=14.0)


def searching(sites=(LOOKOUT,), **flight):
    bench = Bench(14.0, flight={"time_limit_s": 30} | flight)
    bench.sites = sites
    bench.trigger()
    bench.run(5)
    return bench


@pytest.mark.parametrize("sites", [(LOOKOUT,), ()])
def test_the_search_is_forced_to_an_end_when_time_runs_out_and_not_before(sites):
    bench = searching(sites)
    bench.run(24)
    assert (bench.commander.context.landing, bench.commander.context.forced) == (True, False)
    bench.run(1.3)
    assert bench.commander.context.forced
    assert "time_limit_s" in bench.commander.reason
    bench.sites = (SITE,)
    bench.until(Phase.TOUCHDOWN)


@pytest.mark.parametrize("battery", [Battery(0.09), Battery(0.5, 40.0)])
def test_a_spent_battery_forces_it_but_one_bad_reading_does_not(battery):
    bench = searching()
    bench.set(battery=battery)
    bench.run(1)
    bench.set(battery=Battery(0.8))
    bench.run(5)
    assert not bench.commander.context.forced
    bench.set(battery=battery)
    bench.run(3.3)
    assert bench.commander.context.forced
    assert "battery" in bench.commander.reason


def test_a_safe_site_in_hand_is_flown_to_the_end_however_late():
    bench = landing(Phase.ENGAGING, 80.0, flight={"descent_speed_mps": 0.5})
    bench.set(battery=Battery(0.05))
    assert not bench.until(Phase.TOUCHDOWN).commander.context.forced


def test_if_even_a_forced_landing_finds_nothing_px4_holds():
    bench = searching(()).until(Phase.HANDED_BACK)
    assert bench.autopilot.mode is Mode.HOLD
    assert bench.now_s < 200


def test_with_colour_lost_and_no_site_it_hands_back_while_there_is_time():
    bench = searching(())
    bench.lost = "colour"
    assert "colour camera" in bench.until(Phase.HANDED_BACK).commander.reason
    assert bench.now_s < 15


def test_a_site_beyond_the_geofence_is_not_flown_to():
    bench = searching((replace(SITE, position_enu_m=np.array([30.0, 0, 0])),), search_radius_m=20)
    assert (bench.commander.phase, bench.position[0]) == (Phase.SURVEY, 0)


def test_a_vehicle_blown_over_the_geofence_is_left_in_hold():
    bench = searching(search_radius_m=20)
    bench.position[1] = 30
    assert "search_radius_m" in bench.until(Phase.HANDED_BACK).commander.reason
