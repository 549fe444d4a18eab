"""slz bench: each stage on frames from one simulated descent, beside a stock way to do its work."""

import importlib.util
import statistics
import tempfile
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from slz_landing.cli.output import emit, progress_bar
from slz_landing.core.camera import Lens, Pinhole
from slz_landing.core.config import Config, RoughnessConfig, SegmentationConfig
from slz_landing.core.evidence import Frame
from slz_landing.landing.commander import TICK_S
from slz_landing.perception.pacing import enough_m_per_px
from slz_landing.perception.roughness.stage import RoughnessEstimator
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.pipeline import CAMERA_OF, Pipeline, warm_up
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.scene import Scene
from slz_landing.sim.survey import Survey
from slz_landing.sim.world import FRAME_STEPS, STEP_S, Trial, World

_FRAMES = 60
_START_ENH_M = np.array([36.0, 36.0, 19.0])
# Slight enough not to spoil the flight; undoing it costs what any distortion does.
_DISTORTION = (1e-3, 0.0, 0.0, 0.0, 0.0)
_BASELINE_EVERY = 20


class _Clock:
    """Sums each name's time within a frame."""

    def __init__(self) -> None:
        self.frames: list[dict[str, float]] = []

    def timed(self, name: str, work: Callable[..., Any], *arguments: Any) -> Any:
        start_s = time.perf_counter()
        result = work(*arguments)
        self.frames[-1][name] += 1e3 * (time.perf_counter() - start_s)
        return result

    def mean_ms(self, *names: str) -> float | None:
        """Not the median, which would hide a stage that works only now and then."""
        sums = [
            sum(frame[name] for name in names)
            for frame in self.frames
            if all(n in frame for n in names)
        ]
        return round(statistics.mean(sums), 2) if sums else None


def run(arguments: Namespace) -> None:
    cv2.setNumThreads(1)
    config, camera = (
        Config(),
        Pinhole.from_hfov(arguments.width, arguments.height or arguments.width * 3 // 4, 90.0),
    )
    world = World(
        Trial(generate_scene(arguments.seed), config, _START_ENH_M, arguments.seed, camera=camera)
    )
    stack, clock, lens = Pipeline(config), _Clock(), Lens(camera, _DISTORTION)
    warm_up(config, stack.stages)
    baselines, textons = _baselines(lens), _taught(world.trial.scene)
    with progress_bar(_FRAMES, "frame") as bar:
        for index in range(_FRAMES):
            clock.frames.append(defaultdict(float))
            frames = _fly_one_frame(world, stack, lens, clock)
            if colour := frames.get("colour"):
                clock.timed("textons", textons.predict, colour.view, colour.pixels)
            if index % _BASELINE_EVERY == 1:
                for name, work in dict(baselines.values()).items():
                    work(frames)
                    clock.timed(name, work, frames)
            bar.update()
    stages = ("ingest", *stack.stages, "map", "selector", "commander")
    emit(
        arguments,
        None,
        f"{camera.width}x{camera.height} colour and depth, one thread, mean ms a frame",
    )
    for stage in (*stages, "loop", "textons"):
        ms = clock.mean_ms(*(stages if stage == "loop" else (stage,)))
        baseline = baselines[stage][0] if stage in baselines else None
        baseline_ms = clock.mean_ms(baseline) if baseline else None
        beside = (
            f"{baseline_ms:9.2f}  {baseline} ({baseline_ms / ms:.1f}x)"
            if ms and baseline_ms
            else ""
        )
        record = {"stage": stage, "ms": ms, "baseline": baseline, "baseline_ms": baseline_ms}
        emit(arguments, record, f"{stage:13}{ms:8.2f}{beside}")


def _taught(scene: Scene) -> RoughnessEstimator:
    """For timing a prediction, which the short descent may not learn enough to make."""
    estimator, survey = RoughnessEstimator(RoughnessConfig()), Survey(scene)
    for station_m in survey.stations_m:
        for frame in survey.passing(station_m):
            estimator(frame)
        if estimator.model.is_trained:
            break
    return estimator


def _fly_one_frame(world: World, stack: Pipeline, lens: Lens, clock: _Clock) -> dict[str, Frame]:
    frames = {}
    for step in range(FRAME_STEPS):
        readings = world.step()
        clock.timed("commander", readings.feed, stack.telemetry, world.now_s)
        for camera, stamp_s, pixels in readings.pictures:
            ingest, context = stack.ingests[camera], stack.commander.context
            frames[camera] = clock.timed("ingest", ingest.frame, stamp_s, pixels, lens, context)
            for name in (name for name in stack.stages if CAMERA_OF[name] == camera):
                if evidence := clock.timed(name, stack.stages[name], frames[camera]):
                    clock.timed("map", stack.receive, evidence)
        if step % round(TICK_S / STEP_S):
            stack.trigger(world.now_s)
            clock.timed("selector", stack.select)
            for kind, message in clock.timed("commander", stack.command, world.now_s):
                world.autopilot.receive(kind, message, world.now_s)
    return frames


def _baselines(lens: Lens) -> dict[str, tuple[str, Callable[[dict[str, Frame]], object]]]:
    """For each stage that has a stock equivalent, and whose library is installed."""
    calibration = (lens.camera.matrix, np.array(lens.distortion))
    found: dict[str, tuple[str, Callable[[dict[str, Frame]], object]]] = {
        "ingest": (
            "cv2.undistort",
            lambda frames: [cv2.undistort(f.pixels, *calibration) for f in frames.values()],
        )
    }
    found["motion"] = ("one full-frame Farnebäck call", _stock_flow)
    found["roughness"] = found["textons"] = found["motion"]
    if importlib.util.find_spec("torch"):
        found["segmentation"] = ("LR-ASPP MobileNetV3, on the same runtime", _peer_network())
    if importlib.util.find_spec("skimage"):
        from skimage.segmentation import quickshift

        found["depth"] = (
            "scikit-image's QuickShift alone, as the paper sets it",
            lambda frames: quickshift(
                frames["depth"].pixels[..., None].astype(float),
                kernel_size=3,
                max_dist=6,
                convert2lab=False,
            ),
        )
    return found


def _stock_flow(frames: dict[str, Frame]) -> object:
    """With the settings of OpenCV's own example."""
    grey = cv2.cvtColor(frames["colour"].pixels, cv2.COLOR_RGB2GRAY)
    return cv2.calcOpticalFlowFarneback(grey, np.roll(grey, 3, 1), None, 0.5, 3, 15, 3, 5, 1.2, 0)


def _peer_network() -> Callable[[dict[str, Frame]], object]:
    """Untrained, which makes no difference to its speed."""
    from slz_landing.training.checkpoints import Checkpoint
    from slz_landing.training.export import export
    from slz_landing.training.recipe import Recipe

    recipe = Recipe(network="lraspp")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lraspp.onnx")
        export(Checkpoint.of_weights(recipe, recipe.build()), path)
        segmenter = Segmenter(
            SegmentationConfig(model=str(path)), enough_m_per_px=partial(enough_m_per_px, Config())
        )
    return lambda frames: segmenter(frames["colour"])
