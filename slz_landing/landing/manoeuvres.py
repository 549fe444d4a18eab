"""Where each phase sends the vehicle, and how fast it climbs or sinks."""

import math
from dataclasses import dataclass

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config, FlightConfig
from slz_landing.core.evidence import BLIND_HEIGHT_M
from slz_landing.core.sites import Site, Standing
from slz_landing.core.vehicle import Pose
from slz_landing.landing.states import Phase

CENTRED_M = 0.3
_FUNNEL_WIDENING = 0.15
BELOW_TRANSIT_M = 0.7
_VERTICAL_PER_S = 1.0
_FLARE_PER_S, _FLARE_END_M = 0.55, 0.9
_WIDEST_CIRCLE_M, _CIRCLE_MARGIN_M, _LAP_S = 0.8, 0.2, 5.0


@dataclass(frozen=True)
class Bearings:
    """Where the gear is. A distance that is not known is infinite."""

    up_m: float
    offset_m: float
    above_site_m: float
    above_surface_m: float
    room_m: float
    """How far off the site the footprint would still be clear."""

    @classmethod
    def of(cls, config: Config, pose: Pose, height_m: float, site: Site | None) -> "Bearings":
        position_m, gear_m = pose.position_enu_m, config.vehicle.gear_height_m
        return cls(
            float(position_m[2]),
            math.dist(position_m[:2], site.position_enu_m[:2]) if site else math.inf,
            float(position_m[2] - site.position_enu_m[2]) - gear_m if site else math.inf,
            math.inf if math.isnan(height_m) else height_m - gear_m,
            site.clearance_m - config.vehicle.footprint_radius_m if site else math.inf,
        )

    @property
    def height_m(self) -> float:
        return min(self.above_site_m, self.above_surface_m)


def manoeuvre(
    config: Config, phase: Phase, site: Site | None, at: Bearings, floor_up_m: float
) -> tuple[Array | None, float]:
    """The horizontal goal, or None to hold, and the climb rate.

    `floor_up_m` is the level at which the phase began. Only a descent goes below it, or an
    approach on which a depth camera watches the way.
    """
    flight = config.flight
    regain_m = max(floor_up_m - at.up_m, 0.0)
    if phase is Phase.SURVEY:
        # Straight up is the way that it came, and gives the wider view.
        wanted_m = flight.check_height_m - max(at.height_m, at.up_m - floor_up_m)
        return None, _climb_mps(flight, max(regain_m, wanted_m))
    if site is None:
        return None, 0.0
    goal_en_m = site.position_enu_m[:2]
    if phase is Phase.APPROACH:
        lack_m = site.transit_up_m - at.up_m
        if config.depth.enabled:
            regain_m = min(flight.survey_height_m - at.height_m, 0.0)
        goal = None if lack_m > BELOW_TRANSIT_M else goal_en_m
        return goal, _climb_mps(flight, max(lack_m, regain_m))
    if phase is Phase.DESCEND:
        climb_mps = _descending_mps(flight, site.standing, at)
        return goal_en_m, max(climb_mps, 0.0) if at.offset_m > at.room_m else climb_mps
    return goal_en_m, -flight.touchdown_speed_mps


def circling_m(phase: Phase, site: Site, at: Bearings, now_s: float) -> Array:
    """Straight down shows neither parallax nor slope, so it spirals until the site is confirmed."""
    if phase is not Phase.DESCEND or site.standing is not Standing.CANDIDATE:
        return np.zeros(2)
    radius_m = min(_WIDEST_CIRCLE_M, at.room_m - _CIRCLE_MARGIN_M)
    angle_rad = math.tau * now_s / _LAP_S
    return radius_m * np.array([math.cos(angle_rad), math.sin(angle_rad)])


def _descending_mps(flight: FlightConfig, standing: Standing, at: Bearings) -> float:
    if standing is Standing.LOOKOUT:
        return _climb_mps(flight, flight.survey_height_m - at.height_m)
    if standing is Standing.CANDIDATE:
        return _climb_mps(flight, flight.check_height_m - at.height_m)
    # The funnel narrows toward the ground: outside it, centre first.
    if at.offset_m > CENTRED_M + _FUNNEL_WIDENING * max(at.height_m - BLIND_HEIGHT_M, 0.0):
        return 0.0
    flare_mps = _FLARE_PER_S * max(at.height_m - _FLARE_END_M, 0.0)
    return -min(flight.touchdown_speed_mps + flare_mps, flight.descent_speed_mps)


def _climb_mps(flight: FlightConfig, rise_m: float) -> float:
    return min(max(_VERTICAL_PER_S * rise_m, -flight.descent_speed_mps), flight.climb_speed_mps)
