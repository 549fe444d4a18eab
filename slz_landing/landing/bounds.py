"""The limits of one landing: its geofence, its time and its battery."""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import FlightConfig
from slz_landing.core.sites import Site, Standing
from slz_landing.core.vehicle import BATTERY_SAG_S, Battery
from slz_landing.landing.states import Event, Finding

OVERTIME_S = 150.0
"""What a landing may still take, besides its descent, once the search has had to end."""
_SITE_SLACK_M, _VEHICLE_SLACK_M = 2.0, 6.0
_LANDING_S = 60.0


class Bounds:
    def __init__(self, flight: FlightConfig, now_s: float, start_enu_m: Array) -> None:
        self.centre_enu_m = start_enu_m
        self.shortage = ""
        """What has run out, if anything has."""
        self.forced = False
        self._flight, self._began_s, self._short_s = flight, now_s, math.inf
        self._position_enu_m, self._charged_s = start_enu_m, now_s
        self._fixed = self._had_last_chance = False

    def shift(self, shift_enu_m: Array) -> None:
        self.centre_enu_m = self.centre_enu_m + shift_enu_m

    def holds(self, site: Site) -> bool:
        return self._within(site.position_enu_m, _SITE_SLACK_M)

    def note_choice(self) -> None:
        self._fixed = True

    def follow(self, now_s: float, position_m: Array, height_m: float, battery: Battery) -> None:
        """The fence goes with a vehicle that is still braking, until a site has been chosen."""
        flight, self._position_enu_m = self._flight, position_m
        if not self._fixed:
            self.centre_enu_m = np.append(position_m[:2], self.centre_enu_m[2])
        descent_s = height_m / flight.descent_speed_mps if math.isfinite(height_m) else 0.0
        drained = (
            battery.charge <= flight.battery_reserve
            or battery.flight_left_s < descent_s + _LANDING_S
        )
        self._charged_s = self._charged_s if drained else now_s
        if self.shortage:
            return
        if now_s - self._began_s > flight.time_limit_s:
            self.shortage, self._short_s = (
                "no safe landing within flight.time_limit_s",
                now_s + descent_s,
            )
        elif now_s - self._charged_s > BATTERY_SAG_S and flight.force_landing:
            self.shortage, self._short_s = (
                "no safe site, and the battery is nearly spent",
                now_s + descent_s,
            )

    def check(self, now_s: float, chosen: Site | None, listed: tuple[Site, ...] | None) -> Finding:
        """Short of time, one more safe site is tried if there is one. Then any ground will do.

        `listed` is None while the evidence is not fresh.
        """
        if self._position_enu_m[2] > self.centre_enu_m[2] + self._flight.max_climb_m:
            return Event.GIVE_UP, "the landing would climb past flight.max_climb_m"
        if not self._within(self._position_enu_m, _VEHICLE_SLACK_M):
            return Event.GIVE_UP, "the vehicle is outside flight.search_radius_m"
        if not self.shortage:
            return None
        if chosen and chosen.standing is Standing.CONFIRMED:
            self._had_last_chance = True
            return None if now_s - self._short_s < OVERTIME_S + _LANDING_S else self._give_up()
        if not self._flight.force_landing or now_s - self._short_s > OVERTIME_S:
            return self._give_up()
        hoped = chosen or (listed[0] if listed and not self._had_last_chance else None)
        self._had_last_chance |= chosen is not None
        if self.forced or listed is None or (hoped and hoped.standing is not Standing.LOOKOUT):
            return None
        self.forced = True
        return Event.OUT_OF_TIME, f"{self.shortage}: taking the least harmful ground"

    def _give_up(self) -> Finding:
        return Event.GIVE_UP, self.shortage

    def _within(self, point_m: Array, slack_m: float) -> bool:
        away_m = math.dist(point_m[:2], self.centre_enu_m[:2])
        return away_m <= self._flight.search_radius_m + slack_m
