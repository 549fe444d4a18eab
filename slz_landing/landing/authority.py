"""Whether the vehicle is still ours to fly. The commander asks this before anything else."""

from slz_landing.core.vehicle import Autopilot, Mode
from slz_landing.landing import monitor
from slz_landing.landing.states import TRANSITIONS, Event, Finding, Phase

WARM_UP_S = 1.0
"""PX4 wants to hear the heartbeat for this long before it is asked for offboard."""
STICKS_MOVED = "the pilot moved the sticks"
_ANSWER_S = 1.5


def check(phase: Phase, in_phase_s: float, autopilot: Autopilot, mode_changes: int) -> Finding:
    """`mode_changes` counts from the trigger. Entering offboard is the only one that is ours."""
    mode, events = autopilot.mode, TRANSITIONS[phase]
    down = autopilot.status_heard and (autopilot.landed or not autopilot.armed)
    if down and Event.ON_GROUND in events:
        return Event.ON_GROUND, "PX4 confirms the touchdown"
    if phase is Phase.TOUCHDOWN and mode is Mode.LAND and autopilot.status_heard:
        return None
    if fault := monitor.status_fault(autopilot):
        return Event.TAKEOVER, fault
    if phase is Phase.HANDOVER and mode is Mode.LAND:
        return Event.LAND_ACCEPTED, "PX4's Land has the vehicle"
    if mode_changes != (mode is Mode.OFFBOARD):
        return Event.TAKEOVER, "the flight mode was changed from outside"
    if phase is Phase.RELEASING:
        return (Event.TAKEOVER, "PX4 did not answer") if in_phase_s > _ANSWER_S else None
    # With its default parameters PX4 ignores the sticks in offboard.
    if autopilot.sticks_moving and Event.GIVE_UP in events:
        return Event.GIVE_UP, STICKS_MOVED
    if phase is Phase.ENGAGING and mode is Mode.OFFBOARD:
        return Event.IN_CONTROL, "looking for a site"
    if phase is Phase.ENGAGING and in_phase_s > WARM_UP_S + _ANSWER_S:
        return Event.GIVE_UP, "PX4 did not enter offboard: check px4.system_id"
    return None
