"""Fuses evidence into the ground map, and ranks the sites on it."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.core.evidence import (
    BLIND_HEIGHT_M,
    DepthEvidence,
    Evidence,
    MotionEvidence,
    RoughnessEvidence,
    SemanticEvidence,
)
from slz_landing.core.history import TURNED_BACK_S
from slz_landing.core.sites import LOOKOUT_IDS, Context, Site, SiteList, cost
from slz_landing.landing import hazards, ranking
from slz_landing.landing.ground_map import GroundMap
from slz_landing.landing.hazards import Verdict
from slz_landing.landing.inspection import Inspector
from slz_landing.landing.keeper import Keeper, id_of
from slz_landing.landing.kinds import note_verdict
from slz_landing.landing.last_resort import judge_harm
from slz_landing.landing.layers import Layer, seen_cells, window_around
from slz_landing.landing.movers import Movers
from slz_landing.landing.search import Search

_LISTED = 5
_CAMERA_LOST_S = 1.2
_WHOLE_MAP_EVERY_S = 0.55
_NEAR_SITE_M = 8.0
_LEVEL_M_PER_M_CLIMBED = 2.0


class Selector:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.ground = ground = GroundMap(self._config)
        self.movers = Movers(ground)
        self._inspector, self._keeper = (
            Inspector(self._config, ground),
            Keeper(self._config, ground),
        )
        self._heard_s = dict.fromkeys(self._config.cameras, -math.inf)
        self._search: Search | None = None
        self._ranked = SiteList(-math.inf, -1, ())
        self._has_news = False

    def add(self, evidence: Evidence) -> None:
        if isinstance(evidence, MotionEvidence):
            self.ground.drift = evidence.drift
            self.movers.add_residue(evidence)
        elif isinstance(evidence, RoughnessEvidence):
            self.ground.add_unevenness(evidence)
        else:
            self._add_view(evidence)

    def _add_view(self, evidence: DepthEvidence | SemanticEvidence) -> None:
        sensor = "depth" if isinstance(evidence, DepthEvidence) else "colour"
        if evidence.view.stamp_s < self._heard_s[sensor] - TURNED_BACK_S:
            self._start_afresh()
        if evidence.view.height_m < BLIND_HEIGHT_M:
            return
        self._heard_s[sensor], self._has_news = evidence.view.stamp_s, True
        if isinstance(evidence, DepthEvidence):
            self.ground.add_depth(evidence)
        else:
            self.ground.add_semantics(evidence)
        if self.ground.view is evidence.view:
            self.movers.add(evidence)

    def select(self, context: Context) -> SiteList | None:
        """The best sites, with the chosen one while it holds. None if there is no news."""
        ground, lost = self.ground, self._lost_camera()
        stamp_s = min(at_s for camera, at_s in self._heard_s.items() if camera != lost)
        if ground.view is None or not self._has_news or math.isinf(stamp_s):
            return None
        self._has_news = False
        ground.working = self._config.without(lost)
        self._inspector.follow(context.landing)
        self.movers.follow(context.landing)
        self.movers.predict(stamp_s)
        listed = SiteList(stamp_s, ground.view.origin.resets, (), lost)
        sites = self._recheck(context, listed) or self._rank(context, listed)
        chosen = next((site for site in sites if site.id == context.site_id), None)
        self._keeper.watch(context.site_id, chosen, stamp_s)
        sites.sort(key=lambda site: cost(site.risk, self._flight_m(site)))
        return replace(listed, sites=tuple(sites))

    def _lost_camera(self) -> str:
        newest_s, first_s = max(self._heard_s.values()), self.ground.epoch_s
        silent = (
            c for c, s in self._heard_s.items() if newest_s - max(s, first_s) > _CAMERA_LOST_S
        )
        return next(silent, "")

    def _recheck(self, context: Context, listed: SiteList) -> list[Site]:
        """Between rankings, only the chosen site is judged again. Nothing if that is not enough."""
        ranked, ground = self._ranked, self.ground
        since_s = listed.stamp_s - ranked.stamp_s
        chosen = next((site for site in ranked.sites if site.id == context.site_id), None)
        if not (chosen and since_s < _WHOLE_MAP_EVERY_S and listed.resets == ranked.resets):
            return []
        reach_m = self._config.keep_out_m + _NEAR_SITE_M
        window = ground.window(chosen.position_enu_m - ground.shift_enu_m, reach_m)
        corner, verdict = self._judge(window, context)
        if (cell := self._keeper.kept_cell(chosen.id, corner, verdict)) is None:
            return []
        others = [
            replace(site, age_s=site.age_s + since_s)
            for site in ranked.sites
            if site is not chosen
            and (
                math.dist(site.position_enu_m, chosen.position_enu_m) > _NEAR_SITE_M
                or self._still_fits(site, corner, verdict)
            )
        ]
        return [*others, self._site(chosen.id, cell, corner, verdict, context, listed)]

    def _still_fits(self, site: Site, corner: Array, verdict: Verdict) -> bool:
        cell = self.ground.cell(site.position_enu_m - self.ground.shift_enu_m) - corner
        return bool(np.isfinite(ranking.risks(verdict.at(cell), self._config)).any())

    def _rank(self, context: Context, listed: SiteList) -> list[Site]:
        ground, config = self.ground, self._config
        window = self._seen_window()
        if config.depth.enabled:
            hazards.note_levels(ground.layers[:, window[0], window[1]])
        corner, verdict = self._judge(window, context)
        note_verdict(ground.layers[:, window[0], window[1]], verdict, context.is_forced_landing)
        search = self._follow_search(context)
        from_start_m = ranking.distances_m(
            verdict.doubt.shape, ground.cell(search.start_m) - corner
        )
        allowed = from_start_m <= config.flight.search_radius_m
        best = ranking.best_cells(verdict, config, ground.cell(ground.vehicle_m) - corner, allowed)
        cells = {id_of(cell + corner + ground.corner): cell for cell in islice(best, _LISTED)}
        if context.site_id is not None:
            cells.pop(context.site_id, None)
            if (kept := self._keeper.kept_cell(context.site_id, corner, verdict)) is not None:
                cells[context.site_id] = kept
        sites = [self._site(*entry, corner, verdict, context, listed) for entry in cells.items()]
        # Depth would take water for ground, so by itself it may not look for more.
        may_search = context.landing and (listed.lost_camera != "colour" or context.forced)
        if not sites and may_search and (lookout_m := search.lookout_m(ground)) is not None:
            lookout_id = id_of(ground.cell(lookout_m) + ground.corner) + LOOKOUT_IDS
            sites = [self._inspector.lookout(lookout_id, lookout_m)]
        self._ranked = replace(listed, sites=tuple(sites))
        return sites

    def _follow_search(self, context: Context) -> Search:
        ground, fence_m = self.ground, context.fence_centre_enu_m
        if not context.landing or self._search is None:
            self._search = Search(self._config, ground.vehicle_m)
        if context.landing and fence_m is not None:
            self._search.move_to(fence_m - ground.shift_enu_m)
        return self._search

    def _seen_window(self) -> tuple[slice, slice]:
        layers = self.ground.layers
        return window_around(seen_cells(layers) | np.isfinite(layers[Layer.CEILING]))

    def _judge(self, window: tuple[slice, slice], context: Context) -> tuple[Array, Verdict]:
        """The window's south-west cell, and the verdict on it."""
        layers, working = self.ground.layers[:, window[0], window[1]], self.ground.working
        if context.is_forced_landing:
            verdict = judge_harm(layers, self._config, working)
        else:
            verdict = hazards.judge(layers, self._config, working, context.landing)
            hazards.note_open_ground(layers, verdict)
        return np.array([window[1].start, window[0].start]), verdict

    def _site(
        self,
        site_id: int,
        cell: Array,
        corner: Array,
        verdict: Verdict,
        context: Context,
        listed: SiteList,
    ) -> Site:
        centre_m, forced = self.ground.centre_m(cell + corner), context.is_forced_landing
        return self._inspector.site(site_id, centre_m, verdict.at(cell), listed.stamp_s, forced)

    def _flight_m(self, site: Site) -> float:
        """A climb counts as the level flight that takes as long as it and the descent after it."""
        vehicle_m = self.ground.vehicle_m + self.ground.shift_enu_m
        climb_m = max(site.transit_up_m - vehicle_m[2], 0.0)
        return math.dist(site.position_enu_m[:2], vehicle_m[:2]) + _LEVEL_M_PER_M_CLIMBED * climb_m
