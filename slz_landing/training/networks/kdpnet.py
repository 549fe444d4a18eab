"""KDP-Net: kernel-sharing depthwise and partial convolutions, under a bilateral decoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from slz_landing.core.surfaces import Surface
from slz_landing.training.networks.backbone import Backbone
from slz_landing.training.networks.layers import Network, conv, layer, upsampled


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


class KdpNet(Network):
    """Without `kdp` its blocks are plain 3x3 convolutions; without `bilateral` scales are added."""

    stride = 4

    def __init__(self, kdp: bool = True, bilateral: bool = True) -> None:
        super().__init__()
        self.backbone, self.bilateral = Backbone(), bilateral
        classes, (quarter, eighth, sixteenth) = len(Surface), self.backbone.channels
        block = KdpBlock if kdp else lambda width: layer(width, width, 3)
        self.stage3 = block(sixteenth)
        down = [layer(sixteenth, sixteenth, 3, 2, sixteenth), layer(sixteenth, 160)]
        self.stage4 = nn.Sequential(*down, block(160), block(160))
        widths = (56, 48) if bilateral else (eighth, eighth)
        self.narrow3, self.narrow4 = layer(sixteenth, widths[0]), layer(160, widths[1])
        if bilateral:
            fused = eighth + sum(widths)
            self.fuse = nn.Sequential(CoordinateAttention(fused), layer(fused, 64))
            self.attend = CoordinateAttention(64)
        self.head = layer(64 if bilateral else eighth, 32, 3)
        self.detail = layer(quarter, 32)
        self.classify = nn.Sequential(layer(32, 32, 3, groups=32), nn.Conv2d(32, classes, 1))
        if bilateral:
            self.auxiliary = nn.Sequential(layer(fused, 32), nn.Conv2d(32, classes, 1))

    def classifiers(self) -> list[nn.Module]:
        return [self.classify[-1]]

    def logits(self, image: Tensor) -> tuple[Tensor, Tensor | None]:
        """Of the attention path at 1/4, and of the auxiliary path at 1/8."""
        f1, f2, f3 = self.backbone(image)
        f3 = self.stage3(f3)
        f4 = self.stage4(f3)
        scales = [f2, upsampled(self.narrow3(f3), 2), upsampled(self.narrow4(f4), 4)]
        if self.bilateral:
            stacked = torch.cat(scales, dim=1)
            fused = self.fuse(stacked)
            fused, auxiliary = fused + self.attend(fused), self.auxiliary(stacked)
        else:
            fused, auxiliary = scales[0] + scales[1] + scales[2], None
        return self.classify(upsampled(self.head(fused), 2) + self.detail(f1)), auxiliary
