"""Fuses evidence into the ground map, and ranks the sites on it.

A site's id is its world-fixed cell number, so it means the same ground in every list.
"""

import math
from itertools import islice

import cv2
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
from slz_landing.core.sites import Context, Site, SiteList, Standing
from slz_landing.landing import ranking
from slz_landing.landing.ground_map import CELLS, GroundMap
from slz_landing.landing.hazards import Verdict, judge
from slz_landing.landing.inspection import Inspector
from slz_landing.landing.layers import CELL_M, Layer, seen_cells
from slz_landing.landing.search import Search

_LISTED = 5
_ID_SPAN = 1 << 15
_NUDGE_M = 1.0
_NUDGE_PER_M_OF_HEIGHT = 0.17
_RISK_OF_ANY_NUDGE, _RISK_PER_M_NUDGED = 0.01, 0.08
_PATIENCE_S = 7.0
_TIME_TURNED_BACK_S = 1.0


class Selector:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.ground = GroundMap(self._config)
        self.clearance_m = np.zeros((CELLS, CELLS), np.float32)
        """For display: the latest verdict, over the whole map."""
        self._inspector = Inspector(self._config, self.ground)
        self._heard_s = dict.fromkeys(self._config.cameras, -math.inf)
        self._search: Search | None = None
        self._chosen: tuple[int, Array] | None = None
        self._progress_s, self._listed_s = 0.0, -math.inf

    def add(self, evidence: Evidence) -> None:
        if isinstance(evidence, MotionEvidence):
            self.ground.drift = evidence.drift
        elif isinstance(evidence, RoughnessEvidence):
            self.ground.add_unevenness(evidence)
        else:
            self._add_view(evidence)

    def _add_view(self, evidence: DepthEvidence | SemanticEvidence) -> None:
        sensor = "depth" if isinstance(evidence, DepthEvidence) else "colour"
        if evidence.view.stamp_s < self._heard_s[sensor] - _TIME_TURNED_BACK_S:
            self._start_afresh()
        if evidence.view.height_m < BLIND_HEIGHT_M:
            return
        self._heard_s[sensor] = evidence.view.stamp_s
        if isinstance(evidence, DepthEvidence):
            self.ground.add_depth(evidence)
        else:
            self.ground.add_semantics(evidence)

    def select(self, context: Context) -> SiteList | None:
        """The best sites, with the chosen one while it holds. None until each camera has news."""
        ground, stamp_s = self.ground, min(self._heard_s.values())
        if ground.view is None or stamp_s == self._listed_s:
            return None
        self._listed_s = stamp_s
        self._inspector.follow(context.landing)
        if not context.landing or self._search is None:
            self._search = Search(self._config, ground.vehicle_m)
        corner, verdict = self._judge_seen_part(context.landing)
        from_start_m = ranking.distances_m(
            verdict.doubt.shape, ground.cell(self._search.start_m) - corner
        )
        allowed = from_start_m <= self._config.flight.search_radius_m
        best = ranking.best_cells(
            verdict, self._config, ground.cell(ground.vehicle_m) - corner, allowed
        )
        cells = {_id_of(cell + corner + ground.corner): cell for cell in islice(best, _LISTED)}
        if context.site_id is not None:
            cells.pop(context.site_id, None)
            if (kept := self._kept_cell(context.site_id, corner, verdict)) is not None:
                cells[context.site_id] = kept
        sites = [
            self._inspector.site(
                site_id, ground.centre_m(cell + corner), _at(verdict, cell), stamp_s
            )
            for site_id, cell in cells.items()
        ]
        self._give_up_if_stuck(next((s for s in sites if s.id == context.site_id), None), stamp_s)
        if (
            not sites
            and context.landing
            and (lookout_m := self._search.lookout_m(ground)) is not None
        ):
            lookout_id = _id_of(ground.cell(lookout_m) + ground.corner) + _ID_SPAN**2
            sites = [self._inspector.lookout(lookout_id, lookout_m)]
        sites.sort(key=lambda site: ranking.cost(site.risk, self._flight_m(site)))
        return SiteList(stamp_s, ground.view.origin.resets, tuple(sites))

    def _judge_seen_part(self, landing: bool) -> tuple[Array, Verdict]:
        layers = self.ground.layers
        seen = seen_cells(layers) | np.isfinite(layers[Layer.CEILING])
        left, bottom, width, height = cv2.boundingRect(seen.view(np.uint8))
        window = np.s_[bottom : bottom + max(height, 1), left : left + max(width, 1)]
        verdict = judge(layers[:, window[0], window[1]], self._config, will_look_closer=landing)
        self.clearance_m[:] = 0.0
        self.clearance_m[window] = verdict.clearance_m
        return np.array([left, bottom]), verdict

    def _kept_cell(self, site_id: int, corner: Array, verdict: Verdict) -> Array | None:
        """The chosen site's cell if it still fits, moved a little if that is clearly better."""
        if site_id >= _ID_SPAN**2:
            return None
        world_corner = corner + self.ground.corner
        first = (np.array(divmod(site_id, _ID_SPAN)) - world_corner) % _ID_SPAN
        cell = (
            self._chosen[1] - world_corner if self._chosen and self._chosen[0] == site_id else first
        )
        if (cell < 0).any() or (cell >= verdict.doubt.shape[::-1]).any():
            return None
        reach = round(_NUDGE_M / CELL_M)
        low, high = np.clip(first - reach, 0, cell), np.maximum(first + reach, cell) + 1
        near = verdict.part(np.s_[low[1] : high[1], low[0] : high[0]])
        risk, move_m = (
            ranking.risks(near, self._config),
            ranking.distances_m(near.doubt.shape, cell - low),
        )
        risk += _RISK_PER_M_NUDGED * move_m + _RISK_OF_ANY_NUDGE * (move_m > 0)
        risk[move_m > _NUDGE_PER_M_OF_HEIGHT * self.ground.height_m] = np.inf
        row, column = np.unravel_index(np.argmin(risk), risk.shape)
        if np.isinf(risk[row, column]):
            return None
        cell = low + np.array([column, row])
        self._chosen = (site_id, cell + world_corner)
        return cell

    def _give_up_if_stuck(self, chosen: Site | None, stamp_s: float) -> None:
        """Rule out a candidate that a close, long look has failed to confirm."""
        low = self.ground.height_m < self._config.flight.check_height_m + 1.0
        if not (
            chosen
            and chosen.standing is Standing.CANDIDATE
            and low
            and self._flight_m(chosen) < 1.0
        ):
            self._progress_s = stamp_s
        elif stamp_s - self._progress_s > _PATIENCE_S:
            self.ground.refuse(
                chosen.position_enu_m - self.ground.shift_enu_m, self._config.site_radius_m
            )

    def _flight_m(self, site: Site) -> float:
        return math.dist(
            site.position_enu_m[:2], (self.ground.vehicle_m + self.ground.shift_enu_m)[:2]
        )


def _id_of(world_cell: Array) -> int:
    return int(world_cell[0] % _ID_SPAN * _ID_SPAN + world_cell[1] % _ID_SPAN)


def _at(verdict: Verdict, cell: Array) -> Verdict:
    return verdict.part(np.s_[cell[1] : cell[1] + 1, cell[0] : cell[0] + 1])
