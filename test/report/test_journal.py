import gc
import math
import tracemalloc

import numpy as np
import pytest
from pages import decoded, map_colour, page_data

from slz_landing.core.config import Config
from slz_landing.report import panels
from slz_landing.report.flight_page import Account, write_flight_page
from slz_landing.report.journal import MAX_DECISIONS, MAX_PICTURE_BYTES, Journal
from slz_landing.report.map_picture import GOOD, HAZARD, UNSEEN, MapCells
from slz_landing.report.thinning import Reel, Trace, peak


def test_a_long_trace_covers_the_flight_and_keeps_its_worst_value():
    trace = Trace(peak, capacity=100)
    for step in range(10_000):
        trace.add(step, 900 if step == 4321 else math.nan if step == 7 else 50)
    assert 50 <= len(trace.samples) <= 100
    assert (4321, 900) in trace.samples
    assert np.diff([0, *(at for at, _ in trace.samples), 10_000]).max() < 300


def test_a_long_reel_stays_even_keeps_marked_items_and_asks_for_few():
    reel, asked = Reel(1.0, 50, 10**9), 0
    for step in range(20_000):
        if (marked := step in (777, 778)) or reel.wants(step):
            reel.add(step, step, 1, marked)
            asked += 1
    assert len(reel.items) == 50
    assert {0, 777, 778} <= set(reel.items)
    assert np.diff([*reel.items, 20_000]).max() < 2.5 * 20_000 / 50
    assert asked < 500


def test_hours_of_noise_and_indecision_fit_the_same_memory_and_page(tmp_path):
    journal, rng, held = Journal(), np.random.default_rng(0), []
    noise = rng.integers(0, 255, (300, 400, 3), np.uint8)
    tracemalloc.start()
    for step in range(1200):
        now_s = 10.0 * step
        journal.show(now_s, "camera", lambda by=step: np.roll(noise, by))
        journal.decide(now_s, "SURVEY", f"{step} " + "why " * 5000, None)
        journal.tick(now_s, np.array([now_s, 0.0]), 20.0)
        if step in (599, 1199):
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] < 1.05 * held[0]
    write_flight_page(tmp_path / "long.html", journal, Config(), Account("", ""))
    assert (tmp_path / "long.html").stat().st_size < MAX_PICTURE_BYTES + 500_000
    page = page_data(tmp_path / "long.html")
    assert (len(page["decisions"]), page["decision_count"]) == (MAX_DECISIONS, 1200)
    for kept in ("decisions", "moments"):
        assert [page[kept][end]["t"] for end in (0, -1)] == [0, 11_990]


def test_the_map_is_drawn_where_it_lies_with_north_up():
    journal, seen, good = Journal(), np.ones((100, 100), bool), np.zeros((100, 100), bool)
    good[10:20, 10:20] = True
    journal.show_map(0.0, MapCells(np.array([10.0, 0.0]), seen, good))
    journal.tick(0.0, None, 9.0)
    picture = journal.moments()[-1].pictures["map"]
    shown = [map_colour(picture.uri, picture.box_m, (13, north)) for north in (3, 17)]
    assert shown == [GOOD, HAZARD]


def test_an_empty_map_is_drawn_as_unseen():
    journal, nothing = Journal(), np.zeros((8, 8), bool)
    journal.show_map(0.0, MapCells(np.zeros(2), nothing, nothing))
    journal.tick(0.0, None, math.nan)
    assert (decoded(journal.moments()[0].pictures["map"].uri) == UNSEEN).all()


@pytest.mark.parametrize("nothing", [0.0, math.nan, math.inf])
def test_depth_without_a_return_is_never_painted_as_landable(nothing):
    depth_m, landable = np.full((60, 90), 5.0, np.float32), np.array([[True, True, False]])
    depth_m[:, :30] = nothing
    void, level, rough = panels.depth_panel(depth_m, landable)[30, 15::30].tolist()
    assert tuple(void) == UNSEEN
    assert (np.argmax(level), np.argmax(rough)) == (1, 0)
    assert (panels.depth_panel(depth_m[:, :30], landable) == UNSEEN).all()
