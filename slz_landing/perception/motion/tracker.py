"""Hybrid motion: flow gives velocity, and a reference view gives a position that does not creep.

Both measure the error of the frames' own poses. In flight those are PX4's, and the error is its
drift. Frames that carry only height and attitude all stand in one place, and the error is the path.
"""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.core.evidence import Frame, Motion
from slz_landing.perception.motion.flow import measure_step
from slz_landing.perception.motion.reference import Reference
from slz_landing.perception.motion.velocity import Velocity
from slz_landing.perception.plan_view import Shot, beneath_m, shows, steady

_MAX_GAP_S = 10.0
_COASTING_MPS2 = 0.5
_RATE_LIFE_S = 2.0
_BRIDGED_M, _BRIDGED_PER_M_OF_HEIGHT = 0.03, 0.005
_MAX_SPEED_MPS = 30.0
_AGREEMENT_CELLS = 3.0
_RANGEFINDER_ON_SITE_M = 4.0
_OVER_SITE = 0.15
_LOWEST_M = 0.1
_NO_VELOCITY = (np.full(3, math.nan), math.inf)


class Tracker:
    def __init__(self) -> None:
        self.shot: Shot | None = None
        """The latest frame, placed where its camera was found to be."""
        self._reference: Reference | None = None
        self._error_m, self._error_mps = np.zeros(2), np.zeros(2)
        self._velocity = Velocity()
        self._sigma_m = self._reference_sigma_m = self._blind_s = 0.0
        self._chain, self._began_s, self._reference_on_site = 0, math.inf, False

    def __call__(self, frame: Frame, site_enu_m: Array | None = None) -> Motion:
        """It follows the site while that is in view, and otherwise the ground beneath."""
        view = steady(frame.view)
        if not view.height_m > _LOWEST_M:
            self._began_s = min(self._began_s, view.stamp_s)
            return Motion(frame.view, self._error_m, math.inf, self._chain, False, *_NO_VELOCITY)
        last, dt_s = self._predecessor(view)
        self._error_m = self._error_m + self._error_mps * dt_s
        shot, velocity = self._flow(last, Shot.of(view, frame.pixels).moved(self._error_m), dt_s)
        shot, fixed = self._fix(shot, trusting_flow=bool(velocity) and not self._blind_s)
        self.shot, measured = shot, fixed or bool(velocity)
        if measured or last is None:
            self._bridge_gap(view)
        site_m = None if site_enu_m is None else site_enu_m - frame.view.origin.shift_enu_m
        on_site = self._follow(shot, site_m, measured, fixed)
        sigma_m, velocity = self._sigma_m if measured else math.inf, velocity or _NO_VELOCITY
        return Motion(frame.view, self._error_m, sigma_m, self._chain, on_site, *velocity)

    def _predecessor(self, view: View) -> tuple[Shot | None, float]:
        """The last shot and the time since it, unless the chain has to begin again."""
        if (last := self.shot) is None:
            self._blind_s = max(view.stamp_s - self._began_s, 0.0)
            return None, 0.0
        dt_s = view.stamp_s - last.view.stamp_s
        if 0 < dt_s < _MAX_GAP_S and last.view.origin.resets == view.origin.resets:
            return last, dt_s
        self._reference, self._chain = None, self._chain + 1
        return None, 0.0

    def _flow(
        self, last: Shot | None, shot: Shot, dt_s: float
    ) -> tuple[Shot, tuple[Array, float] | None]:
        """The shot where flow puts it, and the velocity with its deviation; else it coasts."""
        view = shot.view
        if last and (step := measure_step(last, shot, view.surface_up_m)):
            travel_m = view.position_enu_m + step.error_enu_m - last.view.position_enu_m
            if np.linalg.norm(travel_m) < _MAX_SPEED_MPS * dt_s:
                self._error_mps = self._error_mps + step.error_enu_m[:2] / dt_s
                self._sigma_m = math.hypot(self._sigma_m, step.sigma_m)
                velocity = self._velocity.add(dt_s, travel_m, step.sigma_m, view.height_m)
                return self._correct(shot, step.error_enu_m[:2]), velocity
        self._error_mps = self._error_mps * math.exp(-dt_s / _RATE_LIFE_S)
        self._velocity, self._blind_s = Velocity(), self._blind_s + dt_s
        return shot, None

    def _follow(self, shot: Shot, site_m: Array | None, measured: bool, fixed: bool) -> bool:
        """Renew the reference if need be, and say whether this shot was measured on the site."""
        view, (focus_m, site_in_focus) = shot.view, self._focus(shot, site_m)
        # Flow looks beneath the camera, which may be at a river while the site is on its bank.
        over_it = math.dist(view.position_enu_m[:2], focus_m[:2]) < _OVER_SITE * view.height_m
        on_site = site_in_focus and (over_it or (fixed and self._reference_on_site))
        if not self._reference or (
            measured and (not fixed or self._reference.is_outgrown(view, focus_m))
        ):
            self._reference, self._reference_sigma_m = Reference(shot, focus_m), self._sigma_m
            self._reference_on_site = site_in_focus
        return on_site

    def _correct(self, shot: Shot, by_en_m: Array) -> Shot:
        self._error_m = self._error_m + by_en_m
        return shot.moved(by_en_m)

    def _fix(self, shot: Shot, trusting_flow: bool) -> tuple[Shot, bool]:
        reference = self._reference
        if not reference or (correction_m := reference.correction_en_m(shot)) is None:
            return shot, False
        if trusting_flow and np.abs(correction_m).max() > _AGREEMENT_CELLS * reference.grid.cell_m:
            return shot, False
        shot, self._blind_s = self._correct(shot, correction_m), 0.0
        self._sigma_m = math.hypot(self._reference_sigma_m, reference.sigma_m(shot.view))
        return shot, True

    def _bridge_gap(self, view: View) -> None:
        """After blind frames that no reference spans, what was coasted is not known."""
        unknown_m, self._blind_s = _COASTING_MPS2 * self._blind_s**2, 0.0
        self._sigma_m = math.hypot(self._sigma_m, unknown_m)
        self._chain += unknown_m > _BRIDGED_M + _BRIDGED_PER_M_OF_HEIGHT * view.height_m

    def _focus(self, shot: Shot, site_m: Array | None) -> tuple[Array, bool]:
        view = shot.view
        below_m = beneath_m(view, view.surface_up_m)
        if site_m is None:
            return below_m, False
        site_m = site_m + np.append(self._error_m, 0.0)
        # Low down the beam is on the site's own ground, and knows its level better than the map.
        if view.position_enu_m[2] - site_m[2] < _RANGEFINDER_ON_SITE_M:
            return below_m, math.dist(below_m, site_m) < 1.0
        return (site_m, True) if shows(view, shot.patch(site_m, 0.4)) else (below_m, False)
