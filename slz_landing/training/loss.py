"""KDP-Net's hybrid loss, 0.8 (L1 + L2 + Lcanny) + 0.2 focal, over labels that are sets.

One term is ours: the cross-entropy of ground against everything else, on which a landing rests.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from slz_landing.core.surfaces import Surface
from slz_landing.training.labels import CODES, IGNORE, membership
from slz_landing.training.recipe import Recipe

_MAIN_SHARE = 0.8
_FOCUS = 2
_GROUND_SHARE = 3.0
_TINY = 1e-7
# Each key label's weight at the low and at the high end of these scales. Low down people matter
# most; high up they are specks, and the choice is between roofs, water and ground.
_KEY_SCALES_M_PER_PX = (0.03, 0.15)
_KEY_WEIGHTS = {
    "person": (14.0, 6.0),
    "dog": (14.0, 6.0),
    "bicycle": (6.0, 2.0),
    "car": (4.0, 6.0),
    "water": (4.0, 6.0),
    "any-water": (4.0, 6.0),
    "roof": (3.0, 5.0),
    "building": (3.0, 5.0),
}


class HybridLoss(nn.Module):
    members: Tensor
    key_weights: Tensor
    ground: Tensor

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self._without = recipe.without
        renaming = torch.eye(len(Surface))[[recipe.class_of(s) for s in Surface]]
        members = (torch.from_numpy(membership()) @ renaming).clamp(max=1.0)
        key_weights = torch.ones(len(members), 2)
        for name, weights in _KEY_WEIGHTS.items():
            key_weights[CODES[name]] = torch.tensor(weights)
        self.register_buffer("members", members)
        self.register_buffer("key_weights", key_weights)
        self.register_buffer("ground", torch.eye(len(Surface))[recipe.meanings["ground"]].sum(0))

    def forward(
        self, logits: Tensor, auxiliary: Tensor | None, labels: Tensor, edges: Tensor, scale: Tensor
    ) -> Tensor:
        """`labels` and their Canny `edges` are (N, h, w); `scale` is (N,), in metres a pixel."""
        probabilities = _probabilities(logits, labels)
        likelihood, counted = self._likelihood(probabilities, labels), labels != IGNORE
        entropy = -likelihood.log()
        loss = _mean(entropy, counted)
        if auxiliary is not None:
            step = labels.shape[1] // auxiliary.shape[2]
            coarse = labels[:, step // 2 :: step, step // 2 :: step]
            first = self._likelihood(_probabilities(auxiliary, coarse), coarse)
            loss = loss + _mean(-first.log(), coarse != IGNORE)
        if "edge-loss" not in self._without:
            loss = loss + _mean(entropy, counted & edges)
        if "focal-loss" not in self._without:
            focal = self._weights(labels, scale) * (1 - likelihood) ** _FOCUS * entropy
            loss = _MAIN_SHARE * loss + (1 - _MAIN_SHARE) * _mean(focal, counted)
        if "ground-loss" not in self._without:
            loss = loss + _GROUND_SHARE * self.ground_entropy(probabilities, labels)
        return loss

    def ground_entropy(self, probabilities: Tensor, labels: Tensor) -> Tensor:
        """For (N, h, w, classes). A label that allows both ground and a hazard costs nothing."""
        sides = torch.stack([self.ground, 1 - self.ground], dim=1)
        allowed = (self.members @ sides).clamp(max=1.0)[labels]
        return _mean(-((probabilities @ sides * allowed).sum(-1) + _TINY).log(), labels != IGNORE)

    def _likelihood(self, probabilities: Tensor, labels: Tensor) -> Tensor:
        """The probability given to any of the classes that each pixel's label allows."""
        return (probabilities * self.members[labels]).sum(-1) + _TINY

    def _weights(self, labels: Tensor, scale: Tensor) -> Tensor:
        low, high = _KEY_SCALES_M_PER_PX
        height = ((scale / low).log() / math.log(high / low)).clamp(0, 1).view(-1, 1, 1)
        if "height-weights" in self._without:
            height = torch.full_like(height, 0.5)
        weights = self.key_weights[labels]
        return torch.lerp(weights[..., 0], weights[..., 1], height)


def _probabilities(logits: Tensor, labels: Tensor) -> Tensor:
    """(N, h, w, classes), at the size of `labels`."""
    sized = functional.interpolate(logits.float(), labels.shape[1:], mode="bilinear")
    return sized.permute(0, 2, 3, 1).softmax(-1)


def _mean(values: Tensor, counted: Tensor) -> Tensor:
    return (values * counted).sum() / counted.sum().clamp(min=1)
