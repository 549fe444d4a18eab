"""Unlearned checks on the commander's inputs. Each returns its objection in words, or None."""

import math
from dataclasses import replace

import numpy as np

from slz_landing.core.sites import Drift, Site, SiteList, Standing
from slz_landing.core.vehicle import Autopilot, Mode

_EVIDENCE_LIFE_S = 0.7
_CLOCK_SLACK_S = 0.2
_MAX_DRIFT_MPS = 1.0
_MAX_SPEED_MPS, _MAX_DISTANCE_M, _MAX_HEIGHT_M = 50.0, 1e6, 1000.0
_OLDEST_CONFIRMED_S = 60.0


def screened(autopilot: Autopilot) -> Autopilot:
    """With a pose or a height that no multicopter could have taken for a missing one."""
    pose = autopilot.pose
    if pose and not (
        math.hypot(*pose.position_enu_m) < _MAX_DISTANCE_M
        and math.hypot(*pose.velocity_enu_mps) < _MAX_SPEED_MPS
        and math.isfinite(pose.world_from_body.sum() + pose.origin.shift_enu_m.sum())
    ):
        autopilot = replace(autopilot, pose=None)
    if not -1.0 < autopilot.height_m < _MAX_HEIGHT_M:
        autopilot = replace(autopilot, height_m=math.nan)
    return autopilot


def status_fault(autopilot: Autopilot) -> str | None:
    """Why nothing at all may be sent."""
    if not autopilot.status_heard:
        return _silence(autopilot)
    if autopilot.failsafe:
        return "a PX4 failsafe is active"
    return None if autopilot.armed else "the vehicle is not armed"


def pose_fault(autopilot: Autopilot) -> str | None:
    """Why the vehicle cannot be steered."""
    if autopilot.silent:
        return _silence(autopilot)
    return None if autopilot.pose else "PX4's position estimate is not valid"


def _silence(autopilot: Autopilot) -> str:
    return f"nothing heard from PX4 on {', '.join(autopilot.silent)}"


def evidence_fault(sites: SiteList | None, autopilot: Autopilot, now_s: float) -> str | None:
    """Why the site list cannot be acted on."""
    if sites is None:
        return "no evidence from the cameras yet"
    if not -_CLOCK_SLACK_S <= now_s - sites.stamp_s <= _EVIDENCE_LIFE_S:
        return "the cameras' evidence is not fresh"
    if sites.sites and autopilot.pose and sites.resets != autopilot.pose.origin.resets:
        return "the sites date from before an estimator reset"
    if not all(map(_is_sound, sites.sites)):
        return "a site is not finite, or out of range"
    return None


def drift_fault(drift: Drift) -> str | None:
    """Why the camera's word on the drift cannot be steered by."""
    sound = np.isfinite(drift.offset_en_m).all() and math.hypot(*drift.rate_en_mps) < _MAX_DRIFT_MPS
    return None if sound else "the drift is not finite, or too fast"


def start_fault(sites: SiteList | None, autopilot: Autopilot, now_s: float) -> str | None:
    """Why a landing may not begin."""
    if fault := status_fault(autopilot) or pose_fault(autopilot):
        return fault
    if autopilot.landed:
        return "the vehicle is on the ground"
    if autopilot.mode is Mode.OFFBOARD:
        return "another program has offboard control: switch to Hold first"
    if autopilot.sticks_moving:
        return "the pilot is moving the sticks"
    return evidence_fault(sites, autopilot, now_s)


def _is_sound(site: Site) -> bool:
    return (
        math.hypot(*site.position_enu_m, *site.drift_en_m, site.transit_up_m) < _MAX_DISTANCE_M
        and abs(site.risk - 0.5) < 0.501
        and site.clearance_m > 0
        and (site.standing is not Standing.CONFIRMED or site.age_s < _OLDEST_CONFIRMED_S)
    )
