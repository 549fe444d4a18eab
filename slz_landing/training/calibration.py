"""Temperature scaling: one divisor of the logits that makes the probability of ground honest."""

import numpy as np
import torch

from slz_landing.training.batches import Batches, Mixture
from slz_landing.training.checkpoints import Checkpoint
from slz_landing.training.loss import HybridLoss

_TEMPERATURES = np.geomspace(0.5, 4.0, 43)
_CROP_PX, _BATCH = 384, 4
_SERIES_NEVER_TRAINED_ON = 2


@torch.no_grad()
def best_temperature(checkpoint: Checkpoint, mixture: Mixture, crops: int) -> float:
    network, loss = checkpoint.network(), HybridLoss(checkpoint.recipe)
    batches = Batches(mixture, _CROP_PX, _BATCH, _SERIES_NEVER_TRAINED_ON)
    entropies = np.zeros(len(_TEMPERATURES))
    for step in range(-(-crops // _BATCH)):
        rgb, labels = map(torch.from_numpy, batches[step][:2])
        # One pixel in every 16 by 16 is plenty. The labels are at half the picture's size.
        every = 16 // network.stride
        logits = network(rgb)[0][..., every // 2 :: every, every // 2 :: every].permute(0, 2, 3, 1)
        first = 4 + network.stride // 4
        seen = labels[:, first::8, first::8].long()
        entropies += [loss.ground_entropy((logits / t).softmax(-1), seen) for t in _TEMPERATURES]
    return round(float(_TEMPERATURES[entropies.argmin()]), 3)
