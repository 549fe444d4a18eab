"""What is shown to people, with no ROS graph."""

from dataclasses import replace

import numpy as np
import pytest
from builders import CAMERA, DEPTH_ONLY, block, depth_frame, pose, terrain, view

from slz_landing.core.config import Config
from slz_landing.core.evidence import Frame, Motion, SemanticEvidence
from slz_landing.core.frames import from_quaternion
from slz_landing.core.sites import Chosen, Context, Site, Standing
from slz_landing.core.vehicle import Origin
from slz_landing.landing.layers import Layer
from slz_landing.landing.selector import Selector
from slz_landing.nodes import messages
from slz_landing.nodes.markers import markers
from slz_landing.nodes.meter import Meter
from slz_landing.nodes.occupancy import occupancy_grid
from slz_landing.nodes.overlay import overlay
from slz_landing.nodes.shown import spots
from slz_landing.nodes.transforms import transforms
from slz_landing.perception.depth.stage import DepthAnalyser
from slz_landing.report.map_picture import MapCells

HEADER = messages.header(0.0)
SITE = Site(7, np.array([4.0, 2.0, 0.0]), Standing.CONFIRMED, 0.1, 3.0, 50.0, 5.0, 0.0)
LANDING = Context(True, Chosen(7, SITE.position_enu_m, np.zeros(2)))


def xyz(point):
    return np.array([point.x, point.y, point.z])


def test_a_meter_gives_rate_and_latency_and_falls_to_zero_in_silence():
    meter = Meter()
    for tick in range(100):
        meter.note(tick / 10, tick / 10 + (0.09 if tick == 90 else 0.03))
    assert meter.figures(10) == {
        "rate_hz": "10.0",
        "latency_ms": "30.0",
        "worst_latency_ms": "90.0",
    }
    assert meter.figures(11.5)["rate_hz"] == "0.0"
    assert [meter.is_silent(now_s) for now_s in (2, 10, 11.5)] == [True, False, True]


def test_the_overlay_tints_hazards_and_people_and_rings_a_site_where_it_lies():
    seen, meanings = view((0, 0, 10)), np.zeros((3, 60, 80), np.float32)
    meanings[0, :, 20:], meanings[2, 50:, 70:] = 1.0, 0.3
    evidence = SemanticEvidence(replace(seen, camera=CAMERA.resized(80, 60)), meanings, 0.1)
    frame = Frame(seen, np.full((240, 320, 3), 100, np.uint8))
    picture = overlay(frame, evidence, spots((SITE,), LANDING), 1.0, "DESCEND")
    assert picture[300, 50].tolist() == [162, 76, 76]
    assert picture[450, 620].tolist() == [162, 60, 162]
    # From 10 m up a metre is 32 pixels, and north is at the top.
    assert picture[240 - 64, 320 + 128].tolist() == [100, 100, 100]
    assert picture[240 - 64, 320 + 160].tolist() == [60, 255, 120]
    assert (frame.pixels == 100).all()


def test_markers_replace_the_last_and_a_dropped_or_forced_site_is_not_green():
    def rings(sites, context=LANDING):
        first, *rest = markers(HEADER, Config(), spots(sites, context), None, None, "").markers
        assert first.action == first.DELETEALL
        assert len({(m.ns, m.id) for m in [first, *rest]}) == len(rest) + 1
        assert all(marker.lifetime.sec for marker in rest)
        return [marker for marker in rest if marker.ns == "sites"]

    (listed,), (dropped,) = rings((SITE,)), rings(())
    radii_m = [np.linalg.norm(xyz(point) - SITE.position_enu_m) for point in listed.points]
    assert radii_m == pytest.approx([1.1] * len(radii_m))
    assert listed.color.r < listed.color.g
    assert dropped.color.r == dropped.color.g
    (forced,) = rings((SITE,), replace(LANDING, forced=True))
    assert forced.color.r > forced.color.g


def test_frames_put_the_camera_where_it_is_and_leave_base_link_to_others_by_default():
    config = Config(colour={"position_flu_m": (0.2, 0, -0.1)}, frames={"world": "px4"})
    north = pose(position=(3, 4, 10), rpy=(0, 0, np.pi / 2), origin=Origin(1, np.array([5, 0, 1])))
    seen = replace(view((3, 4, 10)), origin=north.origin)
    motion = Motion(seen, np.array([0.5, -2]), 0.1, 0, True, np.zeros(3), 0.1)
    links = {t.child_frame_id: t for t in transforms(config, north, motion).transforms}
    assert all(child.startswith("slz_") for child in links)

    def in_world(frame, point_m):
        while frame != "px4":
            link, frame = links[frame].transform, links[frame].header.frame_id
            turn = from_quaternion([link.rotation.w, *xyz(link.rotation)])
            point_m = turn @ point_m + xyz(link.translation)
        return point_m

    # Right in the image is east, down in it is south, and ahead is the ground.
    assert in_world("slz_colour_optical", [1, 2, 5]) == pytest.approx([4, 2.2, 4.9], abs=1e-4)
    odometry = messages.odometry(motion)
    place_m = in_world(odometry.header.frame_id, xyz(odometry.pose.pose.position))
    assert place_m == pytest.approx([3, 4, 10])
    asked = transforms(Config(frames={"base_link": True}), north, None).transforms
    assert ("odom", "base_link") in [(t.header.frame_id, t.child_frame_id) for t in asked]


def test_the_map_shows_no_hazard_as_free_with_people_when_forced_or_after_scrolling():
    selector, scene = Selector(DEPTH_ONLY), terrain(block(30, 30, 3, 5.0))
    analyse = DepthAnalyser(DEPTH_ONLY.depth, DEPTH_ONLY.vehicle)

    def look(east_m, stamp_s, context):
        selector.add(analyse(depth_frame(scene, view((east_m, 30, 14), stamp_s=stamp_s))))
        return selector.select(context)

    def shown(place_m):
        grid = occupancy_grid(selector, HEADER)
        column, row = (place_m - xyz(grid.info.origin.position))[:2] // grid.info.resolution
        return grid.data[int(row * grid.info.width + column)]

    roof_m, rest = np.array([30.0, 30.0, 0.0]), Context()
    site = look(36, 0.0, rest).sites[0]
    place_m = site.position_enu_m
    assert (shown(place_m), shown(roof_m), shown(roof_m + 40)) == (0, 100, -1)
    look(36, 0.1, Context(landing=True, forced=True))
    assert shown(place_m) == 50
    assert not MapCells.of(selector).good.any()
    look(36, 0.2, rest)
    column, row = selector.ground.cell(place_m)
    selector.ground.layers[Layer.PERSON, row, column] = 0.9
    assert shown(place_m) == 100
    selector.ground.layers[Layer.PERSON] = 0.0
    landing = Context(True, Chosen(site.id, place_m, np.zeros(2)))
    look(26, 0.3, landing)
    assert (shown(place_m), shown(roof_m)) == (0, 100)
