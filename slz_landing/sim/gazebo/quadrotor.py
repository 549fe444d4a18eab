"""The quadrotor that Gazebo flies, followed one step at a time on Gazebo's clock."""

import math
import queue
import time
from typing import Any

import numpy as np
from gz.msgs.contacts_pb2 import Contacts
from gz.msgs.odometry_pb2 import Odometry
from gz.msgs.twist_pb2 import Twist

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.core.frames import from_quaternion, limit_norm, wrap_rad
from slz_landing.sim.gazebo.export import VEHICLE, VELOCITY_GAIN_PER_S
from slz_landing.sim.gazebo.server import Server, stamp_s
from slz_landing.sim.vehicle import Steerable

# Gazebo stops its clock while it loads the terrain, and again while it compiles shaders.
_PATIENCE_S = 90.0
_CLIMB_WITHIN_S = 60.0
_TOUCH_LASTS_S = 0.1
_CLIMB_MPS, _CLIMB_PER_S, _CLIMB_GAIN_PER_S, _CLIMB_STEP_S, _THERE_M = 4.0, 1.0, 3.0, 0.02, 0.2


class Quadrotor(Steerable):
    def __init__(self, server: Server) -> None:
        super().__init__(np.zeros(3))
        self.thrust_mps2 = np.zeros(3)
        self._server = server
        self._states: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._touch = server.latest(Contacts, f"/{VEHICLE}/touch")
        self._steer = server.publisher(Twist, f"/{VEHICLE}/twist")
        server.subscribe(Odometry, f"/{VEHICLE}/truth", self._states.put)
        self._state = self._next_state()
        self.now_s = stamp_s(self._state)
        self.follow(0.0)

    @property
    def world_from_body(self) -> Array:
        return self._attitude

    def follow(self, dt_s: float) -> None:
        """Wait until Gazebo has got that much further."""
        self.now_s += dt_s
        while stamp_s(self._state) < self.now_s:
            self._state = self._next_state()
        pose, speed = self._state.pose, self._state.twist.linear
        place, turn = pose.position, pose.orientation
        self._attitude = from_quaternion((turn.w, turn.x, turn.y, turn.z))
        self.yaw_rad = math.atan2(self._attitude[1, 0], self._attitude[0, 0])
        self.velocity_enu_mps = self._attitude @ (speed.x, speed.y, speed.z)
        ahead_m = self.velocity_enu_mps * (stamp_s(self._state) - self.now_s)
        self.position_enu_m = np.array([place.x, place.y, place.z]) - ahead_m
        touched_s = stamp_s(self._touch[0].contact[0]) if self._touch else -math.inf
        self.grounded = self.now_s - touched_s < _TOUCH_LASTS_S

    def step(self, demand_mps2: Array, yaw_rad: float, floor_m: float, dt_s: float) -> None:
        wanted_mps = (self.velocity_enu_mps + demand_mps2 / VELOCITY_GAIN_PER_S) @ self._attitude
        twist = Twist()
        twist.linear.x, twist.linear.y, twist.linear.z = wanted_mps
        twist.angular.z = wrap_rad(yaw_rad - self.yaw_rad) if math.isfinite(yaw_rad) else 0.0
        self._steer(twist)
        self.follow(dt_s)

    def climb_to(self, goal_enu_m: Array) -> None:
        """For the stand-in, which cannot take off."""
        deadline_s = self.now_s + _CLIMB_WITHIN_S
        while np.linalg.norm(way_m := goal_enu_m - self.position_enu_m) > _THERE_M:
            if self.now_s > deadline_s:
                raise InputError("the quadrotor could not climb to the start")
            lack_mps = limit_norm(_CLIMB_PER_S * way_m, _CLIMB_MPS) - self.velocity_enu_mps
            self.step(limit_norm(_CLIMB_GAIN_PER_S * lack_mps, 4.0), math.nan, 0.0, _CLIMB_STEP_S)

    def _next_state(self) -> Any:
        deadline_s = time.monotonic() + _PATIENCE_S
        while time.monotonic() < deadline_s:
            try:
                return self._states.get(timeout=0.5)
            except queue.Empty:
                self._server.check()
        raise InputError(f"Gazebo has been silent for {_PATIENCE_S:.0f} s")
