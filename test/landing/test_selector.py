import math

import numpy as np
import pytest
from builders import (
    COLOUR_ONLY,
    DEPTH_ONLY,
    block,
    blotches,
    depth_frame,
    painted,
    terrain,
    view,
)
from hover import FLAT, YARD, Hover, lawn, lawn_with_person, paving

from slz_landing.core.config import Config
from slz_landing.core.evidence import (
    Frame,
    Parallax,
    Roughness,
    RoughnessEvidence,
    SemanticEvidence,
)
from slz_landing.core.grid import Grid
from slz_landing.core.sites import Context, Standing
from slz_landing.core.vehicle import Origin
from slz_landing.landing.layers import Layer
from slz_landing.landing.selector import Selector
from slz_landing.perception.depth.stage import DepthAnalyser
from slz_landing.perception.roughness.stage import RoughnessEstimator
from slz_landing.sim.people import Person
from slz_landing.sim.render import Renderer


def test_nothing_is_listed_until_every_fitted_camera_is_heard():
    selector = Selector(Config())
    selector.add(
        DepthAnalyser(Config().depth, Config().vehicle)(depth_frame(FLAT, view((30, 30, 10))))
    )
    assert selector.select(Context()) is None


def test_a_site_is_a_candidate_from_high_up_and_confirmed_from_close_by():
    hover = Hover()
    site = hover.look((30, 30, 40))[0]
    assert site.standing is Standing.CANDIDATE
    (close,) = (
        s for s in hover.look((*site.position_enu_m[:2], 8), chosen=site) if s.id == site.id
    )
    assert close.standing is Standing.CONFIRMED
    assert close.position_enu_m[2] == pytest.approx(0, abs=0.05)


def test_a_site_is_not_confirmed_while_its_keep_out_is_unseen():
    sites = Hover().look((30, 30, 2.6))
    assert [site.standing for site in sites] == [Standing.CANDIDATE]


def test_flat_water_is_vetoed_by_colour():
    sites = Hover().look((30, 30, 12), meanings=lambda e, n: (e > 34, 1.0, 0.0))
    assert sites
    assert all(site.position_enu_m[0] > 35 for site in sites)


@pytest.mark.parametrize("config", [Config(), DEPTH_ONLY])
@pytest.mark.parametrize("roof_m", [1.0, 4.0])
def test_a_flat_roof_that_looks_paved_is_vetoed_by_its_height(config, roof_m):
    scene = terrain(lambda e, n: block(30, 30, 5, roof_m)(e, n) + 6.0 * (abs(e - 41) < 1))
    sites = Hover(config).look((30, 30, 17), scene, paving)
    assert sites
    assert all(np.abs(site.position_enu_m[:2] - 30).max() > 6 for site in sites)


def test_a_roof_is_vetoed_even_when_the_ground_is_beyond_the_depth_range():
    assert not Hover(DEPTH_ONLY).look((30, 30, 42), terrain(block(30, 30, 6, 30.0)))


def test_by_colour_alone_likely_ground_is_worth_a_look_but_is_never_confirmed():
    hover = Hover(COLOUR_ONLY)
    assert hover.look((30, 30, 40), meanings=lambda e, n: (0.7, 0.7, 0.0))
    sites = hover.look((30, 30, 8), meanings=lambda e, n: (0.7, 0.7, 0.0))
    assert all(math.dist(site.position_enu_m[:2], (30, 30)) > 6 for site in sites)
    assert all(site.standing is Standing.CANDIDATE for site in sites)


@pytest.mark.parametrize("looks", [1, 4])
def test_one_camera_confirms_a_site_only_after_parallax_which_shows_what_colour_missed(looks):
    def rocks(east, north):
        return 0.7 * ((east < 30) & (east % 2 < 0.6) & (north % 2 < 0.6))

    hover, renderer = Hover(COLOUR_ONLY), Renderer(painted(rocks, blotches(0)))
    unchecked = hover.look((29, 31, 7))
    assert {site.standing for site in unchecked} == {Standing.CANDIDATE}
    assert min(site.position_enu_m[0] for site in unchecked) < 29
    estimator = RoughnessEstimator(COLOUR_ONLY.roughness)
    for step in range(looks + 1):
        moved = view((29, 31 + 0.7 * (step % 2), 7), stamp_s=0.3 + step / 10)
        if evidence := estimator(Frame(moved, renderer.render(moved).rgb)):
            hover.selector.add(evidence)
    for step in range(150):
        hover.look((31 + 1.5 * math.cos(step), 31 + 3 * math.sin(step / 1.7), 7), frames=1)
    confirmed = [s for s in hover.look((29, 31, 7)) if s.standing is Standing.CONFIRMED]
    assert confirmed or looks == 1
    assert all(site.position_enu_m[0] > 29.6 for site in confirmed)


