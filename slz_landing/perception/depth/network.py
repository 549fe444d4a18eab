"""The accessibility network: could a person walk up to this zone?"""

from itertools import pairwise
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError

WIDTHS = (9, 128, 64, 32, 64, 128, 2)
_FORMAT_VERSION = 1

Layers = list[tuple[Array, Array]]


class AccessibilityNetwork:
    def __init__(self, layers: Layers) -> None:
        self._layers = layers

    def __call__(self, features: Array) -> Array:
        """(N, 9) features to (N,) probabilities."""
        for weights, bias in self._layers[:-1]:
            features = features @ weights
            features += bias
            np.maximum(features, np.float32(0), out=features)
        logits = features @ self._layers[-1][0] + self._layers[-1][1]
        return 0.5 + 0.5 * np.tanh((logits[:, 1] - logits[:, 0]) / 2)


def save_networks(networks: dict[str, Layers], path: Path) -> None:
    arrays = {"format_version": np.array(_FORMAT_VERSION)}
    for name, layers in networks.items():
        for index, (weights, bias) in enumerate(layers):
            arrays |= {f"{name}.{index}.weights": weights, f"{name}.{index}.bias": bias}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]


def load_network(path: Path, name: str) -> AccessibilityNetwork:
    """`name` is "context" for the flight's features, or "paper" for the paper's."""
    try:
        with np.load(path, allow_pickle=False) as stored:
            version = int(stored["format_version"])
            layers = [
                (stored[f"{name}.{i}.weights"], stored[f"{name}.{i}.bias"])
                for i in range(len(WIDTHS) - 1)
            ]
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(f"{path}: not a readable accessibility model") from error
    if version != _FORMAT_VERSION or [weights.shape for weights, _ in layers] != list(
        pairwise(WIDTHS)
    ):
        raise InputError(f"{path}: not an accessibility model of format {_FORMAT_VERSION}")
    return AccessibilityNetwork(layers)
