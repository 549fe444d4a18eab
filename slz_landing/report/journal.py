"""What the stack saw and decided, kept in bounded room for a flight's page.

Whoever watches the stack shows it things as they come, and calls `tick` often. Pictures are painted
only for the moments that are kept. Places are in the ground map's steady frame, without the
estimator's jumps and drift, so that the path stays on the ground that it crossed.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.decision import Decision
from slz_landing.core.sites import Site
from slz_landing.landing.layers import CELL_M
from slz_landing.report.map_picture import MapCells
from slz_landing.report.page import data_uri
from slz_landing.report.thinning import Reel, Trace, peak

MAX_MOMENTS, MAX_PICTURE_BYTES, MAX_DECISIONS = 200, 8_000_000, 500
_EVERY_S = 0.33
_FIRST_DECISIONS = 100
_MAX_LETTERS = 300
_SHARP = ("map", "roughness")
# A longer latency means that the stamp is from another clock.
_LONGEST_LATENCY_S = 60.0


@dataclass(frozen=True)
class Picture:
    at_s: float
    uri: str
    note: str = ""
    box_m: tuple[float, ...] = ()
    """Of a map: its west and north edges, its width and its height."""


@dataclass(frozen=True)
class Moment:
    at_s: float
    decision: Decision[str] | None = None
    site_id: int | None = None
    sites: tuple[Site, ...] = ()
    pictures: dict[str, Picture] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)
    """What is wrong with each camera."""
    map_since_s: float = -math.inf
    """The path before this lay on another map."""


class Journal:
    def __init__(self) -> None:
        self.track, self.heights = Trace(), Trace()
        self.latencies, self.computing = Trace(peak), Trace(peak)
        self.decision_count = 0
        self.sees_people = False
        """Whether the pictures tell people from other hazards."""
        self._first: list[Decision[str]] = []
        self._last: deque[Decision[str]] = deque(maxlen=MAX_DECISIONS - _FIRST_DECISIONS)
        self._reel: Reel[Moment] = Reel(_EVERY_S, MAX_MOMENTS, MAX_PICTURE_BYTES)
        self._now = Moment(math.nan)
        self._unpainted: dict[str, Callable[[], Picture]] = {}
        self._has_decided, self._listed_s = False, math.nan

    @property
    def decisions(self) -> list[Decision[str]]:
        """Of a great many, the first and the last."""
        return [*self._first, *self._last]

    def moments(self) -> list[Moment]:
        """Up to the latest tick."""
        if not math.isnan(self._now.at_s):
            self._keep()
        return self._reel.items

    def show(self, now_s: float, panel: str, paint: Callable[[], Array], note: str = "") -> None:
        form = "png" if panel in _SHARP else "jpeg"
        self._unpainted[panel] = lambda: Picture(now_s, data_uri(paint(), form), note)

    def show_map(self, now_s: float, cells: MapCells) -> None:
        self._unpainted["map"] = partial(_map_picture, now_s, cells)
        self.sees_people = cells.person is not None

    def begin_map(self, now_s: float) -> None:
        """Places from now on do not compare with earlier ones."""
        self._now = replace(self._now, map_since_s=now_s)

    def rank(self, sites: Iterable[Site], shift_enu_m: Array) -> None:
        """Best first. `shift_enu_m` leads from the steady frame to theirs."""
        steady = (replace(s, position_enu_m=s.position_enu_m - shift_enu_m) for s in sites)
        self._now = replace(self._now, sites=tuple(steady))

    def time_sites(self, now_s: float, stamp_s: float) -> None:
        """Only the first list for an exposure counts."""
        if stamp_s != self._listed_s and 0 <= now_s - stamp_s < _LONGEST_LATENCY_S:
            self.latencies.add(now_s, 1e3 * (now_s - stamp_s))
        self._listed_s = stamp_s

    def remark(self, refusals: dict[str, str], lost_camera: str) -> None:
        lost = {lost_camera: "the landing goes on without this camera"} if lost_camera else {}
        remarks = {name: text[:_MAX_LETTERS] for name, text in (lost | refusals).items()}
        self._now = replace(self._now, remarks=remarks)

    def decide(self, now_s: float, phase: str, reason: str, site_id: int | None) -> None:
        """Only a change of phase or reason is a new decision."""
        last, reason = self._now.decision, reason[:_MAX_LETTERS]
        if last is None or not last.says(phase, reason):
            last, self._has_decided = Decision(now_s, phase, reason), True
            (self._first if len(self._first) < _FIRST_DECISIONS else self._last).append(last)
            self.decision_count += 1
        self._now = replace(self._now, decision=last, site_id=site_id)

    def tick(self, now_s: float, position_m: Array | None, height_m: float) -> None:
        if now_s < self._now.at_s:
            return
        self._now = replace(self._now, at_s=now_s)
        self.heights.add(now_s, height_m)
        if position_m is not None:
            self.track.add(now_s, *position_m[:2].tolist())
        if self._has_decided or self._reel.wants(now_s):
            self._keep()

    def _keep(self) -> None:
        pictures = self._now.pictures | {name: paint() for name, paint in self._unpainted.items()}
        self._now, self._unpainted = replace(self._now, pictures=pictures), {}
        size_bytes = sum(len(picture.uri) for picture in pictures.values())
        self._reel.add(self._now.at_s, self._now, size_bytes, self._has_decided)
        self._has_decided = False


def _map_picture(now_s: float, cells: MapCells) -> Picture:
    """Only the part that has been seen."""
    left, top, width, height = cv2.boundingRect(cells.seen[::-1].astype(np.uint8))
    rgb = cells.painted()[top : top + max(height, 1), left : left + max(width, 1)]
    west_m, north_m = cells.corner_en_m + CELL_M * np.array([left, len(cells.seen) - top])
    box_m = (west_m, north_m, CELL_M * width, CELL_M * height)
    return Picture(now_s, data_uri(rgb, "png"), box_m=box_m)
