"""Everything outside the stack, stepped in time: scene, people, vehicle, autopilot and sensors."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Pinhole
from slz_landing.core.config import Config
from slz_landing.px4.protocol import Message
from slz_landing.px4.telemetry import Telemetry
from slz_landing.sim import people
from slz_landing.sim.autopilot import StandInAutopilot
from slz_landing.sim.autopilot_modes import HOLD_ON_OFFBOARD_LOSS, Px4Parameters
from slz_landing.sim.avionics import Avionics
from slz_landing.sim.faults import Fault, Mishaps
from slz_landing.sim.render import Renderer
from slz_landing.sim.scene import Scene
from slz_landing.sim.scoring import FOOTPRINT_M
from slz_landing.sim.sensors import DEFAULT_CAMERA, Sensors
from slz_landing.sim.truth import FOOTPRINT_RADIUS_M
from slz_landing.sim.vehicle import MAX_WIND_MPS, Body, Steerable, Vehicle

STEP_S = 0.025
FRAME_STEPS = 4
_RANGE_STEPS = 2
_CAMERA_LATENCY_S = 0.04
_OBSTACLE_M = 0.5
_SKID_MPS = 1.5


@dataclass(frozen=True)
class Trial:
    """One landing to fly."""

    scene: Scene
    config: Config
    start_enh_m: Array
    seed: int
    faults: tuple[Fault, ...] = ()
    camera: Pinhole = DEFAULT_CAMERA

    @property
    def start_enu_m(self) -> Array:
        return self.start_enh_m + (0.0, 0.0, self.scene.surface_m(self.start_enh_m[None, :2])[0])

    @property
    def pad_enu_m(self) -> Array:
        """Where the body origin rests below the start, for an autopilot that must take off."""
        top_m = self.scene.surface_m(self.start_enh_m[:2] + FOOTPRINT_M).max()
        return np.append(self.start_enh_m[:2], top_m + self.config.vehicle.gear_height_m)


@dataclass(frozen=True)
class Contact:
    position_en_m: Array
    speed_mps: float
    collision: bool
    crowd: tuple[people.Person, ...]
    drift_m: float
    """How far the estimate has drifted over the ground."""


@dataclass
class Readings:
    """All that the stack is given in one step."""

    px4: list[Message]
    range_m: float | None = None
    pictures: list[tuple[str, float, Array]] = field(default_factory=list)
    """Each camera's name, exposure time and pixels."""

    def feed(self, telemetry: Telemetry, now_s: float) -> None:
        """Hand over all but the pictures."""
        for kind, message in self.px4:
            telemetry.receive(kind, message, now_s)
        if self.range_m is not None:
            telemetry.receive_range(now_s, self.range_m)


def stand_in(trial: Trial, vehicle: Steerable, rng: np.random.Generator) -> StandInAutopilot:
    # PX4's defaults, but for the one fault that nothing on our side of the link can answer.
    on_loss = HOLD_ON_OFFBOARD_LOSS if Fault.LINK_LOSS in trial.faults else 0
    return StandInAutopilot(vehicle, rng, Px4Parameters(trial.config.px4.system_id, on_loss))


