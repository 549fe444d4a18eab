"""Risk of each cell as a site, and the best few that lie well apart."""

from collections.abc import Iterator

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.core.sites import cost
from slz_landing.landing.hazards import Verdict
from slz_landing.landing.layers import CELL_M

_AMPLE_MARGIN_M = 3.0
_AMPLE_PERSON_MARGIN_M = 7.0
_APART_M = 4.0
# A new site needs this much to spare, so that noise does not take it away again at once.
_SPARE_M = 0.2


def risks(verdict: Verdict, config: Config, spare_m: float = 0.0) -> Array:
    """From 0 to 1 where the vehicle fits, and infinite elsewhere."""
    margin_m = verdict.clearance_m - config.site_radius_m
    person_margin_m = verdict.person_distance_m - config.keep_out_m
    risk = (
        0.4 * np.maximum(1 - margin_m / _AMPLE_MARGIN_M, 0)
        + 0.3 * np.maximum(1 - person_margin_m / _AMPLE_PERSON_MARGIN_M, 0)
        + 0.3 * verdict.doubt
    )
    risk[np.minimum(margin_m, person_margin_m) < spare_m] = np.inf
    return np.asarray(risk)


def distances_m(shape: tuple[int, ...], cell: Array) -> Array:
    """From every cell to the one at (column, row)."""
    east = np.arange(shape[1], dtype=np.float32) - float(cell[0])
    north = np.arange(shape[0], dtype=np.float32)[:, None] - float(cell[1])
    return np.asarray(np.sqrt(east**2 + north**2) * CELL_M)


def best_cells(
    verdict: Verdict, config: Config, vehicle_cell: Array, allowed: Array | None = None
) -> Iterator[Array]:
    """(column, row) of sites, best first."""
    costs = np.asarray(
        cost(risks(verdict, config, _SPARE_M), distances_m(verdict.doubt.shape, vehicle_cell))
    )
    if allowed is not None:
        costs[~allowed] = np.inf
    while True:
        row, column = np.unravel_index(np.argmin(costs), costs.shape)
        if np.isinf(costs[row, column]):
            return
        yield np.array([column, row])
        cv2.circle(costs, (int(column), int(row)), round(_APART_M / CELL_M), (np.inf,), -1)
