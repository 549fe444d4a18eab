"""KDP-Net's hybrid loss: 0.8 (L1 + L2 + Lcanny) + 0.2 focal, over labels that are sets."""

import torch
from torch import Tensor, nn

from slz_landing.core.surfaces import Surface
from slz_landing.training.kdpnet import upsampled
from slz_landing.training.labels import IGNORE, membership

_MAIN_SHARE = 0.8
_FOCUS = 2
_KEY_WEIGHTS = {
    Surface.PERSON: 12.0,
    Surface.DOG: 12.0,
    Surface.WATER: 4.0,
    Surface.ROOF: 3.0,
    Surface.CAR: 4.0,
    Surface.BICYCLE: 6.0,
}


class HybridLoss(nn.Module):
    members: Tensor
    counted: Tensor
    key_weights: Tensor

    def __init__(self) -> None:
        super().__init__()
        members = torch.from_numpy(membership())
        counted, key_weights = torch.ones(len(members)), torch.ones(len(members))
        for surface, weight in _KEY_WEIGHTS.items():
            key_weights[surface] = weight
        counted[IGNORE] = key_weights[IGNORE] = 0.0
        self.register_buffer("members", members)
        self.register_buffer("counted", counted)
        self.register_buffer("key_weights", key_weights)

    def forward(self, logits: Tensor, auxiliary: Tensor, labels: Tensor, edges: Tensor) -> Tensor:
        """`labels` and their Canny `edges` are at half the image's size."""
        likelihood = self._likelihood(upsampled(logits.float(), 2), labels)
        entropy, counted = -likelihood.log(), self.counted[labels]
        coarse = labels[:, 2::4, 2::4]
        first = _mean(-self._likelihood(auxiliary.float(), coarse).log(), self.counted[coarse])
        main = first + _mean(entropy, counted) + _mean(entropy, counted * edges)
        focal = _mean(self.key_weights[labels] * (1 - likelihood) ** _FOCUS * entropy, counted)
        return _MAIN_SHARE * main + (1 - _MAIN_SHARE) * focal

    def _likelihood(self, logits: Tensor, labels: Tensor) -> Tensor:
        """The probability given to any of the classes that each pixel's label allows."""
        return (logits.permute(0, 2, 3, 1).softmax(-1) * self.members[labels]).sum(-1) + 1e-7


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1.0)
