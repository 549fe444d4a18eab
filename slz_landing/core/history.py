"""The last seconds of pose and height, to look up at a frame's exposure time."""

import math
from bisect import bisect_left
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from slz_landing.core.config import RangeConfig
from slz_landing.core.vehicle import Pose

TURNED_BACK_S = 1.0
"""A stamp so much older than the last means that time has turned back, as when a bag loops."""
_KEPT = 400
_MAX_GAP_S = 0.1
_HEIGHT_LIFE_S = 0.5


class PoseHistory:
    def __init__(self) -> None:
        self._poses: deque[Pose] = deque(maxlen=_KEPT)

    def add(self, pose: Pose) -> None:
        if self._poses and pose.stamp_s <= self._poses[-1].stamp_s:
            if pose.stamp_s > self._poses[-1].stamp_s - TURNED_BACK_S:
                return
            self._poses.clear()
        self._poses.append(pose)

    def at(self, stamp_s: float) -> Pose | None:
        """The interpolated pose, or None if none was recorded near that time."""
        poses = self._poses.copy()  # Another thread may be adding.
        index = bisect_left(poses, stamp_s, key=lambda pose: pose.stamp_s)
        around = [poses[i] for i in (index - 1, index) if 0 <= i < len(poses)]
        around = [pose for pose in around if abs(pose.stamp_s - stamp_s) <= _MAX_GAP_S]
        if not around:
            return None
        before, after = around[0], around[-1]
        if before is after or before.origin.resets != after.origin.resets:
            moved_m = after.velocity_enu_mps * (stamp_s - after.stamp_s)
            return replace(after, stamp_s=stamp_s, position_enu_m=after.position_enu_m + moved_m)
        share = (stamp_s - before.stamp_s) / (after.stamp_s - before.stamp_s)
        turn = cv2.Rodrigues(before.world_from_body.T @ after.world_from_body)[0]
        return replace(
            after,
            stamp_s=stamp_s,
            position_enu_m=(1 - share) * before.position_enu_m + share * after.position_enu_m,
            world_from_body=before.world_from_body @ cv2.Rodrigues(turn * share)[0],
        )


class Altimeter:
    """Height above the surface: by the rangefinder or, failing that, the autopilot or depth camera.

    It stores the surface's level, not the reading, so the height follows the vehicle in between.
    """

    def __init__(self, config: RangeConfig) -> None:
        self._mount_flu_m = np.array(config.position_flu_m)
        self._ranged = self._estimated = self._seen = (-math.inf, math.nan)

    def add_range(self, pose: Pose, range_m: float) -> None:
        drop_m = -pose.world_from_body[2] @ (self._mount_flu_m - (0.0, 0.0, range_m))
        self._ranged = (pose.stamp_s, _steady_up_m(pose) - float(drop_m))

    def add_estimate(self, pose: Pose, height_m: float) -> None:
        self._estimated = (pose.stamp_s, _steady_up_m(pose) - height_m)

    def add_depth(self, pose: Pose, height_m: float) -> None:
        self._seen = (pose.stamp_s, _steady_up_m(pose) - height_m)

    def height_m(self, pose: Pose, by_depth: bool = True) -> float:
        """Of the body origin; NaN without a recent measurement."""
        for stamp_s, surface_m in (self._ranged, self._estimated, self._seen)[: 2 + by_depth]:
            if abs(pose.stamp_s - stamp_s) <= _HEIGHT_LIFE_S:
                return _steady_up_m(pose) - surface_m
        return math.nan


def _steady_up_m(pose: Pose) -> float:
    return float(pose.position_enu_m[2] - pose.origin.shift_enu_m[2])
