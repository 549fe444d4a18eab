import math

import numpy as np
import pytest
from builders import ROOT, block, depth_frame, terrain, view
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage.segmentation import quickshift as reference_quickshift

from slz_landing.core.camera import Pinhole
from slz_landing.core.config import DepthConfig, VehicleConfig
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.perception.depth.paper import box_features
from slz_landing.perception.depth.planes import fit_planes
from slz_landing.perception.depth.quickshift import quickshift
from slz_landing.perception.depth.stage import DepthAnalyser
from slz_landing.perception.depth.still import ACCEPTED, LIDAR, SAFE_LIMITS, Still
from slz_landing.sim.noise import smooth_noise

analyse = DepthAnalyser(DepthConfig(), VehicleConfig())
FLAT = terrain(lambda e, n: 0.0)


@pytest.mark.parametrize(("kernel_px", "max_distance_px"), [(1.0, 3.0), (3.0, 6.0)])
def test_quickshift_agrees_with_scikit_image(kernel_px, max_distance_px):
    values = 4 * smooth_noise(np.random.default_rng(0), (60, 80), 7)
    ours = quickshift(values, kernel_px, max_distance_px)
    theirs = reference_quickshift(
        values[..., None].astype(float),
        kernel_size=kernel_px,
        max_dist=max_distance_px,
        convert2lab=False,
    )
    for axis in (0, 1):
        assert ((np.diff(ours, axis=axis) == 0) == (np.diff(theirs, axis=axis) == 0)).mean() > 0.995


@given(st.floats(-1, 1), st.floats(-1, 1))
def test_a_plane_is_recovered_around_holes(east_gradient, north_gradient):
    east, north = np.meshgrid(np.arange(6.0), np.arange(5.0))
    points = np.dstack([east, north, east_gradient * east + north_gradient * north - 20])
    points[2, 3] = np.nan
    planes = fit_planes(points, np.zeros((5, 6), np.int32))
    assert -planes.normal[0, :2] / planes.normal[0, 2] == pytest.approx(
        [east_gradient, north_gradient], abs=1e-6
    )
    assert (planes.count[0], planes.rms_m[0]) == pytest.approx((29, 0), abs=1e-5)


@settings(max_examples=15)
@given(st.floats(-0.3, 0.3), st.floats(-0.3, 0.3), st.floats(2, 12))
def test_level_ground_is_landable_however_the_camera_tilts(roll, pitch, height_m):
    evidence = analyse(depth_frame(FLAT, view((30, 30, height_m), rpy=(roll, pitch, 1.0))))
    seen = np.isfinite(evidence.points_enu_m[..., 2])
    assert evidence.landable[seen].mean() > 0.95
    assert np.abs(evidence.points_enu_m[seen][:, 2]).max() < 0.03


@pytest.mark.parametrize(("slope_deg", "low", "high"), [(5, 0.95, 1.0), (30, 0.0, 0.15)])
def test_slope_is_judged_in_degrees(slope_deg, low, high):
    hill = terrain(lambda e, n: (e - 30) * math.tan(math.radians(slope_deg)))
    assert low <= analyse(depth_frame(hill, view((30, 30, 12)))).landable.mean() <= high


def test_the_wall_of_a_box_is_not_landable():
    evidence = analyse(depth_frame(terrain(block(34, 30, 1, 1.0)), view((30, 30, 8))))
    on_wall = (evidence.points_enu_m[..., 2] > 0.2) & (evidence.points_enu_m[..., 2] < 0.8)
    assert on_wall.any()
    assert not evidence.landable[on_wall].any()


def test_a_pole_one_pixel_wide_survives():
    depth_m = np.full((480, 640), 10.0, np.float32)
    depth_m[241, 322] = 8.0
    evidence = analyse(Frame(view((0, 0, 10), camera=Pinhole.from_hfov(640, 480, 90)), depth_m))
    assert evidence.points_enu_m[60, 80, 2] == pytest.approx(2.0)
    assert not evidence.landable[60, 80]


@pytest.mark.parametrize("value", [0.0, math.nan, math.inf, -1.0, 25.0])
def test_no_return_is_never_landable(value):
    evidence = analyse(Frame(view((0, 0, 10)), np.full((240, 320), value, np.float32)))
    assert not evidence.landable.any()
    assert np.isnan(evidence.points_enu_m).all()


def accepted(scene, seen_from):
    """What `slz depth` accepts, and the true place of each pixel."""
    frame = depth_frame(scene, seen_from)
    still = Still.of(frame, DepthAnalyser(LIDAR, SAFE_LIMITS))
    return still.per_pixel(still.score, frame.pixels) > ACCEPTED, seen_from.points(frame.pixels)


@pytest.mark.parametrize(
    ("half_m", "roof_m", "height_m"), [(12, 6.0, 30), (4, 3.0, 50), (1.2, 1.5, 12)]
)
def test_flat_roofs_and_car_tops_are_refused_and_the_ground_beside_them_is_not(
    half_m, roof_m, height_m
):
    landable, points = accepted(
        terrain(block(60, 60, half_m, roof_m), 120.0), view((60, 60, height_m))
    )
    assert not landable[points[..., 2] > 0.9 * roof_m].any()
    assert landable[points[..., 2] < 0.05].mean() > 0.85


def test_terraces_are_accessible_on_every_level():
    landable, points = accepted(terrain(lambda e, n: 0.6 * (e // 8)), view((30, 30, 22)))
    for level in (2, 3, 4):
        assert landable[np.abs(points[..., 2] - 0.6 * level) < 0.05].mean() > 0.6


@pytest.mark.parametrize(("slope_deg", "low", "high"), [(8, 0.9, 1.0), (12, 0.0, 0.01)])
def test_a_still_is_held_to_ten_degrees(slope_deg, low, high):
    hill = terrain(lambda e, n: (e - 30) * math.tan(math.radians(slope_deg)))
    assert low <= accepted(hill, view((30, 30, 15)))[0].mean() <= high


def test_the_papers_features_are_taken_at_the_superpixels_own_box():
    superpixels = np.zeros((9, 9), int)
    superpixels[4, 3:6] = superpixels[3:6, 4] = 1
    features, inside = box_features(np.where(superpixels, 20.0, 26.0), superpixels)
    assert features[1].tolist() == [6, 0, 6, 0, 20, 0, 6, 0, 6]
    assert inside.tolist() == [False, True]


def test_a_pickled_or_newer_network_is_refused(tmp_path):
    with np.load(ROOT / "models/accessibility.npz") as shipped:
        arrays = dict(shipped)
    for change in ({"format_version": np.array(2)}, {"context.0.bias": np.array([{}])}):
        np.savez(tmp_path / "model.npz", **arrays | change)
        with pytest.raises(InputError, match="accessibility model"):
            DepthAnalyser(DepthConfig(model=str(tmp_path / "model.npz")), VehicleConfig())
