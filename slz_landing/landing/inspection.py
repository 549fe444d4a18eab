"""A close look at one place on the map: how well it is known, and how high the way to it is."""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.core.evidence import BLIND_HEIGHT_M
from slz_landing.core.sites import Site, Standing
from slz_landing.landing import ranking
from slz_landing.landing.ground_map import GroundMap
from slz_landing.landing.guidance import stopping_distance_m
from slz_landing.landing.hazards import Verdict
from slz_landing.landing.layers import Area, Layer
from slz_landing.landing.manoeuvres import BELOW_TRANSIT_M
from slz_landing.landing.search import LOOKOUT_RADIUS_M
from slz_landing.landing.vetoes import GROUND_BY_COLOUR_ALONE, LIKELY_GROUND, SHARP_M_PER_PX

_SEEN_AT = {"colour": Layer.COLOUR_TIME, "depth": Layer.DEPTH_TIME}
_FRESH_S = 3.0
_LOW_DESCENT_MPS = 0.6
_PARALLAX_SIGMA_PER_M = 0.02
_SUSPECTED_SHARE = 0.15
_KNOWN_SHARE = 0.5
_RING_SEEN_SHARE = 0.9
_WAY_MARGIN_M = 2.0
_CRUISE_TILT_RAD = math.radians(8.0)
_MIN_LOOK_AHEAD_RAD = math.radians(15.0)
_UNMEASURED_HEADROOM_M = 30.0
_LOW_BY_PARALLAX_SIGMA_M = 0.5


def _is_open(way: Area) -> bool:
    """Whether colour or parallax has shown, of each cell on a way, that nothing tall is on it."""
    by_colour = (way[Layer.GROUND] >= LIKELY_GROUND) & (way[Layer.PIXEL] <= 2.5 * SHARP_M_PER_PX)
    looked = way[Layer.PARALLAX_SIGMA] < _LOW_BY_PARALLAX_SIGMA_M
    return bool((by_colour | (looked & (way[Layer.RAISED] < _SUSPECTED_SHARE))).all())


class Inspector:
    def __init__(self, config: Config, ground: GroundMap) -> None:
        self._config, self._ground = config, ground
        self._highest_flown_m = -math.inf

    def follow(self, landing: bool) -> None:
        up_m = float(self._ground.vehicle_m[2])
        self._highest_flown_m = max(self._highest_flown_m, up_m) if landing else up_m

    def site(
        self, site_id: int, centre_m: Array, verdict: Verdict, stamp_s: float, forced: bool
    ) -> Site:
        """`verdict` is that of the site's own cell."""
        config, ground = self._config, self._ground
        disc = ground.around(centre_m, config.site_radius_m)
        age_s = float(self._ages_s(disc, stamp_s).max())
        confirmed = age_s < self._fresh_s(config.site_radius_m) and (
            forced or self._is_sharp(disc, centre_m)
        )
        if confirmed:
            # Low down the view is narrower than the keep-out, so that must have been seen before.
            ring = ground.around(centre_m, config.keep_out_m)
            fresh = self._ages_s(ring, stamp_s) < self._fresh_s(config.keep_out_m)
            confirmed = float(fresh.mean()) >= _RING_SEEN_SHARE
        up_m = ground.highest_m(centre_m, config.vehicle.footprint_radius_m)
        return Site(
            site_id,
            np.append(centre_m, up_m) + ground.shift_enu_m,
            Standing.CONFIRMED if confirmed else Standing.CANDIDATE,
            ranking.risks(verdict, config).item(),
            verdict.clearance_m.item(),
            verdict.person_distance_m.item(),
            self._transit_up_m(centre_m, up_m + config.flight.check_height_m),
            age_s,
            ground.drift_en_m,
        )

    def lookout(self, site_id: int, centre_m: Array) -> Site:
        up_m = self._ground.highest_m(centre_m, LOOKOUT_RADIUS_M)
        transit_up_m = self._transit_up_m(centre_m, up_m + self._config.flight.survey_height_m)
        position_m = np.append(centre_m, up_m) + self._ground.shift_enu_m
        return Site(
            site_id,
            position_m,
            Standing.LOOKOUT,
            1.0,
            LOOKOUT_RADIUS_M,
            0.0,
            transit_up_m,
            0.0,
            self._ground.drift_en_m,
        )

    def _ages_s(self, cells: Area, stamp_s: float) -> Array:
        """How long ago each cell was last seen by the working camera that saw it least lately."""
        seen_s = cells[[_SEEN_AT[camera] for camera in self._ground.working.cameras]].min(axis=0)
        return np.asarray(np.maximum(stamp_s - self._ground.epoch_s - seen_s, 0.0))

    def _fresh_s(self, radius_m: float) -> float:
        """How old evidence on a disc may be, given when its rim must leave the view."""
        leaves_at_m = radius_m / math.tan(self._ground.half_view_rad)
        return _FRESH_S + max(leaves_at_m - BLIND_HEIGHT_M, 0.0) / _LOW_DESCENT_MPS

    def _is_sharp(self, cells: Area, centre_m: Array) -> bool:
        config, working = self._config, self._ground.working
        if config.colour.enabled and cells[Layer.PIXEL].max() > SHARP_M_PER_PX:
            return False
        if cells[Layer.SIGMA].max() <= config.confirming_sigma_m:
            return True
        if working.depth.enabled or cells[Layer.GROUND].min() < GROUND_BY_COLOUR_ALONE:
            return False
        limit_m = _PARALLAX_SIGMA_PER_M * (config.flight.check_height_m + 1)
        # One look that shows something is too little for a veto, but too much to confirm.
        suspected = cells[[Layer.RAISED, Layer.BUMP]].max() > _SUSPECTED_SHARE
        by_parallax = cells[Layer.PARALLAX_SIGMA].max() <= limit_m and not suspected
        level = self._ground.soundings.are_even(centre_m, config.vehicle)
        return bool(by_parallax and level or not working.needs_parallax)

    def _transit_up_m(self, centre_m: Array, least_m: float) -> float:
        ground, config = self._ground, self._config
        radius_m = config.vehicle.footprint_radius_m + _WAY_MARGIN_M
        way = ground.along(ground.vehicle_m, centre_m, radius_m)
        below = ground.around(ground.vehicle_m, LOOKOUT_RADIUS_M)
        known = np.isfinite(below[Layer.TOP]) | np.isfinite(below[Layer.CEILING])
        # Looking down, the camera sees a wall ahead only up to a little below the vehicle.
        # Keeping headroom over what it does see makes the vehicle climb until it sees the top.
        over_tops_m = float(np.fmax.reduce(way[Layer.TOP], initial=-np.inf)) + self._headroom_m()
        if (ground.working.depth.enabled and known.mean() > _KNOWN_SHARE) or _is_open(way):
            clear_m = least_m
        else:
            clear_m = min(self._highest_flown_m, least_m + _UNMEASURED_HEADROOM_M)
        return max(clear_m, over_tops_m, least_m) + float(ground.shift_enu_m[2])

    def _headroom_m(self) -> float:
        """How far below the vehicle a wall enters the view, when there is just room to stop."""
        config = self._config
        ahead_m = stopping_distance_m(config.flight) + config.vehicle.footprint_radius_m
        look_ahead_rad = max(
            self._ground.depth_half_view_rad - _CRUISE_TILT_RAD, _MIN_LOOK_AHEAD_RAD
        )
        return ahead_m / math.tan(look_ahead_rad) + BELOW_TRANSIT_M
