"""What the networks share."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_IMAGENET_MEAN, _IMAGENET_STD = 255 * torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])


class Network(nn.Module):
    """Takes (N, H, W, 3) RGB of 0 to 255, with sides that are multiples of 32.

    Gives logits of SDD's classes, and those of an auxiliary path if it has one.
    """

    stride: int
    """How many pixels across each of the main logits covers."""
    mean: Tensor
    std: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", _IMAGENET_MEAN.view(1, 3, 1, 1).clone(), persistent=False)
        self.register_buffer("std", _IMAGENET_STD.view(1, 3, 1, 1).clone(), persistent=False)

    def forward(self, rgb: Tensor) -> tuple[Tensor, Tensor | None]:
        # TensorRT takes bytes only into a cast, so that comes first.
        return self.logits((rgb.float().permute(0, 3, 1, 2) - self.mean) / self.std)

    def logits(self, image: Tensor) -> tuple[Tensor, Tensor | None]:
        raise NotImplementedError

    def classifiers(self) -> list[nn.Module]:
        """The layers whose outputs add up to the main logits."""
        raise NotImplementedError

    @torch.no_grad()
    def soften(self, temperature: float) -> None:
        for classifier in self.classifiers():
            for parameter in classifier.parameters():
                parameter.div_(temperature)


class _Float32Conv(nn.Conv2d):
    """Stays out of bfloat16, in which wide or strided depthwise kernels train slowly on CPUs."""

    def forward(self, x: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):
            return super().forward(x.float()).to(x.dtype)


def conv(inputs: int, outputs: int, size: int = 1, stride: int = 1, groups: int = 1) -> nn.Conv2d:
    kind = _Float32Conv if groups > 1 and (size > 3 or stride > 1) else nn.Conv2d
    return kind(inputs, outputs, size, stride, size // 2, groups=groups, bias=False)


def layer(inputs: int, outputs: int, size: int = 1, stride: int = 1, groups: int = 1) -> nn.Module:
    return nn.Sequential(
        conv(inputs, outputs, size, stride, groups), nn.BatchNorm2d(outputs), nn.ReLU()
    )


def upsampled(x: Tensor, factor: int) -> Tensor:
    return functional.interpolate(x, scale_factor=factor, mode="bilinear")
