"""The simulated world with Gazebo's physics, cameras, rangefinder and clock."""

import math
import tempfile
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from gz.msgs.image_pb2 import Image
from gz.msgs.laserscan_pb2 import LaserScan

from slz_landing.core.arrays import Array
from slz_landing.sim.avionics import Avionics, Estimate
from slz_landing.sim.gazebo.export import RANGE_TOPIC, actor_sdf, camera_topics, export_world
from slz_landing.sim.gazebo.quadrotor import Quadrotor
from slz_landing.sim.gazebo.server import Server, stamp_s
from slz_landing.sim.gazebo.walks import Walk
from slz_landing.sim.world import Readings, Trial, World, stand_in


class GazeboWorld(World):
    keeps_own_time = True

    def __init__(self, stack: ExitStack, trial: Trial, px4: bool) -> None:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._server = Server(
            stack, export_world(trial, folder, self_levelling=not px4), private=not px4
        )
        quadrotor = Quadrotor(self._server)
        autopilot: Avionics
        if px4:
            from slz_landing.sim.px4.sitl import Px4Sitl

            autopilot = Px4Sitl(
                stack, trial, Estimate(quadrotor), lambda _, dt_s: quadrotor.follow(dt_s)
            )
        else:
            quadrotor.climb_to(trial.start_enu_m)
            autopilot = stand_in(trial, quadrotor, np.random.default_rng(trial.seed))
        super().__init__(trial, (quadrotor, autopilot))
        self.start_s = quadrotor.now_s
        self._scans = self._server.latest(LaserScan, RANGE_TOPIC)
        self._images: dict[str, deque[Any]] = {}
        self._walkers_added = 0

    def warm_up(self) -> None:
        """Our renderer is not used."""

    def step(self, expose: bool = True) -> Readings:
        readings = super().step(expose)
        self._server.check()
        self._add_new_walkers()
        return readings

    def _add_new_walkers(self) -> None:
        for walker in self.mishaps.walkers[self._walkers_added :]:
            self._walkers_added += 1
            walk = Walk.of(self.trial.scene, walker, self.now_s)
            self._server.add(actor_sdf(f"walker_{self._walkers_added}", walk))

    def _measure_range_m(self) -> float:
        range_m = self._scans[0].ranges[0] if self._scans else math.nan
        return range_m if math.isfinite(range_m) else math.nan

    def _exposures(self, wanted: bool) -> list[tuple[float, dict[str, Array]]]:
        # Gazebo draws only what is subscribed to, and the climb needs no pictures.
        if not (self._images or self.autopilot.waiting_for):
            for name, (topic, _) in camera_topics(self.trial.config).items():
                self._images[name] = self._server.latest(Image, topic)
        if not (self._images and all(self._images.values())):
            return []
        images = {name: slot.pop() for name, slot in self._images.items()}
        return [
            (stamp_s(image), {name: self.sensors.noisy(name, _pixels(name, image))})
            for name, image in images.items()
        ]


def _pixels(camera: str, image: Any) -> Array:
    if camera == "colour":
        return np.frombuffer(image.data, np.uint8).reshape(image.height, image.width, 3)
    depth_m = np.frombuffer(image.data, np.float32).reshape(image.height, image.width)
    return np.nan_to_num(depth_m, posinf=0.0, neginf=0.0)
