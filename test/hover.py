"""A selector that is shown made-up ground."""

from dataclasses import replace

import numpy as np
from builders import (
    CAMERA,
    block,
    depth_frame,
    terrain,
    view,
)

from slz_landing.core.config import Config
from slz_landing.core.evidence import (
    SemanticEvidence,
)
from slz_landing.core.sites import Context, Standing
from slz_landing.core.vehicle import Origin
from slz_landing.landing.selector import Selector
from slz_landing.perception.depth.stage import DepthAnalyser

FLAT = terrain(lambda e, n: 0.0)
YARD = terrain(block(38, 30, 3, 6.0))


def lawn(east, north):
    return 1.0, 1.0, 0.0


def paving(east, north):
    return 1.0, 0.0, 0.0


def lawn_with_person(at):
    return lambda e, n: (1.0, 1.0, np.hypot(e - at[0], n - at[1]) < 0.3)


class Hover:
    """Shows a selector a scene's true depth, and made-up meanings painted on level 0."""

    def __init__(self, config=None):
        self.config = config or Config()
        self.selector, self.stamp_s = Selector(self.config), 0.0

    def look(
        self,
        position,
        scene=FLAT,
        meanings=lawn,
        chosen=None,
        frames=3,
        origin=None,
        crowd=(),
        lost="",
        forced=False,
    ):
        origin = origin or Origin()
        height_m = position[2] - scene.surface_m(np.array([position[:2]], float))[0]
        for _ in range(frames):
            self.stamp_s += 0.1
            true = view(position, height_m, self.stamp_s)
            told = replace(
                true, position_enu_m=true.position_enu_m + origin.shift_enu_m, origin=origin
            )
            if self.config.without(lost).depth.enabled:
                frame = replace(depth_frame(scene, true, crowd), view=told)
                self.selector.add(DepthAnalyser(self.config.depth, self.config.vehicle)(frame))
            if self.config.without(lost).colour.enabled:
                pixels = np.stack(
                    [*np.meshgrid(np.arange(320), np.arange(240)), np.ones((240, 320))], axis=-1
                )
                ground = true.position_enu_m + position[2] * pixels @ true.ray_from_pixel.T
                layers = [
                    np.broadcast_to(m, (240, 320)) for m in meanings(ground[..., 0], ground[..., 1])
                ]
                self.selector.add(
                    SemanticEvidence(told, np.array(layers, np.float32), height_m / CAMERA.fx / 2)
                )
            self.listed = listed = self.selector.select(Context(True, chosen, forced))
        return [site for site in listed.sites if site.standing is not Standing.LOOKOUT]
