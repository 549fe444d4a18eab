"""What each stage saw, as small RGB pictures, and the colours that explain them."""

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.drawing import Rgb
from slz_landing.landing.layers import PERSON_THRESHOLD
from slz_landing.report.map_picture import GOOD, HAZARD, PERSON, UNSEEN

ROUGHEST_M = 2.0
_SIDE_PX = 400
_ACCEPTED, _REFUSED = (40, 200, 170), (235, 130, 40)
_VERDICTS = np.array([_REFUSED, _ACCEPTED], np.uint8)
_TINT = 0.5
_RAMP = cv2.applyColorMap(np.arange(256, dtype=np.uint8)[:, None], cv2.COLORMAP_VIRIDIS)[:, 0, ::-1]

LEGENDS: dict[str, dict[str, Rgb]] = {
    "map": {"Good": GOOD, "Hazard or unsure": HAZARD, "Maybe a person": PERSON, "Unseen": UNSEEN},
    "segmentation": {"Ground": _ACCEPTED, "Not ground": _REFUSED, "Person": PERSON},
    "depth": {"Landable": _ACCEPTED, "Not landable": _REFUSED, "No return": UNSEEN},
    "roughness": {
        "Flat": tuple(_RAMP[0].tolist()),
        f"{ROUGHEST_M / 2:g} m": tuple(_RAMP[128].tolist()),
        f"{ROUGHEST_M:g} m or more": tuple(_RAMP[-1].tolist()),
    },
}


def camera_panel(rgb: Array) -> Array:
    return _fitted(rgb, cv2.INTER_AREA)


def segmentation_panel(rgb: Array, ground: Array, person: Array | None = None) -> Array:
    """`ground` and `person` are probabilities over the whole picture, at any size."""
    grey = cv2.cvtColor(camera_panel(rgb), cv2.COLOR_RGB2GRAY)
    size = grey.shape[::-1]
    tint = _VERDICTS.take(cv2.resize(ground, size) > 0.5, axis=0)
    picture = _tinted(grey, tint)
    if person is not None:
        picture[cv2.resize(person, size) >= PERSON_THRESHOLD] = PERSON
    return picture


def depth_panel(depth_m: Array, landable: Array) -> Array:
    """Nearer is lighter. `landable` is a mask over the whole picture, at any size."""
    depth_m = _fitted(depth_m, cv2.INTER_NEAREST)
    returned = np.isfinite(depth_m) & (depth_m > 0)
    if not returned.any():
        return np.full((*depth_m.shape, 3), UNSEEN, np.uint8)
    farthest_m = float(np.percentile(depth_m[returned][::16], 98))
    raised = 1 - np.where(returned, depth_m, farthest_m) / farthest_m
    grey = cv2.medianBlur(np.clip(70 + 450 * raised, 0, 255).astype(np.uint8), 3)
    zones = cv2.resize(landable.astype(np.uint8), grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
    picture = _tinted(grey, _VERDICTS.take(zones > 0, axis=0))
    # Single holes would only be speckle.
    picture[cv2.medianBlur(returned.view(np.uint8), 3) == 0] = UNSEEN
    return picture


def roughness_panel(relief_m: Array) -> Array:
    """One pixel a cell. `relief_m` has north up, and NaN where nothing is known."""
    shade = np.clip(np.nan_to_num(relief_m) / ROUGHEST_M, 0, 1)
    picture = _RAMP[(255 * shade).astype(np.uint8)]
    picture[np.isnan(relief_m)] = UNSEEN
    return picture


def _fitted(pixels: Array, interpolation: int) -> Array:
    zoom = min(_SIDE_PX / max(pixels.shape[:2]), 1.0)
    size = [max(round(zoom * side), 1) for side in pixels.shape[1::-1]]
    return cv2.resize(pixels, size, interpolation=interpolation)


def _tinted(grey: Array, tint: Array) -> Array:
    return cv2.addWeighted(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), 1 - _TINT, tint, _TINT, 0)
