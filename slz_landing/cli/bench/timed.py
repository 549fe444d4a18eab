"""Our own stack, under a stopwatch."""

import time
import timeit
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from slz_landing.core.camera import Lens
from slz_landing.core.config import Config, RoughnessConfig
from slz_landing.core.evidence import Evidence, Frame
from slz_landing.perception.pacing import Pacer
from slz_landing.perception.roughness.stage import RoughnessEstimator
from slz_landing.pipeline import Picture, Pipeline, warm_up
from slz_landing.sim import lockstep
from slz_landing.sim.flight import Flight
from slz_landing.sim.scene import Scene
from slz_landing.sim.survey import Survey
from slz_landing.sim.world import Trial

_SAMPLED_ABOVE_M = 10.0


class TimedPipeline(Pipeline):
    """It skips no frame. A stage's time is its thread's, and a frame's is by the wall clock."""

    def __init__(self, config: Config, lens: Lens) -> None:
        super().__init__(config)
        warm_up(config, self.stages)
        self.frame_ms: list[float] = []
        """All that the stack did from each frame's arrival to the next one's."""
        self.sample: dict[str, Frame] = {}
        """Each camera's frame from midway down."""
        self._lens, self._spent_ms = lens, defaultdict[str, float](float)
        self.pacers = {name: Pacer(config, every_frame=True) for name in config.cameras}
        self.untimed_stages = self.stages
        self.stages = {name: self._timed(name, stage) for name, stage in self.stages.items()}
        for ingest in self.ingests.values():
            self._time_method(ingest, "frame", "ingest")
        self._time_method(self.selector, "add", "map")
        self._time_method(self, "select", "selector", adds_to_frame=True)
        self._time_method(self, "command", "commander", adds_to_frame=True)
        for name in ("receive", "receive_range"):
            self._time_method(self.telemetry, name, "commander", adds_to_frame=True)

    @property
    def stage_ms(self) -> dict[str, float]:
        """Means, since a median would hide a stage that works only now and then."""
        names = ("ingest", *self.stages, "map", "selector", "commander")
        return {name: self._spent_ms[name] / len(self.frame_ms) for name in names}

    def receive_pictures(self, pictures: Sequence[Picture]) -> None:
        began_s = time.perf_counter()
        super().receive_pictures([picture._replace(lens=self._lens) for picture in pictures])
        self.frame_ms.append(1e3 * (time.perf_counter() - began_s))

    def on_evidence(self, frame: Frame, evidence: Evidence) -> None:
        camera = "colour" if frame.pixels.ndim == 3 else "depth"
        if frame.view.height_m > _SAMPLED_ABOVE_M or camera not in self.sample:
            self.sample[camera] = frame

    def _time_method(self, owner: object, method: str, name: str, **options: bool) -> None:
        setattr(owner, method, self._timed(name, getattr(owner, method), **options))

    def _timed(
        self, name: str, work: Callable[..., Any], adds_to_frame: bool = False
    ) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            began_s, thread_s = time.perf_counter(), time.thread_time()
            result = work(*arguments)
            self._spent_ms[name] += 1e3 * (time.thread_time() - thread_s)
            if adds_to_frame and self.frame_ms:
                self.frame_ms[-1] += 1e3 * (time.perf_counter() - began_s)
            return result

        return timed


def best_ms(work: Callable[[], object], tries: int = 3) -> float:
    return 1e3 * min(timeit.repeat(work, number=1, repeat=tries))


def textons_ms(scene: Scene, frame: Frame) -> float:
    """One prediction, which a short landing may not learn enough to make."""
    estimator, survey = RoughnessEstimator(RoughnessConfig()), Survey(scene)
    for station_m in survey.stations_m:
        for passing in survey.passing(station_m):
            estimator(passing)
        if estimator.model.is_trained:
            break
    return best_ms(partial(estimator.predict, frame.view, frame.pixels))


def lockstep_ms_per_s(trial: Trial, progress: Callable[[Flight], object]) -> float:
    """A whole landing as `slz sim` flies it: paced and rendered, but with its model loaded."""
    began_s = time.perf_counter()
    flight = lockstep.fly(trial, progress)
    return 1e3 * (time.perf_counter() - began_s) / flight.world.now_s
