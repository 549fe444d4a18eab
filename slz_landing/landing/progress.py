"""Follows a landing's site: chooses it, checks it against each new list, and notes arrival."""

import math
from dataclasses import replace

from slz_landing.core.arrays import Array
from slz_landing.core.config import FlightConfig
from slz_landing.core.evidence import BLIND_HEIGHT_M
from slz_landing.core.sites import Site, Standing, cost
from slz_landing.landing.bounds import Bounds
from slz_landing.landing.manoeuvres import CENTRED_M, Bearings
from slz_landing.landing.states import Event, Finding, Phase

_SETTLE_S = 0.5
_PAUSE_LIMIT_S, _STALE_LIMIT_S = 1.0, 10.0
_NO_SITE_LIMIT_S = 10.0
_BLIND_LIMIT_S = 6.0
_GEAR_CLOSE_M = 0.12
_UNDERFOOT_M = 0.5
_OVER_SITE_M, _OFF_SITE_M, _OFF_SITE_PER_M_OF_HEIGHT = 0.6, 1.4, 0.12
_SAME_SITE_M = 3.2
_SMALL_CLIMB_M = 3.0
_CLEARLY_SAFER, _CLEARLY_SAFER_S, _PER_CHOICE = 0.15, 1.0, 0.04

Sites = tuple[Site, ...]


class Progress:
    def __init__(self, flight: FlightConfig, now_s: float, start_enu_m: Array) -> None:
        self.site: Site | None = None
        self.lost_camera = ""
        self.paused = False
        """The evidence is not fresh, so the vehicle must not move on it."""
        self._flight, self._choices = flight, 0
        self.bounds = Bounds(flight, now_s, start_enu_m)
        self._now_s = self._fresh_s = self._content_s = self._chosen_s = now_s

    def shift(self, shift_enu_m: Array) -> None:
        """Follow a jump of the estimator."""
        self.bounds.shift(shift_enu_m)
        if site := self.site:
            position_m, transit_m = (
                site.position_enu_m + shift_enu_m,
                site.transit_up_m + shift_enu_m[2],
            )
            self.site = replace(site, position_enu_m=position_m, transit_up_m=transit_m)

    def check(
        self, phase: Phase, in_phase_s: float, now_s: float, sites: Sites | str, at: Bearings
    ) -> Finding:
        """`sites` is the latest list, or the reason why it cannot be used."""
        self._now_s = now_s
        self.paused = isinstance(sites, str) and phase in (Phase.APPROACH, Phase.DESCEND)
        if not isinstance(sites, str):
            self._fresh_s = now_s
        if phase is Phase.FINAL:
            return _last_metre(at, in_phase_s) or (
                None if isinstance(sites, str) else self._recheck(sites)
            )
        if phase not in (Phase.SURVEY, Phase.APPROACH, Phase.DESCEND):
            return None
        if phase is not Phase.SURVEY or in_phase_s >= _SETTLE_S:
            listed = None if isinstance(sites, str) else sites
            if finding := self.bounds.check(now_s, self.site, listed):
                self._fresh_s = now_s
                return finding
        if isinstance(sites, str):
            return self._wait_for_evidence(sites)
        if (
            self.site
            and now_s - self._chosen_s < _SETTLE_S
            and self.site.id not in (s.id for s in sites)
        ):
            self.paused = True  # This list may have been made before the selector heard the choice.
            return None
        if self.site:
            return (
                self._recheck(sites) or self._reconsider(sites[0], at) or self._advance(phase, at)
            )
        if sites and in_phase_s >= _SETTLE_S:
            return self._choose(sites[0])
        return self._wait_for_a_site() if in_phase_s > _NO_SITE_LIMIT_S else None

    def _wait_for_a_site(self) -> Finding:
        """Someone may yet walk off one. The wait ends when time runs out."""
        if self.lost_camera == "colour" and not self.bounds.shortage:
            return Event.GIVE_UP, "no safe site is known, and the colour camera is lost"
        if not self._flight.force_landing:
            return Event.GIVE_UP, "no safe site in the search area"
        return None

    def _wait_for_evidence(self, fault: str) -> Finding:
        waited_s = self._now_s - self._fresh_s
        if waited_s > _STALE_LIMIT_S:
            return Event.GIVE_UP, fault
        return (Event.SITE_LOST, fault) if self.site and waited_s > _PAUSE_LIMIT_S else None

    def _recheck(self, sites: Sites) -> Finding:
        """Take up the latest word on the chosen site."""
        assert self.site
        for site in sites:
            moved_m = math.dist(site.position_enu_m[:2], self.site.position_enu_m[:2])
            if site.id == self.site.id and moved_m < _SAME_SITE_M:
                self.site = site
                return None
        if self.site.standing is Standing.LOOKOUT:
            return Event.SITE_LOST, "done with the lookout"
        return Event.SITE_LOST, "the site is no longer clear"

    def _reconsider(self, best: Site, at: Bearings) -> Finding:
        assert self.site
        # From higher up a site looks different again, so climbing to a better one may never end.
        at_hand = (
            at.height_m > self._flight.check_height_m
            and best.transit_up_m < at.up_m + _SMALL_CLIMB_M
        )
        detour_m = math.dist(best.position_enu_m[:2], self.site.position_enu_m[:2]) - at.offset_m
        # Each change of mind makes the next one harder.
        gain = self.site.risk - cost(best.risk, max(detour_m, 0.0)) - _PER_CHOICE * self._choices
        if self.bounds.shortage or not (at_hand and gain > _CLEARLY_SAFER):
            self._content_s = self._now_s
        return self._choose(best) if self._now_s - self._content_s > _CLEARLY_SAFER_S else None

    def _choose(self, site: Site) -> Finding:
        self.site, self._content_s, self._chosen_s = site, self._now_s, self._now_s
        self._choices += site.standing is not Standing.LOOKOUT
        self.bounds.note_choice()
        if site.standing is Standing.LOOKOUT:
            return Event.SITE_CHOSEN, "no site in view: flying to a lookout"
        if self.bounds.forced:
            return Event.SITE_CHOSEN, "flying to the least harmful ground"
        return Event.SITE_CHOSEN, f"flying to a site with {site.clearance_m:.1f} m of clearance"

    def _advance(self, phase: Phase, at: Bearings) -> Finding:
        assert self.site
        if phase is Phase.APPROACH:
            return (Event.OVER_SITE, "descending") if at.offset_m < _OVER_SITE_M else None
        if at.offset_m > min(_OFF_SITE_M + _OFF_SITE_PER_M_OF_HEIGHT * at.height_m, _SAME_SITE_M):
            return Event.OFF_SITE, "pushed off the site"
        in_place = at.offset_m < CENTRED_M and at.height_m < BLIND_HEIGHT_M
        if in_place and self.site.standing is Standing.CONFIRMED:
            return Event.BLIND, "the site is confirmed: last metre"
        return None


def _last_metre(at: Bearings, in_phase_s: float) -> Finding:
    if at.offset_m > min(at.room_m, _OVER_SITE_M):
        return Event.SITE_LOST, "pushed off the site in the last metre"
    if at.above_surface_m < at.above_site_m - _UNDERFOOT_M:
        return Event.SITE_LOST, "the rangefinder sees something under the vehicle"
    if (at.above_site_m if math.isinf(at.above_surface_m) else at.above_surface_m) < _GEAR_CLOSE_M:
        return Event.GEAR_CLOSE, "handing over to PX4's Land"
    if in_phase_s > _BLIND_LIMIT_S:
        return Event.SITE_LOST, "the ground is not where it was measured"
    return None
