"""KDP-Net: kernel-sharing depthwise and partial convolutions, under a bilateral decoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from slz_landing.core.surfaces import Surface
from slz_landing.training.backbone import Backbone, conv

_IMAGENET_MEAN, _IMAGENET_STD = 255 * torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])


def _layer(inputs: int, outputs: int, size: int = 1, stride: int = 1, groups: int = 1) -> nn.Module:
    return nn.Sequential(
        conv(inputs, outputs, size, stride, groups), nn.BatchNorm2d(outputs), nn.ReLU()
    )


def upsampled(x: Tensor, factor: int) -> Tensor:
    return functional.interpolate(x, scale_factor=factor, mode="bilinear")


class PartialConv(nn.Module):
    """A 3x3 convolution of the first quarter of the channels. The others pass unchanged."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.split = [width // 4, width - width // 4]
        self.conv = conv(width // 4, width // 4, 3)

    def forward(self, x: Tensor) -> Tensor:
        part, rest = x.split(self.split, dim=1)
        return torch.cat([self.conv(part), rest], dim=1)


class KdpBlock(nn.Module):
    """One depthwise kernel at dilations 1, 2 and 3; the last two go through partial convolution."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.kernel = nn.Parameter(conv(width, width, 3, groups=width).weight.detach())
        self.norms = nn.ModuleList(nn.BatchNorm2d(width) for _ in range(3))
        self.partials = nn.ModuleList([nn.Identity(), PartialConv(width), PartialConv(width)])
        scale = nn.BatchNorm2d(width)
        nn.init.constant_(scale.weight, 0.2)
        self.merge = nn.Sequential(conv(3 * width, width), scale)

    def forward(self, x: Tensor) -> Tensor:
        branches = []
        for rate, (norm, partial) in enumerate(zip(self.norms, self.partials, strict=True), 1):
            # In bfloat16 a dilated depthwise convolution gives infinite gradients on CPUs.
            with torch.autocast(x.device.type, enabled=False):
                y = functional.conv2d(x.float(), self.kernel, None, 1, rate, rate, self.width)
            branches.append(partial(norm(y.to(x.dtype)).relu()))
        return x + self.merge(torch.cat(branches, dim=1))


class CoordinateAttention(nn.Module):
    """Gates each channel by row and by column, from its means along the other axis."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.squeeze = nn.Sequential(nn.Conv2d(width, 16, 1), nn.ReLU())
        self.by_row, self.by_column = nn.Conv2d(16, width, 1), nn.Conv2d(16, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        rows = self.by_row(self.squeeze(x.mean(3, keepdim=True))).sigmoid()
        columns = self.by_column(self.squeeze(x.mean(2, keepdim=True))).sigmoid()
        return x * rows * columns


class KdpNet(nn.Module):
    """Takes (N, H, W, 3) RGB of 0 to 255, with sides that are multiples of 32."""

    mean: Tensor
    std: Tensor

    def __init__(self) -> None:
        super().__init__()
        classes, (quarter, eighth, sixteenth) = len(Surface), Backbone.channels
        self.register_buffer("mean", _IMAGENET_MEAN.view(1, 3, 1, 1).clone(), persistent=False)
        self.register_buffer("std", _IMAGENET_STD.view(1, 3, 1, 1).clone(), persistent=False)
        self.backbone = Backbone()
        self.stage3 = KdpBlock(sixteenth)
        down = [_layer(sixteenth, sixteenth, 3, 2, sixteenth), _layer(sixteenth, 160)]
        self.stage4 = nn.Sequential(*down, KdpBlock(160), KdpBlock(160))
        self.narrow3, self.narrow4 = _layer(sixteenth, 56), _layer(160, 48)
        fused = eighth + 56 + 48
        self.fuse = nn.Sequential(CoordinateAttention(fused), _layer(fused, 64))
        self.attend = CoordinateAttention(64)
        self.head = _layer(64, 32, 3)
        self.detail = _layer(quarter, 32)
        self.classify = nn.Sequential(_layer(32, 32, 3, groups=32), nn.Conv2d(32, classes, 1))
        self.auxiliary = nn.Sequential(_layer(fused, 32), nn.Conv2d(32, classes, 1))

    def forward(self, rgb: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of the attention path at 1/4, and of the auxiliary path at 1/8."""
        f1, f2, f3 = self.backbone((rgb.permute(0, 3, 1, 2).float() - self.mean) / self.std)
        f3 = self.stage3(f3)
        f4 = self.stage4(f3)
        scales = [f2, upsampled(self.narrow3(f3), 2), upsampled(self.narrow4(f4), 4)]
        stacked = torch.cat(scales, dim=1)
        fused = self.fuse(stacked)
        coarse = self.head(fused + self.attend(fused))
        return self.classify(upsampled(coarse, 2) + self.detail(f1)), self.auxiliary(stacked)