def test_circling_over_a_roof_does_not_make_it_ground():
    hover, shed = Hover(COLOUR_ONLY), terrain(block(35, 30, 3, 3.0))
    hover.look((30, 30, 12), shed)
    for step in range(30):
        hover.look((35 + math.cos(step), 30 + math.sin(step), 12), shed, frames=1)
    assert hover.selector.ground.level_m < 1.0


@pytest.mark.parametrize(("meanings", "offered"), [(paving, False), (lawn, True)])
def test_paving_that_parallax_shows_raised_is_a_roof_whatever_overlooks_it(meanings, offered):
    hover, grid = Hover(), Grid(np.array([30.0, 30.0, 0.0]), 0.25, 160)
    assert hover.look((30, 30, 14), YARD, meanings)
    high = Parallax(grid, *(np.full((160, 160), x, np.float32) for x in (6.0, 0.3)))
    for _ in range(2):
        hover.selector.add(RoughnessEvidence(view((30, 30, 14)), high, None))
    assert bool(hover.look((30, 30, 14), YARD, meanings)) == offered


def test_of_two_equal_lawns_it_prefers_the_one_that_textons_call_smooth():
    for rough_side in (np.s_[:, :12], np.s_[:, 9:]):
        hover, relief_m = Hover(COLOUR_ONLY), np.zeros((21, 21), np.float32)
        hover.look((30, 30, 12))
        relief_m[rough_side] = 2.0
        grid = Grid(np.array([30.0, 30.0, 0.0]), 1.0, 21)
        for _ in range(5):
            hover.selector.add(
                RoughnessEvidence(
                    view((30, 30, 12)), None, Roughness(grid, relief_m, relief_m >= 0)
                )
            )
        column, row = np.rint(grid.cell(hover.look((30, 30, 12))[0].position_enu_m)).astype(int)
        assert not relief_m[row, column]


def test_paving_that_fills_the_view_is_not_ground_until_something_stands_on_it():
    assert not Hover().look((30, 30, 10), FLAT, paving)
    assert Hover().look((30, 30, 14), YARD, paving)


@pytest.mark.parametrize(("slope_deg", "offered"), [(5, True), (11, False)])
def test_the_slope_limit_holds_across_the_footprint(slope_deg, offered):
    hill = terrain(lambda e, n: (e - 30) * math.tan(math.radians(slope_deg)))
    sites = Hover().look((30, 30, 7), hill)
    assert any(site.standing is Standing.CONFIRMED for site in sites) == offered


def test_sites_keep_the_footprint_and_margin_off_a_low_rock():
    rocks = terrain(lambda e, n: 0.2 * ((e % 5 < 0.4) & (n % 5 < 0.4)))
    sites = Hover().look((30, 30, 7), rocks)
    assert sites
    for site in sites:
        assert np.linalg.norm((site.position_enu_m[:2] + 2.3) % 5 - 2.5) > 1.2


def test_a_larger_vehicle_needs_a_larger_site():
    def strip(east, north):
        return abs(east - 30) < 2, 1.0, 0.0

    assert Hover().look((30, 30, 12), meanings=strip)
    assert not Hover(Config(vehicle={"footprint_radius_m": 1.5})).look((30, 30, 12), meanings=strip)


@pytest.mark.parametrize("config", [Config(), COLOUR_ONLY])
def test_a_person_takes_the_site_away_and_is_remembered_out_of_view(config):
    hover = Hover(config)
    site = hover.look((30, 30, 10))[0]
    person = site.position_enu_m[:2] + (0, 1.9)
    sites = hover.look((30, 30, 10), meanings=lawn_with_person(person), chosen=site)
    assert all(math.dist(s.position_enu_m[:2], person) > 3 for s in sites)
    later = hover.look((*site.position_enu_m[:2], 1.8), frames=40)
    assert later
    assert all(math.dist(s.position_enu_m[:2], person) > 3 for s in later)


