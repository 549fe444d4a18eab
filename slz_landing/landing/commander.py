"""Flies one landing: applies each finding to the state table, and turns the phase into orders."""

import math

import numpy as np

from slz_landing.core.config import Config
from slz_landing.core.sites import Context, Drift, Site, SiteList
from slz_landing.core.vehicle import BRAKE, Autopilot, Mode, Orders, Origin, Pose, Setpoint
from slz_landing.landing import authority, monitor
from slz_landing.landing.guidance import Guidance, stiffened
from slz_landing.landing.manoeuvres import Bearings, circling_m, manoeuvre
from slz_landing.landing.progress import Progress
from slz_landing.landing.states import RESTING, TRANSITIONS, Event, Finding, Phase
from slz_landing.landing.triggers import Triggers

TICK_S = 0.05
_REPEAT_S = 0.5
# Longer than the status may be silent, so Hold is asked for only when the mode is known.
_POSE_GRACE_S = 2.5


class Commander:
    """Call `step` every TICK_S. It sends nothing until `trigger` has accepted."""

    def __init__(self, config: Config) -> None:
        self.phase, self.reason = Phase.IDLE, "not triggered"
        self._config = config
        self._sites: SiteList | None = None
        self._drift = Drift()
        self._progress = Progress(config.flight, 0.0, np.zeros(3))
        self._triggers = Triggers(config.triggers)
        self._guidance: Guidance | None = None
        self._origin = Origin()
        self._now_s = self._entered_s = self._posed_s = self._floor_up_m = 0.0
        self._asked_s: float | None = None
        self._mode_changes = 0

    @property
    def site(self) -> Site | None:
        return self._progress.site

    @property
    def context(self) -> Context:
        chosen = self.site.chosen if self.site else None
        bounds = self._progress.bounds
        return Context(self.phase not in RESTING, chosen, bounds.forced, bounds.centre_enu_m)

    @property
    def lost_camera(self) -> str:
        return self._sites.lost_camera if self._sites else ""

    def receive(self, sites: SiteList) -> None:
        self._sites = sites

    def receive_drift(self, drift: Drift) -> None:
        if not monitor.drift_fault(drift):
            self._drift = drift

    def objection(self, autopilot: Autopilot, now_s: float) -> str | None:
        """What a trigger would be refused for."""
        if self.phase not in RESTING:
            return "a landing is already under way"
        return monitor.start_fault(self._sites, monitor.screened(autopilot), now_s)

    def trigger(self, autopilot: Autopilot, now_s: float, why: str = "triggered") -> str | None:
        """Begin a landing, or return why not."""
        if refusal := self.objection(autopilot, now_s):
            return refusal
        self._now_s, self._mode_changes = now_s, autopilot.mode_changes
        assert autopilot.pose
        self._origin, self._guidance, self._posed_s = autopilot.pose.origin, None, now_s
        self._floor_up_m = float(autopilot.pose.position_enu_m[2])
        self._progress = Progress(self._config.flight, now_s, autopilot.pose.position_enu_m)
        self._apply(Event.TRIGGER, why)
        return None

    def cancel(self, why: str = "cancelled") -> str | None:
        """Stop and ask for Hold, or return why not."""
        if Event.GIVE_UP not in TRANSITIONS[self.phase]:
            return f"nothing to cancel in phase {self.phase.name}"
        self._apply(Event.GIVE_UP, why)
        return None

    def step(self, autopilot: Autopilot, now_s: float) -> Orders:
        autopilot = monitor.screened(autopilot)
        dt_s, self._now_s = min(max(now_s - self._now_s, 0.0), 4 * TICK_S), now_s
        if why := self._triggers.step(autopilot, now_s, self.phase not in RESTING):
            self.trigger(autopilot, now_s, why)
        if self.phase in RESTING:
            return Orders()
        pose, changes = autopilot.pose, autopilot.mode_changes - self._mode_changes
        finding = authority.check(self.phase, now_s - self._entered_s, autopilot, changes)
        if self._triggers.switched_off and Event.GIVE_UP in TRANSITIONS[self.phase]:
            finding = finding or (Event.GIVE_UP, "cancelled by the pilot's switch")
        if pose:
            self._posed_s = now_s
            self._follow_resets(pose.origin)
            finding = finding or self._check_progress(autopilot, pose)
        elif now_s - self._posed_s > _POSE_GRACE_S and Event.GIVE_UP in TRANSITIONS[self.phase]:
            finding = finding or (Event.GIVE_UP, str(monitor.pose_fault(autopilot)))
        if finding:
            self._apply(*finding)
            if pose:
                self._floor_up_m = float(pose.position_enu_m[2])
        if self.phase in (*RESTING, Phase.TOUCHDOWN):
            return Orders()
        return self._orders(autopilot, dt_s)

    def _apply(self, event: Event, reason: str) -> None:
        if self.phase is not Phase.RELEASING:  # There, why it gave up is what people need to know.
            self.reason = reason
        self.phase = TRANSITIONS[self.phase][event]
        self._entered_s, self._asked_s = self._now_s, None
        if self.phase in (Phase.SURVEY, Phase.RELEASING, Phase.HANDED_BACK):
            self._progress.site = None

    def _follow_resets(self, origin: Origin) -> None:
        last, self._origin = self._origin, origin
        if origin.resets != last.resets:
            shift_m = origin.shift_enu_m - last.shift_enu_m
            if self._guidance:
                self._guidance.shift(shift_m, origin.turn_rad - last.turn_rad)
            self._progress.shift(shift_m)
            self._floor_up_m += shift_m[2]

    def _check_progress(self, autopilot: Autopilot, pose: Pose) -> Finding:
        fault = monitor.evidence_fault(self._sites, autopilot, self._now_s)
        drift_m = self._drift.offset_at(self._now_s)
        listed = self._sites.sites if self._sites else ()
        bounds, self._progress.lost_camera = self._progress.bounds, self.lost_camera
        sites = fault or tuple(site.after(drift_m) for site in listed if bounds.holds(site))
        self._progress.site = self.site and self.site.after(drift_m)
        at = Bearings.of(self._config, pose, autopilot.height_m, self.site)
        bounds.follow(self._now_s, pose.position_enu_m, at.height_m, autopilot.battery)
        return self._progress.check(
            self.phase, self._now_s - self._entered_s, self._now_s, sites, at
        )

    def _orders(self, autopilot: Autopilot, dt_s: float) -> Orders:
        if self.phase is Phase.ENGAGING:
            # Setpoints reach PX4's controller in every mode, so only the heartbeat goes for now.
            warm = self._now_s - self._entered_s >= authority.WARM_UP_S
            return Orders(True, None, self._ask(Mode.OFFBOARD, math.inf) if warm else None)
        if autopilot.mode is not Mode.OFFBOARD:
            return Orders()
        release_to = Mode.POSITION if self.reason == authority.STICKS_MOVED else Mode.HOLD
        wanted = {Phase.HANDOVER: Mode.LAND, Phase.RELEASING: release_to}.get(self.phase)
        return Orders(
            True, self._setpoint(autopilot, dt_s), wanted and self._ask(wanted, _REPEAT_S)
        )

    def _setpoint(self, autopilot: Autopilot, dt_s: float) -> Setpoint:
        if (pose := autopilot.pose) is None:
            self._guidance = None
            return BRAKE
        working = self._config.without(self.lost_camera)
        site = None if self._progress.paused else self.site
        at = Bearings.of(self._config, pose, autopilot.height_m, site)
        self._guidance = self._guidance or Guidance(working.flight, pose)
        goal_m, climb_mps = manoeuvre(working, self.phase, site, at, self._floor_up_m)
        if goal_m is not None and site and working.needs_parallax:
            goal_m = goal_m + circling_m(self.phase, site, at, self._now_s)
        drift_mps = self._drift.rate_at(self._now_s)
        setpoint = self._guidance.steer(pose, goal_m, drift_mps, climb_mps, dt_s)
        return stiffened(setpoint, pose, at.above_site_m)

    def _ask(self, mode: Mode, every_s: float) -> Mode | None:
        if self._asked_s is not None and self._now_s - self._asked_s < every_s:
            return None
        self._asked_s = self._now_s
        return mode
