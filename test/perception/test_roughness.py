import numpy as np
import pytest
from builders import block, blotches, painted, view

from slz_landing.core.config import RoughnessConfig
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.perception.plan_view import Shot
from slz_landing.perception.roughness.model import MAX_TILES, RoughnessModel
from slz_landing.perception.roughness.parallax import measure_parallax
from slz_landing.perception.roughness.stage import RoughnessEstimator
from slz_landing.sim.render import Renderer

LAWN, SHRUBS = blotches(0, colour=(120, 160, 80), contrast=12), blotches(1, colour=(50, 80, 50))


def frame(renderer, position, stamp_s=0.0, rpy=(0, 0, 0)):
    below_m = renderer.scene.surface_m(np.array([position[:2]], float))[0]
    seen_from = view(position, position[2] - below_m, stamp_s, rpy)
    return Frame(seen_from, renderer.render(seen_from).rgb)


def parallax_of(height_of, first, second, rpy=(0, 0, 0)):
    renderer = Renderer(painted(height_of, LAWN))
    frames = frame(renderer, first), frame(renderer, second, rpy=rpy)
    return measure_parallax(*(Shot.of(f.view, f.pixels) for f in frames))


def near(raster, grid, place):
    column, row = np.rint(grid.cell(np.array(place, float))).astype(int)
    return raster[row - 2 : row + 3, column - 2 : column + 3]


@pytest.mark.parametrize("first", [(29, 30, 12), (30, 31, 12.8)])
@pytest.mark.parametrize("height_m", [0.6, 3.0])
def test_parallax_measures_a_block_in_metres_whatever_the_camera_turns(first, height_m):
    found = parallax_of(block(30, 30, 1.5, height_m), first, (30, 30, 12), (0.06, -0.05, 0.7))
    on_it, beside = (
        np.nanmedian(near(found.height_m, found.grid, p)) for p in ((30, 30), (34, 30))
    )
    assert (on_it, beside) == pytest.approx((height_m, 0), abs=0.25)


def test_the_ground_is_the_lower_plane_even_if_a_roof_fills_most_of_the_view():
    found = parallax_of(block(22, 30, 10, 4.0), (30, 29, 14), (30, 30, 14))
    assert np.nanmedian(near(found.height_m, found.grid, (28, 30))) == pytest.approx(4, abs=0.5)


def test_a_hover_has_no_parallax_and_a_descent_has_none_straight_below():
    hover, descent = (
        parallax_of(block(30, 30, 1, 2.0), (30, 30, up), (30, 30, 12)) for up in (12, 14)
    )
    assert hover is None
    assert np.isinf(near(descent.sigma_m, descent.grid, (30, 30))).all()
    assert np.isfinite(near(descent.sigma_m, descent.grid, (36, 30))).all()


def test_a_baseline_that_is_only_drift_or_shows_nothing_gives_no_parallax():
    still = frame(Renderer(painted(lambda e, n: 0.0, LAWN)), (30, 30, 6))
    noise = np.random.default_rng(0).normal(128, 2.5, (2, *still.pixels.shape)).astype(np.uint8)
    for first, second in ((still.pixels,) * 2, noise):
        shots = Shot.of(still.view, first), Shot.of(view((30.5, 30, 6)), second)
        assert measure_parallax(*shots) is None


@pytest.fixture(scope="module")
def heath():
    """Lawn in the west, and shrubs in the east."""
    ortho = np.hstack([LAWN[:, :600], SHRUBS[:, 600:]])
    return Renderer(painted(lambda e, n: (e > 30) * (1 + np.sin(1.5 * e) * np.sin(1.5 * n)), ortho))


@pytest.fixture(scope="module")
def taught(heath, tmp_path_factory):
    path = tmp_path_factory.mktemp("learned") / "textons.npz"
    estimator = RoughnessEstimator(RoughnessConfig(model=str(path)))
    for step in range(26):
        estimator(frame(heath, (30, 10 + 1.6 * step, 16), step * 0.6))
    estimator.save()
    return estimator, path


def predicted(estimator, renderer, east):
    hover = frame(renderer, (east, 31, 14))
    return estimator.predict(hover.view, hover.pixels)


def test_an_untrained_model_gives_no_evidence(heath):
    estimator = RoughnessEstimator(RoughnessConfig())
    assert [estimator(frame(heath, (30, 30, 14), second)) for second in range(3)] == [None] * 3


def test_what_it_learns_in_flight_tells_shrubs_from_lawn_in_one_frame(taught, heath):
    lawn, shrubs = (predicted(taught[0], heath, east) for east in (12, 48))
    assert np.median(lawn.relief_m) < 0.4 < 1.0 < np.median(shrubs.relief_m) < 3.0
    assert all(part.familiar[4:-4, 4:-4].mean() > 0.9 for part in (lawn, shrubs))


@pytest.mark.parametrize("colour", [(190, 70, 50), (40, 80, 170), (200, 200, 200)])
def test_a_texture_that_it_has_never_seen_is_unfamiliar(taught, colour):
    foreign = Renderer(painted(lambda e, n: 0.0, blotches(2, colour=colour, contrast=15)))
    assert not predicted(taught[0], foreign, 30).familiar.any()


def test_what_it_learned_is_there_in_the_next_flight(taught, heath):
    estimator, path = taught
    estimator.model.refit()
    later = RoughnessEstimator(RoughnessConfig(model=str(path)))
    assert predicted(later, heath, 30).relief_m == pytest.approx(
        predicted(estimator, heath, 30).relief_m
    )


def test_its_memory_is_bounded(tmp_path):
    model, tiles = RoughnessModel(), LAWN.reshape(-1, 30, 30, 3)
    for _ in range(2):
        model.learn(tiles, np.zeros(len(tiles)))
    model.save(tmp_path / "full.npz")
    assert len(np.load(tmp_path / "full.npz")["tiles"]) == MAX_TILES < 2 * len(tiles)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2}, "format version"),
        ({"tiles": np.zeros((3, 5))}, "not those of"),
        ({"tiles": np.array([print], object)}, "not a readable"),
    ],
)
def test_a_foreign_file_is_refused(taught, tmp_path, change, cause):
    np.savez(tmp_path / "odd.npz", **{**np.load(taught[1]), **change})
    with pytest.raises(InputError, match=cause):
        RoughnessModel.load(tmp_path / "odd.npz")


def test_a_model_path_that_cannot_be_written_stops_the_start(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        RoughnessEstimator(RoughnessConfig(model=str(tmp_path / "file/textons.npz")))
