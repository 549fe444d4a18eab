"""Measures of a segmentation, summed over photos."""

from typing import Any

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.surfaces import Surface

_MIN_PERSON_PX = 30
_GROUND_NAMES = {
    "ground",
    "paved-area",
    "dirt",
    "grass",
    "gravel",
    "paved-ground",
    "non-paved-ground",
}
_UNLABELLED_NAMES = {"unlabeled", "unknown", "conflicting", "background"}


class Scores:
    """Per-class measures need labels with SDD's classes. The others need only a name for ground."""

    def __init__(self, class_names: dict[int, str]) -> None:
        self._ground = [i for i, name in class_names.items() if name in _GROUND_NAMES]
        self._other = [
            i for i, name in class_names.items() if name not in _GROUND_NAMES | _UNLABELLED_NAMES
        ]
        self._person = [i for i, name in class_names.items() if name in ("person", "people")]
        self._is_sdd = all(class_names.get(surface) == surface.label for surface in Surface)
        self._confusion = np.zeros((256, 256), np.int64)
        self._accepted, self._people = np.zeros(256, np.int64), [0, 0]

    def add(self, labels: Array, classes: Array, accepted: Array) -> None:
        pairs = labels.astype(np.int32) * 256 + classes
        self._confusion += np.bincount(pairs.ravel(), minlength=256 * 256).reshape(256, 256)
        self._accepted += np.bincount(labels[accepted], minlength=256)
        blobs = cv2.connectedComponents(np.isin(labels, self._person).view(np.uint8))[1]
        sizes = np.bincount(blobs.ravel())
        marked = np.bincount(blobs[classes == Surface.PERSON], minlength=len(sizes))
        counted = sizes[1:] >= _MIN_PERSON_PX
        self._people[0] += int(np.count_nonzero(marked[1:][counted]))
        self._people[1] += int(counted.sum())

    def summary(self) -> dict[str, Any]:
        """Shares from 0 to 1; None where the labels do not allow the measure."""
        totals = self._confusion.sum(axis=1)
        summary: dict[str, Any] = {
            "false_safe": share(self._accepted[self._other].sum(), totals[self._other].sum()),
            "ground_kept": share(self._accepted[self._ground].sum(), totals[self._ground].sum()),
            "people_found": share(*self._people),
        }
        if self._is_sdd:
            labelled = self._confusion[1 : len(Surface)]
            hits = {s: int(self._confusion[s, s]) for s in Surface if s}
            iou = {s.label: share(n, totals[s] + labelled[:, s].sum() - n) for s, n in hits.items()}
            present = [value for value in iou.values() if value is not None]
            summary |= {
                "miou": share(sum(present), len(present)),
                "accuracy": share(sum(hits.values()), labelled.sum()),
                "iou": iou,
            }
        return summary


def share(part: Any, whole: Any) -> float | None:
    return round(float(part / whole), 4) if whole else None
