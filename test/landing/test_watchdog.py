from dataclasses import replace

import pytest

from slz_landing.core.vehicle import Autopilot, Mode
from slz_landing.landing.states import Phase
from slz_landing.landing.watchdog import TICK_S, Watchdog

OFFBOARD = Autopilot((), None, 5.0, Mode.OFFBOARD, 1, True, False, False, False)


def requests(phase, autopilot=OFFBOARD):
    """Seconds after the commander's last word, and the mode asked for."""
    watchdog = Watchdog()
    watchdog.hear(phase)
    asked = {tick * TICK_S: watchdog.step(autopilot) for tick in range(1, 100)}
    return {seconds: mode for seconds, mode in asked.items() if mode}


@pytest.mark.parametrize(
    ("phase", "mode"), [(Phase.DESCEND, Mode.HOLD), (Phase.HANDOVER, Mode.LAND)]
)
def test_it_acts_before_px4s_failsafe_and_never_later(phase, mode):
    asked = requests(phase)
    assert set(asked.values()) == {mode}
    assert 0.5 < min(asked) < 0.7 < max(asked) <= 1.0


@pytest.mark.parametrize(
    "change", [{"mode": Mode.POSITION}, {"failsafe": True}, {"status_heard": False}]
)
def test_it_never_overrules_a_pilot_or_a_failsafe(change):
    assert not requests(Phase.DESCEND, replace(OFFBOARD, **change))


def test_it_leaves_another_programs_offboard_alone():
    assert not requests(Phase.IDLE)
