"""Colour frames to motion, and to how far PX4's estimate has drifted over the ground."""

import math

import numpy as np

from slz_landing.core.evidence import Frame, Motion, MotionEvidence
from slz_landing.core.frames import limit_norm
from slz_landing.core.sites import Drift
from slz_landing.perception.motion.residue import Residue
from slz_landing.perception.motion.tracker import Tracker

_MAX_DRIFT_MPS = 0.6
_SLACK_M, _SLACK_PER_M_OF_HEIGHT = 0.05, 0.01
# Errors of attitude look like drift, in proportion to the height, so the rate is smoothed more.
_SMOOTHING_S, _SMOOTHING_S_PER_M = 0.7, 0.15
_MEMORY_S = 3.0


class MotionEstimator:
    """Drift counts only on the chosen site: that is ground, and its level is known.

    Water or a canopy would drag the map along.
    """

    def __init__(self) -> None:
        self._tracker, self._residue = Tracker(), Residue()
        self._drift = Drift()
        self._anchor: Motion | None = None

    def __call__(self, frame: Frame) -> MotionEvidence:
        site, stamp_s = frame.context.site, frame.view.stamp_s
        motion = self._tracker(frame, site.position_enu_m if site else None)
        if not -math.inf < self._drift.stamp_s <= stamp_s:
            # The offset must outlive a step of the clock, because the map is built on it.
            self._drift, self._anchor = Drift(stamp_s, self._drift.offset_en_m), None
        if motion.valid:
            anchor, self._anchor = self._anchor, motion if motion.on_site else None
            self._drift = self._measured(anchor, motion) or self._coasted(stamp_s)
        shot, stirred_m = self._tracker.shot, None
        if shot and motion.valid and frame.context.landing:
            stirred_m = self._residue(shot, motion.chain)
        if stirred_m is not None and shot:
            stirred_m += frame.view.position_enu_m - shot.view.position_enu_m
        return MotionEvidence(motion, self._drift, stirred_m)

    def _measured(self, anchor: Motion | None, motion: Motion) -> Drift | None:
        if not (anchor and motion.on_site and anchor.chain == motion.chain):
            return None
        view, drift = motion.view, self._drift
        dt_s, drifted_m = view.stamp_s - anchor.view.stamp_s, anchor.error_en_m - motion.error_en_m
        slack_m = _SLACK_M + _SLACK_PER_M_OF_HEIGHT * view.height_m
        if dt_s <= 0 or np.linalg.norm(drifted_m) > _MAX_DRIFT_MPS * dt_s + slack_m:
            return None
        gain = 1 - math.exp(-dt_s / (_SMOOTHING_S + _SMOOTHING_S_PER_M * view.height_m))
        rate_mps = drift.rate_en_mps + gain * (drifted_m / dt_s - drift.rate_en_mps)
        return Drift(
            view.stamp_s, drift.offset_en_m + drifted_m, limit_norm(rate_mps, _MAX_DRIFT_MPS)
        )

    def _coasted(self, stamp_s: float) -> Drift:
        drift = self._drift
        fading = math.exp(-(stamp_s - drift.stamp_s) / _MEMORY_S)
        return Drift(stamp_s, drift.offset_at(stamp_s), drift.rate_at(stamp_s) * fading)
