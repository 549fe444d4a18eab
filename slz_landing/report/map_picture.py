"""The ground map as a picture, with sites on it."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.drawing import WHITE, write
from slz_landing.core.sites import Site
from slz_landing.landing.kinds import Kind, cell_kinds
from slz_landing.landing.layers import CELL_M
from slz_landing.landing.selector import Selector

_ZOOM = 2
UNSEEN, HAZARD, GOOD, PERSON = (30, 34, 40), (130, 125, 120), (70, 170, 90), (255, 40, 110)


@dataclass(frozen=True)
class MapCells:
    """Masks whose rows run north."""

    corner_en_m: Array
    """South-west, in the map's steady frame."""
    seen: Array
    good: Array
    person: Array | None = None

    @classmethod
    def of(cls, selector: Selector) -> "MapCells":
        kinds, corner_m = cell_kinds(selector.ground.layers), selector.ground.corner * CELL_M
        return cls(corner_m, kinds != Kind.UNSEEN, kinds == Kind.GOOD, kinds == Kind.PERSON)

    def painted(self) -> Array:
        """RGB with north up, one pixel a cell."""
        kinds = np.where(self.good, 2, self.seen.view(np.uint8))
        if self.person is not None:
            kinds[self.person] = 3
        return np.array([UNSEEN, HAZARD, GOOD, PERSON], np.uint8).take(kinds[::-1], axis=0)


def map_picture(selector: Selector, sites: Iterable[tuple[int, Site]]) -> Array:
    """North is up. Each site is numbered, inside a circle as wide as its clearance."""
    ground, cells = selector.ground, MapCells.of(selector).painted()
    picture = cv2.resize(cells, None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_NEAREST)
    for number, site in sites:
        x, y = (_ZOOM * ground.cell(site.position_enu_m - ground.shift_enu_m)).tolist()
        y = len(picture) - y
        cv2.circle(picture, (x, y), round(_ZOOM * site.clearance_m / CELL_M), WHITE, 2, cv2.LINE_AA)
        write(picture, str(number), (x - 6, y + 6), WHITE, 0.6)
    legend = (
        f"{len(cells) * CELL_M:.0f} m across, north up. "
        "Green: good ground. Grey: hazard. Pink: maybe a person."
    )
    write(picture, legend, (12, len(picture) - 12), WHITE, 0.6)
    return picture
