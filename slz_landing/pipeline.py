"""The stages wired together in one thread, for lockstep runs. The nodes drive the same objects."""

from collections.abc import Callable

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Lens, Pinhole, View
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Evidence, Frame
from slz_landing.core.sites import Context
from slz_landing.landing.commander import Commander
from slz_landing.landing.selector import Selector
from slz_landing.perception.depth.stage import DepthAnalyser
from slz_landing.perception.ingest import Ingest
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.px4.offboard import encode
from slz_landing.px4.protocol import Message
from slz_landing.px4.telemetry import Telemetry

Stage = Callable[[Frame], Evidence]


def perception_stages(
    config: Config, may_build: Callable[[], bool] = lambda: True
) -> dict[str, Stage]:
    """The stage for each fitted camera, by the name of its section in the configuration."""
    stages: dict[str, Stage] = {}
    if config.depth.enabled:
        stages["depth"] = DepthAnalyser(config.depth, config.vehicle)
    if config.colour.enabled:
        stages["colour"] = Segmenter(config.segmentation, may_build)
    return stages


def warm_up(config: Config, stages: dict[str, Stage]) -> None:
    """Run everything once on a blank floor, so that nothing is compiled in flight."""
    view, selector = View.level(Pinhole.from_hfov(128, 96, 90.0), 5.0), Selector(config)
    blanks: dict[str, Array] = {
        "colour": np.zeros((96, 128, 3), np.uint8),
        "depth": np.full((96, 128), 5.0, np.float32),
    }
    for camera, stage in stages.items():
        selector.add(stage(Frame(view, blanks[camera])))
    selector.select(Context())


class Pipeline:
    def __init__(self, config: Config) -> None:
        self.telemetry = Telemetry(config)
        self.selector = Selector(config)
        self.commander = Commander(config)
        self.stages = perception_stages(config)
        self.ingests = {
            name: Ingest(camera, self.telemetry.poses, self.telemetry.altimeter)
            for name, camera in config.cameras.items()
        }
        self.refusals: dict[str, str] = {}
        """Why each camera's latest picture was of no use, if it was not."""
        self._config = config

    def receive_picture(self, camera: str, stamp_s: float, pixels: Array, lens: Lens) -> None:
        try:
            self.selector.add(
                self.stages[camera](self.ingests[camera].frame(stamp_s, pixels, lens))
            )
        except InputError as refusal:
            self.refusals[camera] = str(refusal)
        else:
            self.refusals.pop(camera, None)

    def trigger(self, now_s: float) -> str | None:
        return self.commander.trigger(self.telemetry.autopilot(now_s), now_s)

    def select(self) -> None:
        if sites := self.selector.select(self.commander.context):
            self.commander.receive(sites)

    def command(self, now_s: float) -> list[Message]:
        """One tick of the commander: the messages for PX4."""
        orders = self.commander.step(self.telemetry.autopilot(now_s), now_s)
        return encode(orders, self._config.px4.system_id)
