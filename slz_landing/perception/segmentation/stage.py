"""Colour frames to semantic evidence, at a scale that the network knows."""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import SegmentationConfig
from slz_landing.core.evidence import Frame, SemanticEvidence
from slz_landing.perception.segmentation.facts import MIN_SIDE_PX, SIDE_MULTIPLE_PX
from slz_landing.perception.segmentation.model import Model

_PHOTO_PIXELS = 2048 * 1536


class Segmenter:
    """`enough_m_per_px` gives, for a height, the scale beyond which more pixels are a waste."""

    def __init__(
        self,
        config: SegmentationConfig,
        may_build: Callable[[], bool] = lambda: True,
        enough_m_per_px: Callable[[float], float] = lambda _: 0.0,
    ) -> None:
        self.model, self._enough_m_per_px = Model(config, may_build), enough_m_per_px

    def __call__(self, frame: Frame) -> SemanticEvidence:
        view, pixels = frame.view, self.model.facts.frame_pixels
        if enough := self._enough_m_per_px(view.height_m):
            zoom = view.metres_per_pixel / enough
            pixels = min(round(zoom**2 * view.camera.width * view.camera.height), pixels)
        rgb = self._resampled(frame.pixels, view.metres_per_pixel, pixels)
        meanings = self.model.infer(rgb, "meanings")
        camera = view.camera.resized(meanings.shape[2], meanings.shape[1])
        metres_per_pixel = view.metres_per_pixel * view.camera.width / rgb.shape[1]
        return SemanticEvidence(replace(view, camera=camera), meanings, metres_per_pixel)

    def photo(self, rgb: Array, metres_per_pixel: float | None = None) -> tuple[Array, Array]:
        """At the photo's size: each pixel's class, and (H, W, 3) probabilities of the meanings."""
        size = rgb.shape[1::-1]
        shown = self._resampled(rgb, metres_per_pixel, _PHOTO_PIXELS)
        coarse = self.model.infer(shown, "classes")
        meanings = [coarse[members].sum(axis=0) for members in self.model.facts.meanings.values()]
        fine_size = min(size, shown.shape[1::-1])
        best, classes = np.zeros(fine_size[::-1], np.float32), np.zeros(fine_size[::-1], np.uint8)
        for index in np.unique(coarse.argmax(axis=0)):
            probability = cv2.resize(coarse[index], fine_size)
            classes[probability > best] = index
            np.maximum(best, probability, out=best)
        return (
            cv2.resize(classes, size, interpolation=cv2.INTER_NEAREST_EXACT),
            cv2.resize(cv2.merge(meanings), size),
        )

    def _resampled(self, rgb: Array, metres_per_pixel: float | None, max_pixels: int) -> Array:
        height, width = rgb.shape[:2]
        zoom = 1.0
        if metres_per_pixel is not None:
            finest, coarsest = self.model.facts.scale_range_m_per_px
            zoom = metres_per_pixel / min(max(metres_per_pixel, finest), coarsest)
        zoom = min(zoom, math.sqrt(max_pixels / (height * width)))
        size = [
            max(round(side * zoom / SIDE_MULTIPLE_PX) * SIDE_MULTIPLE_PX, MIN_SIDE_PX)
            for side in (width, height)
        ]
        # Halving by area is quick and exact; what remains is too mild to alias.
        while rgb.shape[1] >= 2 * size[0] and rgb.shape[0] >= 2 * size[1]:
            rgb = cv2.resize(
                rgb, (rgb.shape[1] // 2, rgb.shape[0] // 2), interpolation=cv2.INTER_AREA
            )
        return cv2.resize(rgb, size)
