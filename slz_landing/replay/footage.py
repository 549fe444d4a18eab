"""Photos or a video, with a table of heights, through perception and the selector.

The camera's path is found from the pictures. With no autopilot there is nothing to command, so the
decisions are the selector's changes of mind.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from slz_landing.core.config import Config
from slz_landing.core.evidence import Frame, SemanticEvidence
from slz_landing.core.sites import Context, Site
from slz_landing.landing.selector import Selector
from slz_landing.perception.motion.tracker import Tracker
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.replay.summary import Summary

LOST = "the track is lost: places from here on do not compare with earlier ones"
NO_SITE = "no safe site is known"


@dataclass(frozen=True)
class Step:
    """One picture, and what was made of it."""

    frame: Frame
    evidence: SemanticEvidence
    selector: Selector
    is_new_map: bool
    sites: tuple[Site, ...]
    chosen: Site | None
    number: int
    """Of the chosen site, among all that have been chosen."""


class FootageReplay:
    def __init__(self, frames: Iterable[Frame], config: Config) -> None:
        self._frames, self._config = frames, config.without("depth")
        self.selector = Selector(self._config)

    def run(self, progress: Callable[[Step], object]) -> Summary:
        summary, tracker, segmenter = Summary(), Tracker(), Segmenter(self._config.segmentation)
        chosen: Site | None = None
        start_s = None
        for frame in self._frames:
            start_s = frame.view.stamp_s if start_s is None else start_s
            motion, seconds = tracker(frame), frame.view.stamp_s - start_s
            if lost := bool(summary.frames and not motion.valid):
                # Nothing says how this picture lies on the map, so it is judged by itself.
                self.selector, chosen = Selector(self._config), None
                summary.before_this_map = len(summary.sites)
                summary.note(seconds, "SURVEY", LOST, None)
            position_m = frame.view.position_enu_m + np.append(motion.error_en_m, 0.0)
            placed = replace(frame, view=replace(frame.view, position_enu_m=position_m))
            self.selector.add(evidence := segmenter(placed))
            kept = chosen.chosen if chosen else None
            listed = self.selector.select(Context(site=kept))
            sites = listed.sites if listed else ()
            chosen = next((s for s in sites if kept and s.id == kept.id), next(iter(sites), None))
            number = [*summary.sites, chosen.id].index(chosen.id) + 1 if chosen else 0
            reason = f"site {number} is the choice" if chosen else NO_SITE
            summary.note(seconds, "SURVEY", reason, chosen)
            summary.frames += 1
            progress(Step(placed, evidence, self.selector, lost, sites, chosen, number))
        return summary
