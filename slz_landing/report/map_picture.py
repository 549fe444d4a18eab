"""The ground map as a picture, with sites on it."""

from collections.abc import Iterable

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.sites import Site
from slz_landing.landing.hazards import PERSON_THRESHOLD
from slz_landing.landing.layers import CELL_M, Layer, seen_cells
from slz_landing.landing.selector import Selector

_ZOOM = 2
_UNSEEN, _HAZARD, _GOOD, _PERSON = (30, 34, 40), (130, 125, 120), (70, 170, 90), (255, 40, 110)
_WHITE = (255, 255, 255)


def map_picture(selector: Selector, sites: Iterable[tuple[int, Site]]) -> Array:
    """North is up. Each site is numbered, inside a circle as wide as its clearance."""
    ground = selector.ground
    cells = np.full((*selector.clearance_m.shape, 3), _UNSEEN, np.uint8)
    cells[seen_cells(ground.layers)] = _HAZARD
    cells[selector.clearance_m > 0] = _GOOD
    cells[ground.layers[Layer.PERSON] >= PERSON_THRESHOLD] = _PERSON
    picture = cv2.resize(cells[::-1], None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_NEAREST)
    for number, site in sites:
        x, y = (_ZOOM * ground.cell(site.position_enu_m - ground.shift_enu_m)).tolist()
        y = len(picture) - y
        cv2.circle(
            picture, (x, y), round(_ZOOM * site.clearance_m / CELL_M), _WHITE, 2, cv2.LINE_AA
        )
        _write(picture, str(number), x - 6, y + 6)
    legend = "Green: good ground. Grey: hazard. Pink: maybe a person."
    _write(
        picture, f"{len(cells) * CELL_M:.0f} m across, north up. {legend}", 12, len(picture) - 12
    )
    return picture


def _write(picture: Array, text: str, x: int, y: int) -> None:
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.6, _WHITE, 1, cv2.LINE_AA)
