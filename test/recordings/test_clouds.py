from types import SimpleNamespace

import numpy as np
import pytest
from builders import DEPTH_ONLY

from slz_landing.core.camera import View
from slz_landing.core.config import DepthConfig
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.core.sites import Context
from slz_landing.landing.selector import Selector
from slz_landing.perception.depth.stage import DepthAnalyser
from slz_landing.recordings.clouds import decode_cloud


def cloud(points, **changes):
    """With an intensity and padding, as drivers send them."""
    rows = np.zeros((len(points), 5), "<f4")
    rows[:, 1:4] = points
    fields = [SimpleNamespace(name=name, offset=4 * i, datatype=7) for i, name in enumerate("ixyz")]
    sizes = {"height": 1, "width": len(points), "point_step": 20, "row_step": 20 * len(points)}
    return SimpleNamespace(
        **sizes | {"fields": fields, "is_bigendian": False, "data": rows.tobytes()} | changes
    )


@pytest.mark.parametrize(("axis", "point"), [("z", (2, -3, 8)), ("x", (8, -2, 3))])
def test_one_return_from_a_wire_survives_in_its_place(axis, point):
    behind = np.array(point) * 1.5
    points = [behind, point, behind, -behind, (np.nan,) * 3, (0, 0, 0)]
    depth_m, lens = decode_cloud(cloud(points), DepthConfig(cloud_axis=axis))
    assert View.level(lens.camera, 10.0).points(depth_m)[depth_m > 0] == pytest.approx(
        np.array([[2, 3, 2]]), abs=0.25
    )


def test_a_lidar_with_a_round_view_finds_sites_beside_a_wall():
    sensor, rng = DepthConfig(cloud_axis="z"), np.random.default_rng(0)
    selector = Selector(DEPTH_ONLY.model_copy(update={"depth": sensor}))
    for _ in range(4):
        rays = np.column_stack([rng.uniform(-0.7, 0.7, (30_000, 2)), np.ones(30_000)])
        rays = rays[np.hypot(rays[:, 0], rays[:, 1]) < 0.7]
        depth_m, lens = decode_cloud(
            cloud(rays * np.clip(5 / np.maximum(rays[:, :1], 1e-3), 10, 14)), sensor
        )
        selector.add(
            DepthAnalyser(sensor, DEPTH_ONLY.vehicle)(Frame(View.level(lens.camera, 14.0), depth_m))
        )
    sites = selector.select(Context()).sites
    assert sites
    assert all(site.position_enu_m[0] < 3 and abs(site.position_enu_m[2]) < 0.05 for site in sites)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"fields": []}, "x, y and z"), ({"width": 9}, "shorter"), ({"height": 10**7}, "more than")],
)
def test_a_malformed_cloud_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        decode_cloud(cloud([(0, 0, 5)], **change), DepthConfig(cloud_axis="z"))