def test_views_too_poor_to_show_a_person_do_not_clear_them():
    hover = Hover(COLOUR_ONLY)
    hover.look((30, 30, 10), meanings=lawn_with_person((30, 30)))
    for height_m in (2.0, 60.0):
        sites = hover.look((30, 30, height_m), frames=25)
        assert all(math.dist(s.position_enu_m[:2], (30, 30)) > 3 for s in sites)
    hover.look((30, 30, 10), frames=25)
    assert hover.selector.ground.layers[Layer.PERSON].max() < 0.3


def test_a_sure_hazard_takes_the_site_away_even_from_low_down():
    hover = Hover(COLOUR_ONLY)
    site = hover.look((30, 30, 8))[0]
    low = (*site.position_enu_m[:2], 2.0)
    sites = hover.look(low, meanings=lambda e, n: (0.0, 0.0, 0.0), chosen=site)
    assert site.id not in [s.id for s in sites]


def test_a_beam_stays_when_the_ground_under_it_is_seen_and_goes_when_it_is_seen_through():
    hover = Hover(DEPTH_ONLY)
    ground = hover.selector.ground
    hover.look((30, 30, 14), terrain(block(30, 30, 0.4, 8.0)))
    hover.look((34, 30, 9), frames=15)
    assert ground.highest_m(np.array([30.0, 30.0]), 1.0) > 7.9
    hover.look((30, 30, 14))
    assert ground.highest_m(np.array([30.0, 30.0]), 1.0) < 0.1


def test_without_colour_anything_person_sized_is_given_room():
    sites = Hover(DEPTH_ONLY).look((30, 30, 14), YARD, crowd=[Person(east_m=27, north_m=30)])
    assert sites
    assert all(math.dist(site.position_enu_m[:2], (27, 30)) > 2.3 for site in sites)


def test_the_way_to_a_site_clears_what_stands_between():
    wall = terrain(lambda e, n: 9.0 * (abs(e - 34) < 0.5))
    sites = Hover().look((33, 30, 18), wall, lambda e, n: (e > 38, 1.0, 0.0))
    assert sites
    assert all(site.transit_up_m > 12.5 for site in sites)


def test_by_colour_alone_only_a_way_over_open_ground_is_flown_low():
    def transit_up_m(meanings):
        hover = Hover(COLOUR_ONLY)
        hover.look((30, 30, 30), meanings=meanings)
        sites = hover.look((30, 30, 10), meanings=meanings)
        return next(
            site.transit_up_m
            for site in sites
            if 3 < math.dist(site.position_enu_m[:2], (30, 30)) < 9
        )

    assert transit_up_m(lawn) == pytest.approx(6, abs=0.5)
    assert transit_up_m(lambda e, n: (np.hypot(e - 30, n - 30) > 2, 1.0, 0.0)) == pytest.approx(30)


def test_the_map_moves_with_an_estimator_reset():
    hover, jump = Hover(), Origin(1, np.array([8.0, -9.0, 0.5]))
    first = hover.look((30, 30, 14), YARD)[0]
    (site,) = (
        s for s in hover.look((30, 30, 14), YARD, chosen=first, frames=20) if s.id == first.id
    )
    (moved,) = (
        s for s in hover.look((30, 30, 14), YARD, chosen=site, origin=jump) if s.id == site.id
    )
    assert moved.position_enu_m == pytest.approx(site.position_enu_m + jump.shift_enu_m, abs=0.05)


def test_the_map_follows_the_vehicle_and_keeps_what_is_near():
    hover = Hover(COLOUR_ONLY)
    hover.look((-500, 30, 10), meanings=lambda e, n: (np.hypot(e + 500, n - 30) < 2, 1.0, 0.0))
    (site,) = hover.look((-475, 40, 10), meanings=lambda e, n: (0.0, 0.0, 0.0))
    assert site.position_enu_m[:2] == pytest.approx([-500, 30], abs=0.5)


