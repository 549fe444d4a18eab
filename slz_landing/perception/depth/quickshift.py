"""QuickShift (Vedaldi and Soatto, 2008) on one channel: each pixel joins its density mode."""

import math

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.jit import kernel


def quickshift(values: Array, kernel_px: float, max_distance_px: float) -> Array:
    """(H, W) superpixel numbers from 0, for finite (H, W) `values` in units of pixels."""
    values = np.ascontiguousarray(values, np.float32)
    reach = math.ceil(3 * kernel_px)
    density = _density(values, reach, np.float32(0.5 / kernel_px**2))
    return _numbered_roots(_parents(values, density, reach, np.float32(max_distance_px**2)))


@kernel
def _decay(x: np.float32) -> np.float32:
    """exp(-x) for x >= 0, to 1e-6, in a form that the compiler can vectorise."""
    one, t = np.float32(1), min(x, np.float32(30)) * np.float32(1 / 8)
    tail = np.float32(1 / 6) + t * (np.float32(1 / 24) + t * np.float32(1 / 120))
    y = one / (one + t * (one + t * (np.float32(0.5) + t * tail)))
    y *= y
    y *= y
    return y * y


@kernel
def _density(values: Array, reach: int, sharpness: np.float32) -> Array:
    height, width = values.shape
    density = np.empty((height, width), np.float32)
    for v in range(height):
        for u in range(width):
            # Level ground has one density throughout: a fixed dither breaks the ties.
            scrambled = (v * 7919 + u * 104729) * (v * 31 + u * 17 + 5) % 1021
            density[v, u] = scrambled * 1e-8
    for v in range(height):
        for dv in range(max(-reach, -v), min(reach + 1, height - v)):
            for du in range(-reach, reach + 1):
                first, last = max(0, -du), max(min(width, width - du), 0)
                here, there = values[v, first:last], values[v + dv, first + du : last + du]
                total, apart = density[v, first:last], np.float32(dv * dv + du * du)
                for i in range(len(here)):
                    step = here[i] - there[i]
                    total[i] += _decay((step * step + apart) * sharpness)
    return density


@kernel
def _parents(values: Array, density: Array, reach: int, max_square: np.float32) -> Array:
    """Each pixel's nearest denser neighbour as a flat index; itself where none is near enough."""
    height, width = values.shape
    parents = np.arange(height * width, dtype=np.int32).reshape(height, width)
    nearest = np.empty(width, np.float32)
    for v in range(height):
        nearest[:] = max_square * np.float32(1.000001)
        for dv in range(max(-reach, -v), min(reach + 1, height - v)):
            for du in range(-reach, reach + 1):
                apart = np.float32(dv * dv + du * du)
                if apart > max_square:
                    continue
                first, last = max(0, -du), max(min(width, width - du), 0)
                here, there = values[v, first:last], values[v + dv, first + du : last + du]
                own, other = density[v, first:last], density[v + dv, first + du : last + du]
                best, parent = nearest[first:last], parents[v, first:last]
                offset = np.int32((v + dv) * width + first + du)
                for i in range(len(here)):
                    square = (here[i] - there[i]) ** 2 + apart
                    closer = (other[i] > own[i]) & (square < best[i])
                    best[i] = square if closer else best[i]
                    parent[i] = offset + np.int32(i) if closer else parent[i]
    return parents


@kernel
def _numbered_roots(parents: Array) -> Array:
    flat = parents.ravel()
    numbers = np.cumsum(flat == np.arange(len(flat))).astype(np.int32) - np.int32(1)
    for i in range(len(flat)):
        root = flat[i]
        while flat[root] != root:
            root = flat[root]
        flat[i] = root
    return numbers[flat].reshape(parents.shape)
