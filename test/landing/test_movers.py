import math

import numpy as np
import pytest
from builders import COLOUR_ONLY, blotches, painted, view
from hover import Hover, lawn, lawn_with_person
from hypothesis import given
from hypothesis import strategies as st

from slz_landing.core.config import Config, VehicleConfig
from slz_landing.core.evidence import Frame, SemanticEvidence
from slz_landing.core.sites import Context
from slz_landing.landing.layers import Layer
from slz_landing.landing.selector import Selector
from slz_landing.landing.soundings import Soundings
from slz_landing.landing.tracks import Tracks
from slz_landing.perception.motion.stage import MotionEstimator
from slz_landing.perception.pacing import Pacer
from slz_landing.sim.people import Person
from slz_landing.sim.render import Renderer

OVERHEAD = (30, 30, 12)
MEADOW = Renderer(painted(lambda e, n: 0.0, blotches(0, contrast=12)))


def patch(at):
    return lambda e, n: (np.hypot(e - at[0], n - at[1]) > 0.4, 1.0, 0.0)


def stir(hover, motion, at):
    seen = view(OVERHEAD, stamp_s=hover.stamp_s)
    rgb = MEADOW.render(seen, [Person(east_m=at[0], north_m=at[1], outfit=3)]).rgb
    hover.selector.add(motion(Frame(seen, rgb, Context(True))))


def cross(cue, start, velocity, seconds, chosen=None, hover=None):
    """Something that only one cue can see goes by."""
    hover, motion = hover or Hover(Config() if cue == "risen" else COLOUR_ONLY), MotionEstimator()
    for step in range(12):
        hover.look(np.add(OVERHEAD, (math.cos(step), math.sin(step), 0)), frames=1)
    for step in range(round(10 * seconds)):
        at = np.add(start, np.multiply(velocity, step / 10))
        meanings = {"named": lawn_with_person(at), "unmasked": patch(at)}.get(cue, lawn)
        crowd = [Person(east_m=at[0], north_m=at[1])] * (cue == "risen")
        sites = hover.look(OVERHEAD, meanings=meanings, chosen=chosen, frames=1, crowd=crowd)
        if cue == "stirred":
            stir(hover, motion, at)
    return hover, sites


@pytest.mark.parametrize("cue", ["named", "unmasked", "risen", "stirred"])
@pytest.mark.parametrize(("east_mps", "threatens"), [(1.4, True), (0.0, False)])
def test_any_one_cue_shows_who_is_heading_for_the_site(cue, east_mps, threatens):
    hover = Hover(Config() if cue == "risen" else COLOUR_ONLY)
    site = hover.look(OVERHEAD)[0]
    _, sites = cross(cue, site.position_enu_m[:2] - (8.5, 0), (east_mps, 0), 1.8, site, hover)
    kept = [s for s in sites if math.dist(s.position_enu_m, site.position_enu_m) < 2.5]
    assert bool(kept) != threatens


@pytest.mark.parametrize("rate_hz", [5, 6, 6.5, 10, 15, 20, 30])
def test_a_walker_is_recognised_at_the_pace_kept_before_a_landing(rate_hz):
    selector, pacer, meanings = (
        Selector(COLOUR_ONLY),
        Pacer(COLOUR_ONLY),
        np.ones((3, 240, 320), "f4"),
    )
    for stamp_s in np.arange(0, 4.5, 1 / rate_hz):
        if pacer.wants(stamp_s):
            seen, meanings[2] = view(OVERHEAD, stamp_s=stamp_s), 0.0
            pacer.note(Frame(seen, None, Context()))
            column, row, _ = seen.project(np.array([26 + 1.4 * stamp_s, 30, 0.8])).astype(int)
            meanings[2, row - 3 : row + 4, column - 3 : column + 4] = stamp_s > 0.6
            selector.add(SemanticEvidence(seen, meanings, 0.04))
            selector.select(Context())
    [walker] = selector.movers.known.values()
    assert walker.velocity_en_mps == pytest.approx([1.4, 0], abs=0.1)


def test_something_unnamed_that_appears_gets_a_persons_room_in_one_frame():
    hover = Hover()
    site = hover.look((30, 30, 5))[0]
    intruder = Person(east_m=site.position_enu_m[0] + 1.7, north_m=site.position_enu_m[1])
    sites = hover.look((30, 30, 5), chosen=site, frames=1, crowd=[intruder])
    assert site.id not in [s.id for s in sites]


def test_a_mover_is_carried_on_out_of_sight_then_remembered_and_at_last_forgotten():
    hover, _ = cross("unmasked", (22, 30), (1.4, 0), 1.8)
    ground, seen_s = hover.selector.ground, hover.stamp_s

    def expected(east_m, after_s):
        hover.selector.movers.predict(seen_s + after_s)
        return ground.around(np.array([east_m, 30.0]), 0.5)[Layer.EXPECTED].any()

    assert [expected(38, after_s) for after_s in (0, 5, 12)] == [False, True, False]
    assert [expected(24.4, after_s) for after_s in (12, 40)] == [True, False]


def test_ground_that_a_vehicle_crossed_stays_ruled_out():
    hover, _ = cross("unmasked", (21, 30), (10, 0), 1.8)
    hover.stamp_s += 60
    sites = hover.look(OVERHEAD, frames=30)
    assert not hover.selector.movers.known
    assert sites
    assert all(abs(site.position_enu_m[1] - 30) > 3 for site in sites)


@given(st.floats(-3, 3), st.floats(-1.5, 2), st.floats(0, 6), st.floats(-8, 8), st.booleans())
def test_neither_a_fixed_thing_nor_our_own_shadow_moves(east_mps, up_mps, top_m, north_m, shadow):
    tracks = Tracks((-1.0, math.inf))
    for time_s in np.arange(15) / 10:
        camera_m = np.array([east_mps * time_s, 0, 15 + up_mps * time_s])
        ray_m = np.array([4, north_m, -15] if shadow else (4, north_m, top_m) - camera_m)
        (track,) = tracks.see(
            time_s, (camera_m - ray_m * camera_m[2] / ray_m[2])[None, :2], camera_m
        )
        assert not track.moving


@pytest.mark.parametrize(
    ("slope_deg", "bump_m", "radius_m", "even"),
    [(4, 0, 0.7, True), (11, 0, 0.7, False), (0, 0.25, 0.7, False), (11, 0, 0.05, None)],
)
def test_a_circling_rangefinder_finds_slope_and_bumps(slope_deg, bump_m, radius_m, even):
    soundings, rng = Soundings(), np.random.default_rng(0)
    for step in range(70):
        east, north = radius_m * math.cos(step / 8), radius_m * math.sin(step / 8)
        up_m = north * math.tan(math.radians(slope_deg)) + bump_m * (step == 30) + 0.003 * step
        soundings.add(step / 10, np.array([east, north, up_m + rng.normal(0, 0.02)]), 6.0)
    assert soundings.are_even(np.zeros(2), VehicleConfig()) is even
