"""A U-Net that names only a few classes. All others are one, which it gives as `obstacle`."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from slz_landing.core.surfaces import GROUND, Surface
from slz_landing.training.networks.layers import Network, layer

OTHER = Surface.OBSTACLE
_DOMINANT = (Surface.PAVED_AREA, Surface.GRASS)
# The paper's three models.
GROUPINGS = {
    "unet-1": GROUND,
    "unet-2": _DOMINANT,
    "unet-3": (*_DOMINANT, Surface.WATER, Surface.ROOF),
}
FRAME_PIXELS = 256 * 256
_WIDTHS = (16, 32, 64, 128, 256)
_NEVER = -1e4


def _pair(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(layer(inputs, outputs, 3), layer(outputs, outputs, 3))


class UNet(Network):
    stride = 1
    unnamed: Tensor

    def __init__(self, named: tuple[Surface, ...]) -> None:
        super().__init__()
        self.down = nn.ModuleList(map(_pair, (3, *_WIDTHS), _WIDTHS))
        rising = _WIDTHS[-2::-1]
        self.widen = nn.ModuleList(nn.ConvTranspose2d(2 * w, w, 2, 2) for w in rising)
        self.up = nn.ModuleList(_pair(2 * w, w) for w in rising)
        self.classify = nn.Conv2d(_WIDTHS[0], len(Surface), 1)
        unnamed = torch.tensor([0.0 if s in (*named, OTHER) else _NEVER for s in Surface])
        self.register_buffer("unnamed", unnamed.view(1, -1, 1, 1), persistent=False)

    def classifiers(self) -> list[nn.Module]:
        return [self.classify]

    def logits(self, image: Tensor) -> tuple[Tensor, None]:
        skips = [self.down[0](image)]
        for down in self.down[1:]:
            skips.append(down(functional.max_pool2d(skips[-1], 2)))
        x = skips.pop()
        for widen, up in zip(self.widen, self.up, strict=True):
            x = up(torch.cat([skips.pop(), widen(x)], dim=1))
        return self.classify(x) + self.unnamed, None
