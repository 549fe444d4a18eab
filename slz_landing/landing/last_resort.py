"""The verdict for a forced landing: bad ground only counts against a cell. People still veto."""

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.landing.hazards import Verdict, local_relief_m, room_m, verdict_on
from slz_landing.landing.layers import Layer, seen_cells
from slz_landing.landing.vetoes import UNEVEN_SHARE, good_and_doubt

_WOULD_STRIKE_M, _LYING_M = 1.0, 0.2
_WRECKING_M, _WOULD_TIP_M = 0.4, 0.5
_AWAY_M = 4.0
# Parallax misplaces an edge by about three cells.
_ABOUT_AN_EDGE = np.ones((7, 7), np.uint8)


def judge_harm(layers: Array, fitted: Config, working: Config) -> Verdict:
    """Its doubt is the likely harm. Only the unseen, and what would strike or tip it, are out."""
    relief_m = np.nan_to_num(local_relief_m(layers))
    unsafe = ~good_and_doubt(layers, fitted, working, will_look_closer=True)[0]
    uneven = np.maximum.reduce([relief_m / _WRECKING_M, layers[Layer.RAISED], layers[Layer.BUMP]])
    harm = 0.5 * (np.minimum(uneven, 1) + (layers[Layer.TRAFFIC] > 0)) + np.float32(0.2) * unsafe
    if fitted.colour.enabled:
        harm += 0.5 * (1 - layers[Layer.GROUND])
    seen = cv2.morphologyEx(seen_cells(layers).view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3)))
    # Without colour, a low bump may be someone lying down.
    tallest_m = _WOULD_STRIKE_M if working.colour.enabled else _LYING_M
    possible = (seen > 0) & (relief_m < tallest_m) & (layers[Layer.REFUSED] == 0)
    if not working.depth.enabled:
        raised = (layers[Layer.RAISED] >= UNEVEN_SHARE).view(np.uint8)
        possible &= cv2.morphologyEx(raised, cv2.MORPH_GRADIENT, _ABOUT_AN_EDGE) == 0
    verdict = verdict_on(layers, possible, harm, working, True)
    # A step need only miss the vehicle: a wider berth would drive it from gardens onto roofs.
    step_clearance_m = room_m(relief_m < _WOULD_TIP_M) + fitted.site.margin_m
    clearance_m = np.minimum(verdict.clearance_m, step_clearance_m)
    # Room to spare must not outweigh what the vehicle would come down on.
    clearance_m = np.minimum(clearance_m, fitted.site_radius_m + 0.5)
    return Verdict(
        clearance_m,
        np.minimum(verdict.person_distance_m, fitted.keep_out_m + _AWAY_M),
        verdict.doubt,
    )
