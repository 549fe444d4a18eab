"""The depth-superpixel paper's measures, summed over views."""

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.report.segmentation_scores import share
from slz_landing.sim.depth_views import DepthView

_BINS = 100


class DepthScores:
    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self._histograms = np.zeros((2, _BINS + 1))
        self._confusion, self._roofs = np.zeros(4, np.int64), np.zeros(2, np.int64)
        self._centroid_errors_m: list[float] = []

    def add(self, seen: DepthView, points_m: Array, scores: Array) -> None:
        """`scores` run from 0 to 1 for each pixel, whose place in the world `points_m` gives."""
        accepted, truth = scores > self._threshold, seen.landable[seen.scored]
        self._confusion += np.bincount(2 * truth + accepted[seen.scored], minlength=4)
        self._roofs += np.bincount(accepted[seen.scored & seen.roof], minlength=2)
        bins = np.ceil(scores[seen.scored] * _BINS).astype(int) + (_BINS + 1) * truth
        self._histograms += np.bincount(bins, minlength=2 * (_BINS + 1)).reshape(2, -1)
        found, wanted = (
            points_m[::4, ::4][(mask & seen.scored)[::4, ::4]] for mask in (accepted, seen.landable)
        )
        if len(found) and len(wanted):
            self._centroid_errors_m.append(
                float(np.linalg.norm(found.mean(axis=0) - wanted.mean(axis=0)))
            )

    def summary(self) -> dict[str, float | None]:
        tn, fp, fn, tp = self._confusion
        bad, good = self._histograms
        measures = {
            "accuracy": share(tp + tn, self._confusion.sum()),
            "recall": share(tp, tp + fn),
            "specificity": share(tn, tn + fp),
            "auc": share(good @ (np.cumsum(bad) - bad / 2), good.sum() * bad.sum()),
            "jaccard": share(tp, tp + fp + fn),
            "f1": share(2 * tp, 2 * tp + fp + fn),
        }
        # The hexagon with those six as its radii, against the one whose radii are all 1.
        radii = np.array(list(measures.values()), float)
        errors_m = self._centroid_errors_m
        rms_m = round(float(np.sqrt(np.mean(np.square(errors_m)))), 2) if errors_m else None
        return {
            "precision": share(tp, tp + fp),
            **measures,
            "polygon_area": share(radii @ np.roll(radii, 1), 6 * np.isfinite(radii).all()),
            "roof_accepted": share(self._roofs[1], self._roofs.sum()),
            "centroid_rms_m": rms_m,
        }
