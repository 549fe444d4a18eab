"""Random fields for textures, terrain and sensor noise."""

import cv2
import numpy as np

from slz_landing.core.arrays import Array


def smooth_noise(rng: np.random.Generator, shape: tuple[int, ...], period_px: float) -> Array:
    """A float32 field of about unit deviation, whose blobs are `period_px` across."""
    coarse = [int(side / max(period_px, 1.0)) + 2 for side in shape[:2]]
    field = rng.standard_normal(coarse, np.float32)
    return cv2.resize(field, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def fractal_noise(rng: np.random.Generator, shape: tuple[int, ...], *periods_px: float) -> Array:
    """The sum of one smooth field for each period, again of about unit deviation."""
    total = np.zeros(shape[:2], np.float32)
    for period in periods_px:
        total += smooth_noise(rng, shape, period)
    return total / len(periods_px) ** 0.5