def test_the_search_is_bounded():
    hover = Hover(Config(depth={"enabled": False}, flight={"search_radius_m": 15}))
    position, visited = (30.0, 30.0, 14.0), []
    for _ in range(10):
        hover.look(position, meanings=lambda e, n: (0.0, 0.0, 0.0), frames=1)
        hover.selector.add(
            SemanticEvidence(
                view(position, stamp_s=hover.stamp_s + 0.05),
                np.zeros((3, 240, 320), np.float32),
                0.04,
            )
        )
        lookouts = hover.selector.select(Context(True)).sites
        if not lookouts:
            break
        position = (*lookouts[0].position_enu_m[:2], 14.0)
        visited.append(math.dist(position[:2], (30, 30)))
    assert 1 <= len(visited) <= 5
    assert max(visited) <= 15


def test_a_faint_sign_of_someone_is_looked_at_closer_and_then_believed():
    def faint(east, north):
        return (
            np.hypot(east - 30, north - 30) < 2.5,
            1.0,
            0.3 * (np.hypot(east - 31, north - 30) < 0.5),
        )

    hover = Hover(COLOUR_ONLY)
    assert {s.standing for s in hover.look((30, 30, 30), meanings=faint)} == {Standing.CANDIDATE}
    assert not hover.look((30, 30, 7), meanings=faint, frames=10)


def test_without_its_depth_camera_it_goes_on_and_still_keeps_off_what_that_saw():
    hover, shed = Hover(), terrain(block(33, 30, 2, 1.0))
    hover.look((30, 30, 12), shed)
    sites = hover.look((30, 30, 12), shed, frames=15, lost="depth")
    assert (hover.listed.lost_camera, hover.listed.stamp_s) == ("depth", hover.stamp_s)
    assert sites
    assert all(np.abs(site.position_enu_m[:2] - (33, 30)).max() > 3 for site in sites)


def test_without_its_colour_camera_it_offers_only_what_that_had_cleared():
    hover = Hover()
    hover.look((30, 30, 8), meanings=lambda e, n: (np.hypot(e - 30, n - 30) < 2, 1.0, 0.0))
    (site,) = hover.look((30, 30, 14), frames=15, lost="colour")
    person = Person(east_m=site.position_enu_m[0] + 1.5, north_m=site.position_enu_m[1])
    hover.look((30, 30, 14), frames=1, lost="colour", chosen=site, crowd=[person])
    assert (hover.listed.sites, hover.listed.lost_camera) == ((), "colour")


def test_a_forced_landing_takes_bad_ground_but_never_near_a_person():
    def crowded_pond(east, north):
        return 0.0, 0.0, (east < 33) & (east % 2 < 0.5) & (north % 2 < 0.5)

    hover = Hover()
    assert not hover.look((30, 30, 12), meanings=crowded_pond)
    sites = hover.look((30, 30, 12), meanings=crowded_pond, forced=True)
    assert sites
    assert all(site.position_enu_m[0] > 35.5 for site in sites)


def test_a_forced_landing_by_depth_is_not_on_someone_lying_down():
    def slope(east, north):
        return 0.3 * ((abs(east - 30) < 0.3) & (abs(north - 30) < 0.9)) + 0.25 * np.maximum(
            abs(east - 30) - 2, 0
        )

    sites = Hover(DEPTH_ONLY).look((30, 30, 8), terrain(slope), forced=True)
    assert sites
    assert all(math.dist(site.position_enu_m[:2], (30, 30)) > 1.3 for site in sites)


def test_a_forced_landing_does_not_straddle_the_edge_of_a_hedge():
    def hedges(east, north):
        return 0.7 * (east % 2 < 0.75) * (east < 33)

    def pond_beyond(east, north):
        return 1.0 * (east < 33), 0.0, 0.0

    sites = Hover().look((30, 30, 10), terrain(hedges), meanings=pond_beyond, forced=True)
    assert sites
    assert all(site.position_enu_m[0] > 33 for site in sites)


def test_a_forced_landing_by_colour_is_not_in_an_alley_that_parallax_shows():
    hover, grid = Hover(COLOUR_ONLY), Grid(np.array([30.0, 30.0, 0.0]), 0.25, 160)
    height_m = np.full((160, 160), 6.0, np.float32)
    height_m[:, 74:86] = 0.0
    houses = Parallax(grid, height_m, np.full_like(height_m, 0.3))
    hover.look((30, 30, 12), meanings=paving)
    for _ in range(5):
        hover.selector.add(RoughnessEvidence(view((30, 30, 20)), houses, None))
    sites = hover.look((30, 30, 12), meanings=paving, forced=True)
    assert sites
    assert all(abs(site.position_enu_m[0] - 30) > 3 for site in sites)
