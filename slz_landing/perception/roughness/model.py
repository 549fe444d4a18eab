"""Learns relief from texton histograms while it flies, in bounded memory.

It keeps a sample of the tiles whose relief parallax has measured, and now and then makes a new
dictionary and regression from them. The regression is a Gaussian process on a subset of the tiles,
so it also says how much of a texture its experience leaves unexplained.
"""

from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.core.saving import replacing
from slz_landing.perception.roughness import textons
from slz_landing.perception.roughness.textons import TILE_CELLS, TILE_PX

MAX_TILES = 2000
_FORMAT_VERSION = 1
_LEAST_TILES = 150
_REFIT_AFTER_SHARE = 0.5
_LANDMARKS = 256
_LIKENESS_WIDTH, _RIDGE = 1.0, 0.1
_FAMILIAR = 0.5
_SOFT_RELIEF_M = 0.3


@dataclass(frozen=True)
class _Regression:
    dictionary: Array
    landmarks: Array
    whitening: Array
    weights: Array
    mean: float


class RoughnessModel:
    def __init__(self) -> None:
        self._tiles = np.zeros((MAX_TILES, TILE_PX, TILE_PX, 3), np.uint8)
        self._relief_m = np.zeros(MAX_TILES, np.float32)
        self._rng = np.random.default_rng(0)
        self._count = self._news = 0
        self._fit: _Regression | None = None

    @property
    def is_trained(self) -> bool:
        return self._fit is not None

    def learn(self, tiles: Array, relief_m: Array) -> None:
        """Once the memory is full, each new tile takes a random one's place."""
        for tile, relief in zip(tiles, relief_m, strict=True):
            slot = self._count if self._count < MAX_TILES else self._rng.integers(MAX_TILES)
            self._tiles[slot], self._relief_m[slot] = tile, relief
            self._count, self._news = min(self._count + 1, MAX_TILES), self._news + 1
        if self._news > _REFIT_AFTER_SHARE * self._count:
            self.refit()

    def refit(self) -> None:
        if self._count < _LEAST_TILES:
            return
        rng, tiles, self._news = np.random.default_rng(0), self._tiles[: self._count], 0
        dictionary = textons.cluster(tiles, rng)
        features = np.concatenate(
            [_features(part, dictionary) for part in np.array_split(tiles, 40)]
        )
        landmarks = features[rng.permutation(len(features))[:_LANDMARKS]]
        spreads, axes = np.linalg.eigh(_likeness(landmarks, landmarks).astype(float))
        whitening = (axes / np.sqrt(spreads + 1e-3)).astype(np.float32)
        basis = _likeness(features, landmarks) @ whitening
        targets = np.log(self._relief_m[: self._count] + _SOFT_RELIEF_M)
        normal = basis.T @ basis + _RIDGE * np.eye(len(landmarks))
        weights = np.linalg.solve(normal, basis.T @ (targets - targets.mean())).astype(np.float32)
        self._fit = _Regression(dictionary, landmarks, whitening, weights, float(targets.mean()))

    def predict(self, plan_rgb: Array) -> tuple[Array, Array] | None:
        """For each cell, the relief in metres and whether its texture is familiar.

        None until enough has been learned.
        """
        if (fit := self._fit) is None:
            return None
        features = textons.tile_features(textons.cell_histograms(plan_rgb, fit.dictionary))
        basis = _likeness(features.reshape(-1, features.shape[2]), fit.landmarks) @ fit.whitening
        relief_m = np.maximum(np.exp(basis @ fit.weights + fit.mean) - _SOFT_RELIEF_M, 0)
        familiar = np.einsum("ij,ij->i", basis, basis) > _FAMILIAR
        return relief_m.reshape(features.shape[:2]), familiar.reshape(features.shape[:2])

    def save(self, path: Path) -> None:
        """The tiles, from which any release can fit its own dictionary and regression."""
        kept = np.s_[: self._count]
        with replacing(path) as partial, partial.open("wb") as file:
            np.savez(
                file,
                format_version=_FORMAT_VERSION,
                tiles=self._tiles[kept],
                relief_m=self._relief_m[kept],
            )

    @classmethod
    def load(cls, path: Path) -> "RoughnessModel":
        try:
            with np.load(path, allow_pickle=False) as stored:
                version = int(stored["format_version"])
                tiles, relief_m = stored["tiles"], stored["relief_m"].astype(np.float32)
        except (OSError, ValueError, KeyError, EOFError, TypeError, BadZipFile) as error:
            raise InputError(f"{path}: not a readable roughness model") from error
        if version != _FORMAT_VERSION:
            raise InputError(f"{path}: is not of format version {_FORMAT_VERSION}")
        shaped = tiles.shape == (*relief_m.shape, TILE_PX, TILE_PX, 3) and relief_m.ndim == 1
        if not (
            shaped and len(tiles) <= MAX_TILES and (np.isfinite(relief_m) & (relief_m >= 0)).all()
        ):
            raise InputError(f"{path}: its tiles and reliefs are not those of a roughness model")
        model = cls()
        model.learn(tiles, relief_m)
        return model


def _features(tiles: Array, dictionary: Array) -> Array:
    stacked = textons.cell_histograms(tiles.reshape(-1, TILE_PX, 3), dictionary)
    return textons.tile_features(stacked)[TILE_CELLS // 2 :: TILE_CELLS, TILE_CELLS // 2]


def _likeness(features: Array, landmarks: Array) -> Array:
    """A Gaussian of the Hellinger distance: features are two unit vectors side by side."""
    return np.exp((features @ landmarks.T - 2) / np.float32(_LIKENESS_WIDTH))
