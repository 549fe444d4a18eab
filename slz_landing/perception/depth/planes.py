"""A plane through each superpixel's points, by principal components."""

from dataclasses import dataclass

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.jit import kernel


@dataclass(frozen=True)
class Planes:
    """One row for each superpixel."""

    count: Array
    centroid_m: Array
    normal: Array
    """Unit length, upward."""
    rms_m: Array
    """Of the points' distances from the plane."""
    width_m: Array
    """The patch's extent in its narrower direction."""


def fit_planes(points_m: Array, superpixels: Array) -> Planes:
    """For (h, w, 3) points. Those that are NaN are left out."""
    count, centroid_m, covariance = _moments(points_m, superpixels, int(superpixels.max()) + 1)
    variances, axes = np.linalg.eigh(covariance)
    normal = axes[:, :, 0] * np.where(axes[:, 2:, 0] < 0, -1.0, 1.0)
    deviations_m = np.sqrt(np.maximum(variances, 0.0))
    # A uniform strip of width w has a deviation of w / sqrt(12).
    return Planes(count, centroid_m, normal, deviations_m[:, 0], deviations_m[:, 1] * 12**0.5)


@kernel
def _moments(points_m: Array, superpixels: Array, planes: int) -> tuple[Array, Array, Array]:
    count, mean, covariance = np.zeros(planes), np.zeros((planes, 3)), np.zeros((planes, 3, 3))
    for v in range(superpixels.shape[0]):
        for u in range(superpixels.shape[1]):
            if not np.isnan(points_m[v, u, 2]):
                plane = superpixels[v, u]
                count[plane] += 1
                for i in range(3):
                    mean[plane, i] += points_m[v, u, i]
                    for j in range(3):
                        covariance[plane, i, j] += points_m[v, u, i] * points_m[v, u, j]
    for plane in range(planes):
        share = 1.0 / max(count[plane], 1.0)
        for i in range(3):
            mean[plane, i] *= share
        for i in range(3):
            for j in range(3):
                covariance[plane, i, j] = (
                    covariance[plane, i, j] * share - mean[plane, i] * mean[plane, j]
                )
    return count, mean, covariance


@kernel
def plane_distances(points_m: Array, superpixels: Array, centroid_m: Array, normal: Array) -> Array:
    """(h, w) distance of each point from its own superpixel's plane."""
    distances = np.empty(superpixels.shape)
    for v in range(superpixels.shape[0]):
        for u in range(superpixels.shape[1]):
            plane, along = superpixels[v, u], 0.0
            for i in range(3):
                along += (points_m[v, u, i] - centroid_m[plane, i]) * normal[plane, i]
            distances[v, u] = abs(along)
    return distances
