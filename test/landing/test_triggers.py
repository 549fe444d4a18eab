from dataclasses import replace

import pytest
from bench import Bench

from slz_landing.core.vehicle import Battery, Links, Mode, Orders
from slz_landing.landing.states import Phase

ALL = {"switch_aux": 2, "battery_below": 0.3, "radio_lost_s": 5.0, "data_link_lost_s": 5.0}
WELL = {"battery": Battery(0.8), "links": Links(True, True, (1, -1, 0, 0, 0, 0))}
CAUSES = {
    "switch": {"links": replace(WELL["links"], switches=(1, 1, 0, 0, 0, 0))},
    "battery": {"battery": Battery(0.25)},
    "radio": {"links": Links(False, True)},
    "data link": {"links": replace(WELL["links"], data=False)},
}


def flying(triggers=ALL):
    bench = Bench(30.0, triggers=triggers)
    bench.set(**WELL)
    assert set(bench.run(1)) == {Orders()}
    return bench


@pytest.mark.parametrize("cause", CAUSES)
def test_each_cause_begins_a_landing_only_if_asked_to(cause):
    asked, default = flying(), flying({})
    for bench in (asked, default):
        bench.set(**CAUSES[cause])
    assert cause in asked.until(Phase.ENGAGING).commander.reason
    assert set(default.run(10)) == {Orders()}


@pytest.mark.parametrize("cause", CAUSES)
def test_a_restarted_commander_does_not_resume(cause):
    bench = Bench(triggers=ALL)
    bench.set(**CAUSES[cause])
    assert set(bench.run(20)) == {Orders()}


@pytest.mark.parametrize("cause", CAUSES)
def test_a_failsafe_has_precedence_even_after_it_ends(cause):
    bench = flying()
    bench.set(**CAUSES[cause], failsafe=True)
    bench.run(8)
    bench.set(failsafe=False)
    assert set(bench.sent + bench.run(8)) == {Orders()}


@pytest.mark.parametrize("cause", ["battery", "radio", "data link"])
def test_control_is_never_taken_back_from_a_pilot(cause):
    bench = flying()
    bench.trigger()
    bench.until(Phase.DESCEND).set(**CAUSES[cause])
    bench.run(1)
    bench.switch(Mode.POSITION)
    assert set(bench.run(20)) == {Orders()}


@pytest.mark.parametrize("cause", ["battery", "radio"])
def test_a_brief_sag_or_dropout_is_no_trigger(cause):
    bench = flying()
    for _ in range(5):
        bench.set(**CAUSES[cause])
        bench.run(2)
        bench.set(**WELL)
        bench.run(0.1)
    assert set(bench.sent) == {Orders()}


def test_the_switch_cancels_and_lands_again():
    bench = flying()
    for _ in range(2):
        bench.set(**CAUSES["switch"])
        bench.until(Phase.DESCEND).set(**WELL)
        assert "switch" in bench.until(Phase.HANDED_BACK).commander.reason
    assert bench.requests == [Mode.OFFBOARD, Mode.HOLD] * 2


def test_losing_the_radio_does_not_cancel_what_the_switch_began():
    bench = flying()
    bench.set(**CAUSES["switch"])
    bench.until(Phase.DESCEND).set(**CAUSES["radio"])
    assert bench.until(Phase.TOUCHDOWN).requests == [Mode.OFFBOARD, Mode.LAND]
