"""Every transition of a landing, as one table.

Nothing leaves a resting phase but a trigger, so control is never taken back. A takeover ends the
stream at once. Giving up passes through RELEASING, which keeps the stream alive until the autopilot
has accepted another mode. From HANDOVER on there is no way back up.
"""

from enum import Enum, auto


class Phase(Enum):
    IDLE = auto()
    ENGAGING = auto()
    SURVEY = auto()
    APPROACH = auto()
    DESCEND = auto()
    FINAL = auto()
    HANDOVER = auto()
    TOUCHDOWN = auto()
    LANDED = auto()
    RELEASING = auto()
    HANDED_BACK = auto()


class Event(Enum):
    TRIGGER = auto()
    IN_CONTROL = auto()
    SITE_CHOSEN = auto()
    SITE_LOST = auto()
    OUT_OF_TIME = auto()
    OVER_SITE = auto()
    OFF_SITE = auto()
    BLIND = auto()
    GEAR_CLOSE = auto()
    LAND_ACCEPTED = auto()
    ON_GROUND = auto()
    GIVE_UP = auto()
    TAKEOVER = auto()


Finding = tuple[Event, str] | None
"""An event with its reason in words, or nothing to report."""

RESTING = frozenset({Phase.IDLE, Phase.LANDED, Phase.HANDED_BACK})

_FLYING = {Event.TAKEOVER: Phase.HANDED_BACK, Event.GIVE_UP: Phase.RELEASING}
_SEEKING = {**_FLYING, Event.SITE_CHOSEN: Phase.APPROACH, Event.OUT_OF_TIME: Phase.SURVEY}
_TO_SITE = {**_SEEKING, Event.SITE_LOST: Phase.SURVEY}
_ENDING = {Event.TAKEOVER: Phase.HANDED_BACK, Event.ON_GROUND: Phase.LANDED}

TRANSITIONS: dict[Phase, dict[Event, Phase]] = {
    **{phase: {Event.TRIGGER: Phase.ENGAGING} for phase in RESTING},
    Phase.ENGAGING: {**_FLYING, Event.IN_CONTROL: Phase.SURVEY},
    Phase.SURVEY: _SEEKING,
    Phase.APPROACH: {**_TO_SITE, Event.OVER_SITE: Phase.DESCEND},
    Phase.DESCEND: {**_TO_SITE, Event.OFF_SITE: Phase.APPROACH, Event.BLIND: Phase.FINAL},
    Phase.FINAL: {
        **_FLYING,
        **_ENDING,
        Event.SITE_LOST: Phase.SURVEY,
        Event.GEAR_CLOSE: Phase.HANDOVER,
    },
    Phase.HANDOVER: {**_ENDING, Event.LAND_ACCEPTED: Phase.TOUCHDOWN},
    Phase.TOUCHDOWN: _ENDING,
    Phase.RELEASING: {Event.TAKEOVER: Phase.HANDED_BACK},
}
