"""slz roughness"""

from argparse import Namespace

from slz_landing.cli.output import emit, progress_bar
from slz_landing.cli.places import parse_place
from slz_landing.core.config import RoughnessConfig
from slz_landing.core.errors import InputError
from slz_landing.core.overlap import one_ahead
from slz_landing.perception.roughness.model import RoughnessModel
from slz_landing.perception.roughness.stage import RoughnessEstimator
from slz_landing.sim.scene import load_scene
from slz_landing.sim.survey import Survey

_LEAST_STATIONS = 100


def run(arguments: Namespace) -> None:
    spots_m = [parse_place("--at", "E,N", text) for text in arguments.at]
    scene, estimator = load_scene(arguments.scene), RoughnessEstimator(RoughnessConfig())
    if scene.ortho is None:
        raise InputError(f"{arguments.scene}: has no ortho.jpg for a camera to see")
    survey = Survey(scene)
    if arguments.load:
        estimator.model = RoughnessModel.load(arguments.load)
    else:
        _learn(survey, estimator)
    if not estimator.model.is_trained:
        raise InputError(
            f"{arguments.load or arguments.scene}: gave too little parallax to learn from"
        )
    if arguments.save:
        estimator.model.save(arguments.save)
    for spot_m in spots_m:
        frame = survey.hover(spot_m)
        roughness = estimator.predict(frame.view, frame.pixels)
        assert roughness
        centre = (roughness.grid.side // 2,) * 2
        relief_m = round(float(roughness.relief_m[centre]), 3)
        familiar = bool(roughness.familiar[centre])
        emit(
            arguments,
            {"at": spot_m.tolist(), "roughness": relief_m, "familiar": familiar},
            "E {:g}, N {:g}: ".format(*spot_m)
            + f"{relief_m:.2f} m of relief"
            + ("" if familiar else ", but the texture is unfamiliar"),
        )


def _learn(survey: Survey, estimator: RoughnessEstimator) -> None:
    """A small scene is flown over again, until there has been enough to learn from."""
    stations_m = survey.stations_m * max(_LEAST_STATIONS // len(survey.stations_m), 1)
    with progress_bar(len(stations_m), "station") as bar:
        for frames in one_ahead(map(survey.passing, stations_m)):
            for frame in frames:
                estimator(frame)
            bar.update()
    estimator.model.refit()
