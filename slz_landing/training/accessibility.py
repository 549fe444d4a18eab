"""Trains the accessibility network on rendered depth, once with each set of features."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch
from torch import nn
from tqdm import tqdm

from slz_landing.core.arrays import Array
from slz_landing.perception.depth.network import WIDTHS, Layers
from slz_landing.perception.depth.paper import paper_zones
from slz_landing.perception.depth.stage import find_zones
from slz_landing.perception.depth.still import LIDAR, SAFE_LIMITS
from slz_landing.sim.depth_views import DepthView, depth_views
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.noise import smooth_noise
from slz_landing.sim.scene import Scene
from slz_landing.sim.truth import ground_mask
from slz_landing.training.batches import FIRST_SCENE_SEED

_HEIGHTS_M, _TILT_DEG = (5.0, 65.0), 12.0
_PAPER_EVERY = 4
_BATCH = 512
_STEPS_PER_VIEW = 4
_LEARNING_RATE = 3e-3


def train_networks(scenes: list[Scene], generated: int, views_each: int) -> dict[str, Layers]:
    rng = np.random.default_rng(0)
    count = (len(scenes) + generated) * views_each
    samples: dict[str, list[tuple[Array, Array]]] = {"context": [], "paper": []}
    for index, seen in enumerate(
        tqdm(_views(scenes, generated, views_each, rng), total=count, unit="view", disable=None)
    ):
        zones = find_zones(seen.frame, LIDAR, SAFE_LIMITS)
        centres = np.s_[zones.side // 2 :: zones.side, zones.side // 2 :: zones.side]
        usable = zones.flat & seen.scored[centres]
        samples["context"].append(
            _labelled(zones.surroundings.features, zones.superpixels, usable, seen.ground[centres])
        )
        if index % _PAPER_EVERY == 0:
            paper = paper_zones(seen.frame)
            usable = paper.flat[paper.superpixels] & seen.scored
            samples["paper"].append(
                _labelled(paper.features, paper.superpixels, usable, seen.landable)
            )
    return {name: _fit(pairs, count * _STEPS_PER_VIEW) for name, pairs in samples.items()}


def _views(
    scenes: list[Scene], generated: int, each: int, rng: np.random.Generator
) -> Iterator[DepthView]:
    for scene in scenes:
        yield from depth_views(scene, rng, each - each // 2, _HEIGHTS_M, _TILT_DEG)
        yield from depth_views(_on_a_hillside(scene, rng), rng, each // 2, _HEIGHTS_M, _TILT_DEG)
    for index in range(generated):
        scene = _on_a_hillside(generate_scene(FIRST_SCENE_SEED + index), rng)
        yield from depth_views(scene, rng, each, _HEIGHTS_M, _TILT_DEG)


def _on_a_hillside(scene: Scene, rng: np.random.Generator) -> Scene:
    """The same place on rolling ground, which half the time is cut into terraces."""
    hills_m = rng.uniform(0.5, 3.0) * smooth_noise(
        rng, scene.heights_m.shape, 45 / scene.metres_per_pixel
    )
    if rng.random() < 0.5:
        step_m = rng.uniform(0.4, 1.2)
        hills_m = np.where(ground_mask(scene), np.round(hills_m / step_m) * step_m, hills_m)
    return replace(scene, heights_m=(scene.heights_m + hills_m).astype(np.float32))


def _labelled(
    features: Array, superpixels: Array, usable: Array, good: Array
) -> tuple[Array, Array]:
    """The features of superpixels that are mostly usable, and whether each is mostly good."""
    size, used = (
        np.bincount(numbers, minlength=len(features))
        for numbers in (superpixels.ravel(), superpixels[usable])
    )
    kept = 2 * used > size
    is_good = 2 * np.bincount(superpixels[usable & good], minlength=len(features)) > used
    return features[kept], is_good[kept]


def _fit(samples: list[tuple[Array, Array]], steps: int) -> Layers:
    features, accessible = map(np.concatenate, zip(*samples, strict=True))
    torch.manual_seed(0)
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-6
    inputs = torch.from_numpy((features - mean) / deviation)
    labels = torch.from_numpy(accessible).long()
    linear = [nn.Linear(*sizes) for sizes in pairwise(WIDTHS)]
    network = nn.Sequential(
        *(part for layer in linear[:-1] for part in (layer, nn.ReLU())), linear[-1]
    )
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for _ in range(steps):
        batch = torch.randint(len(inputs), (_BATCH,))
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(inputs[batch]), labels[batch]).backward()
        optimiser.step()
        schedule.step()
    layers = [
        (layer.weight.detach().numpy().T.copy(), layer.bias.detach().numpy()) for layer in linear
    ]
    weights, bias = layers[0]
    return [(weights / deviation[:, None], bias - (mean / deviation) @ weights), *layers[1:]]
