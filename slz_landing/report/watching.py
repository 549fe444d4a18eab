"""Fills a journal from a stack that runs in this thread. It reads, and changes nothing."""

import time
from collections.abc import Sequence
from copy import copy
from functools import partial

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.core.evidence import (
    DepthEvidence,
    Evidence,
    Frame,
    RoughnessEvidence,
    SemanticEvidence,
)
from slz_landing.core.sites import SiteList
from slz_landing.core.vehicle import Autopilot
from slz_landing.landing.commander import Commander
from slz_landing.landing.states import Phase
from slz_landing.pipeline import Picture, Pipeline
from slz_landing.replay.footage import LOST, NO_SITE, Step
from slz_landing.report import panels
from slz_landing.report.journal import Journal
from slz_landing.report.map_picture import MapCells

TEXTONS, PARALLAX = "by texture", "by parallax"


class WatchedPipeline(Pipeline):
    """With `from_trigger` the journal begins when the landing does."""

    def __init__(
        self,
        config: Config,
        commander: Commander | None = None,
        *,
        journal: Journal,
        from_trigger: bool = False,
    ) -> None:
        super().__init__(config, commander)
        self._journal, self._from_trigger = journal, from_trigger
        self._pixels: Array | None = None
        self._found: dict[type, tuple[Frame, Evidence]] = {}
        self._listed: SiteList | None = None
        self._computing_s = 0.0

    def receive_pictures(self, pictures: Sequence[Picture]) -> None:
        for camera, stamp_s, pixels, _ in pictures:
            if camera == "colour" and self.pacers[camera].wants(stamp_s):
                self._pixels = pixels
        began_s = time.perf_counter()
        super().receive_pictures(pictures)
        self._computing_s += time.perf_counter() - began_s

    def on_evidence(self, frame: Frame, evidence: Evidence) -> None:
        self._found[type(evidence)] = frame, evidence

    def select(self) -> SiteList | None:
        began_s = time.perf_counter()
        self._listed = super().select()
        self._computing_s += time.perf_counter() - began_s
        return self._listed

    def on_tick(self, now_s: float) -> None:
        journal, commander, ground = self._journal, self.commander, self.selector.ground
        if self._pixels is not None:
            journal.show(now_s, "camera", partial(panels.camera_panel, self._pixels))
        for frame, evidence in self._found.values():
            _show(journal, now_s, frame, evidence)
        if listed := self._listed:
            journal.show_map(now_s, MapCells.of(self.selector))
            journal.rank(listed.sites, ground.shift_enu_m)
        if commander.phase is not Phase.IDLE or not self._from_trigger:
            if listed:
                journal.time_sites(now_s, listed.stamp_s)
                journal.computing.add(now_s, 1e3 * self._computing_s)
            journal.remark(self.refusals, commander.lost_camera)
            journal.decide(now_s, commander.phase.name, commander.reason, commander.context.site_id)
            # Asking moves the telemetry's idea of the time, so ask a copy.
            follow(journal, now_s, copy(self.telemetry).autopilot(now_s), ground.drift_en_m)
        self._pixels, self._found, self._listed, self._computing_s = None, {}, None, 0.0


def follow(journal: Journal, now_s: float, autopilot: Autopilot, drift_en_m: Array) -> None:
    """Tick, with the vehicle's place in the steady frame."""
    if pose := autopilot.pose:
        position_m = (pose.position_enu_m - pose.origin.shift_enu_m)[:2] - drift_en_m
        journal.tick(now_s, position_m, autopilot.height_m)
    else:
        journal.tick(now_s, None, np.nan)


def watch_footage(journal: Journal, step: Step) -> None:
    view, now_s = step.frame.view, step.frame.view.stamp_s
    if step.is_new_map:
        journal.begin_map(now_s)
        journal.decide(now_s, Phase.SURVEY.name, LOST, None)
    journal.show(now_s, "camera", partial(panels.camera_panel, step.frame.pixels))
    _show(journal, now_s, step.frame, step.evidence)
    journal.show_map(now_s, MapCells.of(step.selector))
    journal.rank(step.sites, step.selector.ground.shift_enu_m)
    # On the page, "site 2" would be read as the second in rank.
    reason = f"choice {step.number}: the yellow site" if step.chosen else NO_SITE
    journal.decide(now_s, Phase.SURVEY.name, reason, step.chosen.id if step.chosen else None)
    journal.tick(now_s, view.position_enu_m, view.height_m)


def _show(journal: Journal, now_s: float, frame: Frame, evidence: Evidence) -> None:
    if isinstance(evidence, SemanticEvidence):
        ground, _, person = evidence.meanings
        paint = partial(panels.segmentation_panel, frame.pixels, ground, person)
        journal.show(now_s, "segmentation", paint)
    elif isinstance(evidence, DepthEvidence):
        journal.show(now_s, "depth", partial(panels.depth_panel, frame.pixels, evidence.landable))
    elif isinstance(evidence, RoughnessEvidence):
        if (textons := evidence.roughness) and textons.familiar.any():
            relief_m, note = np.where(textons.familiar, textons.relief_m, np.nan), TEXTONS
        elif evidence.parallax:
            relief_m, note = np.abs(evidence.parallax.height_m), PARALLAX
        else:
            return
        journal.show(now_s, "roughness", partial(panels.roughness_panel, relief_m[::-1]), note)
