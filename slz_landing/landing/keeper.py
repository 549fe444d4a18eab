"""Keeps the chosen site on the map, and gives it up if a long look cannot confirm it.

A site's id is its world-fixed cell number, so it means the same ground in every list.
"""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.core.sites import LOOKOUT_IDS, Site, Standing
from slz_landing.landing import ranking
from slz_landing.landing.ground_map import GroundMap
from slz_landing.landing.hazards import Verdict
from slz_landing.landing.layers import CELL_M

_ID_SPAN = math.isqrt(LOOKOUT_IDS)
_NUDGE_M = 2.0
_NUDGE_PER_M_OF_HEIGHT = 0.17
_RISK_OF_ANY_NUDGE, _RISK_PER_M_NUDGED = 0.01, 0.08
_PATIENCE_S = 7.0
_STEEP_REFUSED_M = 2.5
_SETBACK_M, _SETBACK = 3.0, 0.4


def id_of(world_cell: Array) -> int:
    return int(world_cell[0] % _ID_SPAN * _ID_SPAN + world_cell[1] % _ID_SPAN)


class Keeper:
    def __init__(self, config: Config, ground: GroundMap) -> None:
        self._config, self._ground = config, ground
        self._chosen: tuple[int, Array] | None = None
        self._last: Site | None = None
        self._progress_s = 0.0

    def kept_cell(self, site_id: int, corner: Array, verdict: Verdict) -> Array | None:
        """The site's cell in the verdict if it still fits, moved a little if that is better."""
        if site_id >= LOOKOUT_IDS:
            return None
        world_corner = corner + self._ground.corner
        first = (np.array(divmod(site_id, _ID_SPAN)) - world_corner) % _ID_SPAN
        moved = self._chosen and self._chosen[0] == site_id
        cell = self._chosen[1] - world_corner if self._chosen and moved else first
        if (cell < 0).any() or (cell >= verdict.doubt.shape[::-1]).any():
            return None
        reach = round(_NUDGE_M / CELL_M)
        low, high = np.clip(first - reach, 0, cell), np.maximum(first + reach, cell) + 1
        near = verdict.part(np.s_[low[1] : high[1], low[0] : high[0]])
        risk = ranking.risks(near, self._config)
        move_m = ranking.distances_m(near.doubt.shape, cell - low)
        risk += _RISK_PER_M_NUDGED * move_m + _RISK_OF_ANY_NUDGE * (move_m > 0)
        risk[move_m > _NUDGE_PER_M_OF_HEIGHT * self._ground.height_m] = np.inf
        row, column = np.unravel_index(np.argmin(risk), risk.shape)
        if np.isinf(risk[row, column]):
            return None
        cell = low + np.array([column, row])
        self._chosen = (site_id, cell + world_corner)
        return cell

    def watch(self, site_id: int | None, chosen: Site | None, stamp_s: float) -> None:
        """`chosen` is the list's entry for the site of that id, if it still has one."""
        ground, config, last = self._ground, self._config, self._last
        self._last = chosen if chosen and chosen.standing is not Standing.LOOKOUT else None
        if last and last.id == site_id and chosen is None:
            # From further off it will look good again, and the vehicle would dither.
            ground.doubt(last.position_enu_m - ground.shift_enu_m, _SETBACK_M, _SETBACK)
        if not (chosen and chosen.standing is Standing.CANDIDATE):
            self._progress_s = stamp_s
            return
        centre_m = (chosen.position_enu_m - ground.shift_enu_m)[:2]
        low = ground.height_m < config.flight.check_height_m + 1.0
        if not (low and math.dist(centre_m, ground.vehicle_m[:2]) < 1.5):
            self._progress_s = stamp_s
        elif (
            ground.working.needs_parallax
            and ground.soundings.are_even(centre_m, config.vehicle) is False
        ):
            ground.refuse(centre_m, _STEEP_REFUSED_M)
        elif stamp_s - self._progress_s > _PATIENCE_S:
            ground.refuse(centre_m, config.site_radius_m)
