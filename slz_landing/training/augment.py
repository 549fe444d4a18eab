"""Changes that make a few gardens stand for many places and cameras."""

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.surfaces import Surface
from slz_landing.sim.noise import fractal_noise, smooth_noise
from slz_landing.training.labels import IGNORE
from slz_landing.training.sources import log_uniform

Sample = tuple[Array, Array]


def cut_out_people(pairs: list[Sample]) -> list[Sample]:
    """Each labelled person as a square of RGB and a float mask, with room to be turned."""
    cutouts = []
    for rgb, codes in pairs:
        count, blobs, stats, _ = cv2.connectedComponentsWithStats(
            (codes == Surface.PERSON).astype(np.uint8)
        )
        for blob in range(1, count):
            left, top, width, height, area = stats[blob]
            if area >= 80:
                centre, side = (left + width / 2, top + height / 2), int(1.2 * max(width, height))
                mask = cv2.getRectSubPix((blobs == blob).astype(np.float32), (side, side), centre)
                cutouts.append((cv2.getRectSubPix(rgb, (side, side), centre), mask))
    return cutouts


def paste_person(rng: np.random.Generator, sample: Sample, cutout: Sample) -> None:
    rgb, codes = sample
    side = int(np.clip(len(cutout[1]) * rng.uniform(0.35, 1.0), 10, 90))
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1.0)
    person, mask = (
        cv2.warpAffine(
            cv2.resize(layer, (side, side), interpolation=cv2.INTER_AREA), turn, (side, side)
        )
        for layer in cutout
    )
    top, left = rng.integers(0, len(codes) - side, 2)
    window = np.s_[top : top + side, left : left + side]
    rgb[window] = cv2.blendLinear(person, rgb[window], mask, 1 - mask)
    codes[window][mask > 0.5] = Surface.PERSON


def coarsen(rng: np.random.Generator, sample: Sample) -> Sample:
    """As a poor lens or a coarse orthophoto shows it: no detail but grain."""
    rgb, codes = sample
    factor = log_uniform(rng, 1.5, 7.0)
    small = cv2.resize(rgb, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    grain = 1 + rng.uniform(0, 0.07) * fractal_noise(rng, codes.shape, 1.5, 3, 8)
    blurred = cv2.resize(small, codes.shape[::-1]) * grain[..., None]
    if factor > 3.0:
        codes = np.where(codes == Surface.PERSON, IGNORE, codes).astype(np.uint8)
    return cv2.convertScaleAbs(blurred), codes


def recolour(rng: np.random.Generator, rgb: Array) -> Array:
    """Other light and another camera: exposure, colour cast, haze, shade, blur and noise."""
    saturation = log_uniform(rng, 0.55, 1.45) if rng.random() > 0.04 else 0.0
    mix = saturation * np.eye(3) + (1 - saturation) / 3 + rng.normal(0, 0.025, (3, 3))
    gamma, gain = log_uniform(rng, 0.65, 1.4), log_uniform(rng, 0.7, 1.35)
    haze = rng.uniform(-10, 30)
    curve = np.clip(255 * (np.arange(256) / 255) ** gamma * gain * (1 - haze / 255) + haze, 0, 255)
    picture: Array = cv2.LUT(cv2.transform(rgb, mix), curve.astype(np.float32))
    if rng.random() < 0.2:
        cloud = smooth_noise(rng, rgb.shape, log_uniform(rng, 25, 120)) - 0.6
        picture *= 1 - rng.uniform(0.2, 0.6) * np.clip(cloud * 12, 0, 1)[..., None]
    if rng.random() < 0.25:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 1.2))
    if rng.random() < 0.5:
        picture += rng.uniform(0, 4) * rng.standard_normal(rgb.shape[:2], np.float32)[..., None]
    return cv2.convertScaleAbs(np.maximum(picture, 0))
