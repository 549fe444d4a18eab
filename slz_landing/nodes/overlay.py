"""A frame with its stage's objections, the sites and the status drawn on it. Needs no ROS.

Only hazards are tinted: one sensor can veto ground, but cannot call it safe.
"""

import textwrap
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.drawing import BLACK, WHITE, Rgb, ring, write
from slz_landing.core.evidence import DepthEvidence, Frame, SemanticEvidence
from slz_landing.landing.layers import PERSON_THRESHOLD
from slz_landing.landing.vetoes import LIKELY_GROUND
from slz_landing.nodes.shown import Spot

_SIDE_PX, _LINE_PX, _LETTER_PX = 640, 18, 9
_HAZARD, _PERSON = (255, 40, 40), (255, 0, 255)
_NEAREST_M = 0.1


def overlay(
    frame: Frame,
    evidence: SemanticEvidence | DepthEvidence,
    spots: Iterable[Spot],
    radius_m: float,
    caption: str,
) -> Array:
    """RGB, 640 pixels on its longer side. Each spot gets a ring of `radius_m`."""
    camera = frame.view.camera
    zoom = _SIDE_PX / max(camera.width, camera.height)
    size = (round(zoom * camera.width), round(zoom * camera.height))
    view = replace(frame.view, camera=camera.resized(*size))
    if isinstance(evidence, SemanticEvidence):
        picture = cv2.resize(frame.pixels, size)
        ground, _, person = evidence.meanings
        _tint(picture, ground < LIKELY_GROUND, _HAZARD)
        _tint(picture, person >= PERSON_THRESHOLD, _PERSON)
    else:
        picture = cv2.resize(_shaded(evidence.points_enu_m[..., 2]), size)
        _tint(picture, ~evidence.landable.astype(bool), _HAZARD)
    for spot in spots:
        seen = view.project(ring(spot.centre_enu_m, radius_m))
        if (seen[:, 2] > _NEAREST_M).all():
            outline = seen[:, :2].round().astype(np.int32)
            width_px = 4 if spot.is_chosen else 1
            cv2.polylines(picture, [outline], True, spot.colour, width_px, cv2.LINE_AA)
            left, top = outline.min(axis=0).tolist()
            _write_shadowed(picture, spot.label, left, top - 6, spot.colour)
    return captioned(picture, caption)


def blank() -> Array:
    return np.zeros((_SIDE_PX * 3 // 4, _SIDE_PX, 3), np.uint8)


def captioned(picture: Array, caption: str) -> Array:
    lines = textwrap.wrap(caption, max(picture.shape[1] // _LETTER_PX, 1))
    picture[: _LINE_PX * len(lines) + 8] //= 3
    for number, line in enumerate(lines, 1):
        _write_shadowed(picture, line, 6, _LINE_PX * number, WHITE)
    return picture


def _shaded(up_m: Array) -> Array:
    """Lighter is higher, and black is no return."""
    measured = np.isfinite(up_m)
    grey = np.zeros(up_m.shape, np.uint8)
    if measured.any():
        above_m = up_m[measured] - up_m[measured].min()
        grey[measured] = 90 + 165 * above_m / max(above_m.max(), 1.0)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)


def _tint(picture: Array, where: Array, colour: Rgb) -> None:
    mask = cv2.resize(
        where.view(np.uint8), picture.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT
    )
    mixing = np.column_stack([0.6 * np.eye(3), 0.4 * np.array(colour)])
    cv2.copyTo(cv2.transform(picture, mixing), mask, picture)


def _write_shadowed(picture: Array, text: str, x: int, y: int, colour: Rgb) -> None:
    write(picture, text, (x + 1, y + 1), BLACK, 0.5)
    write(picture, text, (x, y), colour, 0.5)
