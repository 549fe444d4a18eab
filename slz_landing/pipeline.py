"""The stages wired together in one process, for lockstep runs and replay."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Lens, Pinhole, View
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Evidence, Frame, MotionEvidence
from slz_landing.core.sites import Context, SiteList
from slz_landing.landing.commander import Commander
from slz_landing.landing.selector import Selector
from slz_landing.perception.depth.stage import DepthAnalyser
from slz_landing.perception.ingest import Ingest
from slz_landing.perception.motion.stage import MotionEstimator
from slz_landing.perception.pacing import Pacer, enough_m_per_px
from slz_landing.perception.roughness.stage import RoughnessEstimator
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.px4.offboard import encode
from slz_landing.px4.protocol import Message
from slz_landing.px4.telemetry import Telemetry
from slz_landing.px4.vision import external_vision

Stage = Callable[[Frame], Evidence | None]
CAMERA_OF = {"depth": "depth", "motion": "colour", "segmentation": "colour", "roughness": "colour"}
_ASIDE = ThreadPoolExecutor(1)


class Picture(NamedTuple):
    camera: str
    stamp_s: float
    pixels: Array
    lens: Lens


def perception_stages(
    config: Config, may_build: Callable[[], bool] = lambda: True
) -> dict[str, Stage]:
    """Those that the configuration calls for, under their names in CAMERA_OF."""
    stages: dict[str, Stage] = {}
    if config.depth.enabled:
        stages["depth"] = DepthAnalyser(config.depth, config.vehicle)
    if config.colour.enabled:
        if config.motion.enabled:
            stages["motion"] = MotionEstimator()
        stages["segmentation"] = Segmenter(
            config.segmentation, may_build, partial(enough_m_per_px, config)
        )
        if config.roughness.parallax or config.roughness.textons:
            stages["roughness"] = RoughnessEstimator(config.roughness)
    return stages


def warm_up(config: Config, stages: dict[str, Stage]) -> None:
    """Run what must be compiled once on a blank floor, so that nothing is compiled in flight."""
    view, selector = View.level(Pinhole.from_hfov(128, 96, 90.0), 5.0), Selector(config)
    blanks: dict[str, Array] = {
        "depth": np.full((96, 128), 5.0, np.float32),
        "segmentation": np.zeros((96, 128, 3), np.uint8),
    }
    for name, blank in blanks.items():
        if name in stages and (evidence := stages[name](Frame(view, blank))):
            selector.add(evidence)
    selector.select(Context())


class Pipeline:
    def __init__(self, config: Config, commander: Commander | None = None) -> None:
        self.telemetry = Telemetry(config)
        self.commander = commander or Commander(config)
        self.refusals: dict[str, str] = {}
        """Why each camera's latest picture was of no use, if it was not."""
        self._config = config
        self._for_px4: list[Message] = []
        self.start_perception()

    def start_perception(self) -> None:
        """With nothing remembered, as its process has after a restart."""
        config, telemetry = self._config, self.telemetry
        self.selector, self.stages = Selector(config), perception_stages(config)
        self.pacers = {name: Pacer(config) for name in config.cameras}
        self.ingests = {
            name: Ingest(camera, telemetry.poses, telemetry.altimeter)
            for name, camera in config.cameras.items()
        }

    def wants_picture(self, stamp_s: float) -> bool:
        """Whether any camera's picture of that moment would be looked at."""
        return any(pacer.wants(stamp_s) for pacer in self.pacers.values())

    def receive_pictures(self, pictures: Sequence[Picture]) -> None:
        """At most one from each camera, depth first.

        The network runs beside the other stages. Evidence is fused in a fixed order, so the result
        is that of one thread.
        """
        frames = {p.camera: frame for p in pictures if (frame := self._ingested(p))}
        jobs: dict[str, Callable[[], Evidence | None]] = {
            name: partial(stage, frames[CAMERA_OF[name]])
            for name, stage in self.stages.items()
            if CAMERA_OF[name] in frames
        }
        if "segmentation" in jobs:
            jobs["segmentation"] = _ASIDE.submit(jobs["segmentation"]).result
        found = {}
        # The network is waited for last, so that the others run meanwhile.
        for name in sorted(jobs, key=lambda name: name == "segmentation"):
            with self._noting_refusal(CAMERA_OF[name]):
                found[name] = jobs[name]()
        for name in jobs:
            if evidence := found.get(name):
                self.receive(evidence)
                self.on_evidence(frames[CAMERA_OF[name]], evidence)

    def _ingested(self, picture: Picture) -> Frame | None:
        camera, stamp_s, pixels, lens = picture
        if self.pacers[camera].wants(stamp_s):
            self.refusals.pop(camera, None)
            with self._noting_refusal(camera):
                frame = self.ingests[camera].frame(stamp_s, pixels, lens, self.commander.context)
                self.pacers[camera].note(frame)
                return frame
        return None

    @contextmanager
    def _noting_refusal(self, camera: str) -> Iterator[None]:
        try:
            yield
        except InputError as refusal:
            self.refusals[camera] = str(refusal)

    def receive(self, evidence: Evidence) -> None:
        self.selector.add(evidence)
        if isinstance(evidence, MotionEvidence):
            self.commander.receive_drift(evidence.drift)
            if self._config.px4.external_vision:
                self._for_px4 += external_vision(evidence.motion)

    def trigger(self, now_s: float) -> str | None:
        return self.commander.trigger(self.telemetry.autopilot(now_s), now_s)

    def select(self) -> SiteList | None:
        if sites := self.selector.select(self.commander.context):
            self.commander.receive(sites)
        return sites

    def command(self, now_s: float) -> list[Message]:
        """One tick of the commander: the messages for PX4."""
        orders = self.commander.step(self.telemetry.autopilot(now_s), now_s)
        waiting, self._for_px4 = self._for_px4, []
        return waiting + encode(orders, self._config.px4.system_id)

    def on_evidence(self, frame: Frame, evidence: Evidence) -> None:
        """For a subclass that watches."""

    def on_tick(self, now_s: float) -> None:
        """Likewise. The driver calls it last in each tick, even if the commander has crashed."""
