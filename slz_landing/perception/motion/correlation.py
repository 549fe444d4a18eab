"""Phase correlation of two textures, which declines to answer unless one shift stands out."""

from functools import cache

import cv2
import numpy as np

from slz_landing.core.arrays import Array

_PEAK_SIGMA_PX = 0.8
_LEAST_PEAK_IN_NOISE = 7.0
_RIVAL_SHARE = 0.6
_CLEARLY, _CLEAR_SHARE = 0.7, 0.5
_FAINT_SHARE, _BETTER_THAN_CHANCE = 0.4, 0.56


@cache
def _tapers(side: int) -> tuple[Array, Array]:
    """A window, and a low-pass filter under which the peak is a Gaussian."""
    hann = np.sqrt(np.hanning(side + 2)[1:-1], dtype=np.float32)
    frequencies = np.fft.fftfreq(side).astype(np.float32)
    low_pass = np.exp(-2 * (np.pi * _PEAK_SIGMA_PX * frequencies) ** 2)
    return np.outer(hann, hann), np.outer(low_pass, low_pass)


def spectrum(texture: Array) -> Array:
    windowed = texture * _tapers(len(texture))[0]
    return cv2.dft(windowed, flags=cv2.DFT_COMPLEX_OUTPUT).view(np.complex64)[..., 0]


def phase_shift_px(first: Array, second: Array) -> Array | None:
    """Columns and rows by which the content moved between two spectra. None if in doubt."""
    side, cross = len(first), second * first.conj()
    power = np.abs(cross)
    # Frequencies with next to no power hold only noise, which full whitening would amplify.
    cross *= _tapers(side)[1] / (power + 0.1 * power.mean() + np.float32(1e-9))
    surface = cv2.idft(cross[..., None].view(np.float32), flags=cv2.DFT_REAL_OUTPUT)
    place = np.array(cv2.minMaxLoc(surface)[3])
    surface = np.roll(surface, (3 - place[1], 3 - place[0]), (0, 1))
    top = surface[2:5, 2:5].copy()
    surface[:7, :7] = 0
    if top[1, 1] <= max(_LEAST_PEAK_IN_NOISE * surface.std(), surface.max() / _RIVAL_SHARE):
        return None
    before, peak, after = np.log(np.maximum([top[1], top[:, 1]], 0.02 * top[1, 1])).T
    fraction = 0.5 * (before - after) / np.minimum(before - 2 * peak + after, -1e-6)
    return (place + side // 2) % side - side // 2 + fraction


def mostly_alike(first: Array, second: Array) -> bool:
    """Whether two aligned grey plans share their finest detail: clearly over half of their area,
    or better than by chance even where it is faintest.

    The drone's shadow on a blank floor matches itself too, but only along its outline.
    """
    ours, theirs = (cv2.Laplacian(grey, cv2.CV_32F, ksize=3) for grey in (first, second))
    agreed = (ours * theirs > 0).astype(np.float32)
    if (cv2.blur(agreed, (5, 5)) > _CLEARLY).mean() > _CLEAR_SHARE:
        return True
    contrast = cv2.blur(np.abs(ours) + np.abs(theirs), (7, 7))
    return bool(
        agreed[contrast <= np.quantile(contrast, _FAINT_SHARE)].mean() > _BETTER_THAN_CHANCE
    )