class World:
    keeps_own_time = False
    """Whether a step waits for a clock of the world's own, which the nodes must then follow."""

    def __init__(self, trial: Trial, aircraft: tuple[Body, Avionics] | None = None) -> None:
        """By default the aircraft is a point mass under the stand-in."""
        self.trial = trial
        self.start_s, self._steps = 0.0, 0
        flight, noise, luck = map(
            np.random.default_rng, np.random.SeedSequence(trial.seed).spawn(3)
        )
        if aircraft is None:
            vehicle = Vehicle(trial.start_enu_m, flight, flight.uniform(0, MAX_WIND_MPS))
            aircraft = vehicle, stand_in(trial, vehicle, flight)
        self.vehicle, self.autopilot = aircraft
        self.sensors = Sensors(Renderer(trial.scene), trial.config, trial.camera, noise)
        self.mishaps = Mishaps(trial.faults, float(trial.start_enh_m[2]), luck)
        self.cameras = list(trial.config.cameras)
        self.contact: Contact | None = None
        self._range_m = math.nan
        self._in_transit: deque[tuple[str, float, Array]] = deque()

    @property
    def now_s(self) -> float:
        return self.start_s + self._steps * STEP_S

    @property
    def height_m(self) -> float:
        position_m = self.vehicle.position_enu_m
        return float(position_m[2] - self.trial.scene.surface_m(position_m[None, :2])[0])

    def crowd(self) -> tuple[people.Person, ...]:
        return (*self.trial.scene.people, *(w.at(self.now_s) for w in self.mishaps.walkers))

    def warm_up(self) -> None:
        """Compile the renderer, so that a world run in real time does not stall."""
        east, north = self.vehicle.position_enu_m[:2]
        self.sensors.pictures(
            self.vehicle, [people.Person(east_m=east, north_m=north)], self.cameras
        )
        self.sensors.range_m(self.vehicle)

    def receive(self, kind: str, message: Any) -> None:
        """A message from the stack to the autopilot."""
        if Fault.LINK_LOSS not in self.mishaps.struck_s:
            self.autopilot.receive(kind, message, self.now_s)

    def step(self, expose: bool = True) -> Readings:
        """Advance by STEP_S. Without `expose`, a frame that falls due is dropped."""
        self._steps += 1
        vehicle, now_s = self.vehicle, self.now_s
        self.mishaps.disturb(self.autopilot, self.height_m, now_s)
        under_m = self.trial.scene.surface_m(vehicle.position_enu_m[:2] + FOOTPRINT_M)
        floor_m = float(under_m.max()) + self.trial.config.vehicle.gear_height_m
        speed_mps = float(np.linalg.norm(vehicle.velocity_enu_mps))
        height_m = (
            self._range_m * vehicle.world_from_body[2, 2]
            - self.trial.config.range.position_flu_m[2]
        )
        readings = Readings(self.autopilot.step(now_s, STEP_S, height_m, floor_m))
        if Fault.LINK_LOSS in self.mishaps.struck_s:
            readings.px4.clear()
        if self.contact is None and not self.autopilot.waiting_for:
            self._look_for_contact(under_m, speed_mps)
        if self._steps % _RANGE_STEPS == 0:
            lost = Fault.RANGE_LOSS in self.mishaps.struck_s
            self._range_m = math.nan if lost else self._measure_range_m()
            readings.range_m = None if lost else self._range_m
        for stamp_s, exposed in self._exposures(expose):
            pictures = self.mishaps.spoil(exposed)
            self._in_transit.extend(
                (name, stamp_s, pictures[name]) for name in self.cameras if name in pictures
            )
        while self._in_transit and now_s - self._in_transit[0][1] >= _CAMERA_LATENCY_S:
            readings.pictures.append(self._in_transit.popleft())
        return readings

    def _measure_range_m(self) -> float:
        return self.sensors.range_m(self.vehicle)

    def _exposures(self, wanted: bool) -> list[tuple[float, dict[str, Array]]]:
        """The pictures taken since the last step, by their moment and camera."""
        if not wanted or self._steps % FRAME_STEPS:
            return []
        return [(self.now_s, self.sensors.pictures(self.vehicle, self.crowd(), self.cameras))]

    def _look_for_contact(self, under_m: Array, speed_mps: float) -> None:
        vehicle = self.vehicle
        gear_m = self.height_m - self.trial.config.vehicle.gear_height_m
        if not vehicle.grounded and gear_m > people.HEIGHT_M:
            return
        place_m, crowd = vehicle.position_enu_m[:2].copy(), self.crowd()
        reach_m = FOOTPRINT_RADIUS_M + people.RADIUS_M
        struck = any(math.dist(place_m, (p.east_m, p.north_m)) < reach_m for p in crowd)
        if struck or vehicle.grounded:
            skidded = np.linalg.norm(vehicle.velocity_enu_mps[:2]) > _SKID_MPS
            collision = bool(struck or skidded or under_m.max() - np.median(under_m) > _OBSTACLE_M)
            self.contact = Contact(
                place_m, speed_mps, collision, crowd, self.autopilot.estimator.drifted_m
            )
