"""The depth-superpixel method as its paper gives it, to be measured against. It does not fly.

One thing is mended, because nothing works without it: equations 16 and 17 get the box's origin.
"""

from dataclasses import dataclass

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import Frame
from slz_landing.perception.depth.planes import fit_planes
from slz_landing.perception.depth.quickshift import quickshift

_KERNEL_PX, _MAX_DISTANCE_PX = 3.0, 6.0
_GREY_SPAN = 100.0
_MAX_SQUARE_ERROR_M2 = 0.4


@dataclass(frozen=True)
class PaperZones:
    superpixels: Array
    flat: Array
    """For each superpixel: nearly a plane, of any slope, and not at the picture's border."""
    features: Array


def paper_zones(frame: Frame) -> PaperZones:
    """For depth with a return at every pixel."""
    depth_m = frame.pixels
    # The paper segments depth shown as a grey picture, whose lightness runs from 0 to 100.
    grey = (depth_m - depth_m.min()) * _GREY_SPAN / max(float(np.ptp(depth_m)), 1e-6)
    superpixels = quickshift(grey, _KERNEL_PX, _MAX_DISTANCE_PX)
    planes = fit_planes(frame.view.points(depth_m), superpixels)
    features, inside = box_features(depth_m, superpixels)
    return PaperZones(superpixels, inside & (planes.rms_m**2 <= _MAX_SQUARE_ERROR_M2), features)


def box_features(depth_m: Array, superpixels: Array) -> tuple[Array, Array]:
    """Equations 15 to 18: (superpixels, 9) features, and which keep clear of the border."""
    numbers = superpixels.ravel()
    homogenised_m = (np.bincount(numbers, depth_m.ravel()) / np.bincount(numbers))[superpixels]
    inside, samples = np.ones(numbers.max() + 1, bool), []
    for along, size in zip(np.indices(depth_m.shape), depth_m.shape, strict=True):
        low, high = np.full(len(inside), size), np.zeros(len(inside), int)
        np.minimum.at(low, numbers, along.ravel())
        np.maximum.at(high, numbers, along.ravel())
        inside &= (low > 0) & (high < size - 1)
        samples.append(np.column_stack([low, (low + high) // 2, high]))
    heights_m = homogenised_m[samples[0][:, :, None], samples[1][:, None, :]].reshape(-1, 9)
    features = heights_m - heights_m[:, 4:5]
    features[:, 4] = heights_m[:, 4]
    return features.astype(np.float32), inside
