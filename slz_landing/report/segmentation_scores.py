"""Measures of a segmentation, summed over photos."""

from typing import Any

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.label_sets import LABEL_SETS, NO_LABEL, label_sets
from slz_landing.core.surfaces import GROUND, Surface

_MIN_PERSON_PX = 30
_BINS = 20


class Scores:
    """Per-class measures need labels with SDD's classes. The others need only a name for ground."""

    def __init__(self, class_names: dict[int, str]) -> None:
        names = {i: name for i, name in label_sets(class_names).items() if name not in NO_LABEL}
        # A class that we do not know is a hazard. One that may be either is not scored.
        sides = {i: {s in GROUND for s in LABEL_SETS.get(name, ())} for i, name in names.items()}
        self._ground = [i for i, side in sides.items() if side == {True}]
        self._other = [i for i, side in sides.items() if True not in side]
        self._person = [i for i, name in names.items() if name == "person"]
        self._binned, self._expected = np.zeros((_BINS, 256)), np.zeros((_BINS, 256))
        self._is_sdd = all(class_names.get(surface) == surface.label for surface in Surface)
        self._confusion = np.zeros((256, 256), np.int64)
        self._accepted, self._people = np.zeros(256, np.int64), [0, 0]

    def add(self, labels: Array, classes: Array, accepted: Array, ground: Array) -> None:
        """`ground` is each pixel's probability of being ground."""
        bins = np.minimum(ground * _BINS, _BINS - 1).astype(np.int32) * 256 + labels
        for sums, weights in ((self._binned, None), (self._expected, ground.ravel())):
            sums += np.bincount(bins.ravel(), weights, sums.size).reshape(sums.shape)
        pairs = labels.astype(np.int32) * 256 + classes
        self._confusion += np.bincount(pairs.ravel(), minlength=256 * 256).reshape(256, 256)
        self._accepted += np.bincount(labels[accepted], minlength=256)
        blobs: Array = cv2.connectedComponents(np.isin(labels, self._person).view(np.uint8))[1]
        sizes = np.bincount(blobs.ravel())
        marked = np.bincount(blobs[classes == Surface.PERSON], minlength=len(sizes))
        counted = sizes[1:] >= _MIN_PERSON_PX
        self._people[0] += int(np.count_nonzero(marked[1:][counted]))
        self._people[1] += int(counted.sum())

    def summary(self) -> dict[str, Any]:
        """Shares from 0 to 1; None where the labels do not allow the measure."""
        totals = self._confusion.sum(axis=1)
        scored = self._ground + self._other
        gaps = self._expected[:, scored].sum(axis=1) - self._binned[:, self._ground].sum(axis=1)
        summary: dict[str, Any] = {
            "false_safe": share(self._accepted[self._other].sum(), totals[self._other].sum()),
            "ground_kept": share(self._accepted[self._ground].sum(), totals[self._ground].sum()),
            "people_found": share(*self._people),
            "calibration_error": share(np.abs(gaps).sum(), totals[scored].sum()),
        }
        if self._is_sdd:
            labelled = self._confusion[1 : len(Surface)]
            hits = {s: int(self._confusion[s, s]) for s in Surface if s}
            iou = {s.label: share(n, totals[s] + labelled[:, s].sum() - n) for s, n in hits.items()}
            present = [value for value in iou.values() if value is not None]
            summary |= {
                "miou": share(sum(present), len(present)),
                "accuracy": share(sum(hits.values()), labelled.sum()),
                "f1": share(sum(2 * value / (1 + value) for value in present), len(present)),
                "iou": iou,
            }
        return summary


def share(part: Any, whole: Any) -> float | None:
    return round(float(part / whole), 4) if whole else None
