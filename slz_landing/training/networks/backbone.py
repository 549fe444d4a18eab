"""MobileNetV3-Large at a stride of 16, with the parameter names of timm's ImageNet weights."""

from collections import OrderedDict

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from slz_landing.training.networks.layers import conv

_PRETRAINED = "timm/mobilenetv3_large_100.ra_in1k"

# Per stage: its activation, then each block's kernel, expansion, output, stride and gate width.
_STAGES = (
    (nn.ReLU, ((3, 64, 24, 2, 0), (3, 72, 24, 1, 0))),
    (nn.ReLU, ((5, 72, 40, 2, 24), (5, 120, 40, 1, 32), (5, 120, 40, 1, 32))),
    (
        nn.Hardswish,
        ((3, 240, 80, 2, 0), (3, 200, 80, 1, 0), (3, 184, 80, 1, 0), (3, 184, 80, 1, 0)),
    ),
    (nn.Hardswish, ((3, 480, 112, 1, 120), (3, 672, 112, 1, 168))),
    (nn.Hardswish, ((5, 672, 160, 1, 168), (5, 960, 160, 1, 240), (5, 960, 160, 1, 240))),
)


class Backbone(nn.Module):
    """Unless `whole`, it ends after its first block of 112 channels."""

    def __init__(self, whole: bool = False) -> None:
        super().__init__()
        self.conv_stem, self.bn1 = conv(3, 16, 3, 2), nn.BatchNorm2d(16)
        self.blocks = nn.ModuleList([nn.Sequential(_Separable(16))])
        width = 16
        for activation, blocks in _STAGES:
            stage = nn.Sequential()
            for size, hidden, outputs, stride, gate in blocks:
                if whole or width < 112:
                    block = _Inverted(width, hidden, outputs, size, stride, gate, activation())
                    stage.append(block)
                    width = outputs
            self.blocks.append(stage)
        if whole:
            for layer in self.blocks[5].modules():
                if isinstance(layer, nn.Conv2d) and layer.groups > 1:
                    layer.dilation, layer.padding = (2, 2), (4, 4)
            last = OrderedDict(conv=conv(width, 960), bn1=nn.BatchNorm2d(960), act=nn.Hardswish())
            self.blocks.append(nn.Sequential(nn.Sequential(last)))
        self.channels = (24, 40, 960 if whole else width)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Features at 1/4, 1/8 and 1/16."""
        half = self.blocks[0](functional.hardswish(self.bn1(self.conv_stem(image))))
        quarter = self.blocks[1](half)
        deepest = eighth = self.blocks[2](quarter)
        for stage in self.blocks[3:]:
            deepest = stage(deepest)
        return quarter, eighth, deepest

    def freeze_early_layers(self) -> None:
        """Fix the layers at half resolution: edges and colours, and a third of a step's time."""
        for layer in (self.conv_stem, self.bn1, self.blocks[0], self.get_submodule("blocks.1.0")):
            layer.requires_grad_(False).eval()

    def load_imagenet(self) -> None:
        weights = load_file(hf_hub_download(_PRETRAINED, "model.safetensors"))
        self.load_state_dict({name: weights[name] for name in self.state_dict()})


class _Separable(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv_dw, self.bn1 = conv(width, width, 3, groups=width), nn.BatchNorm2d(width)
        self.conv_pw, self.bn2 = conv(width, width), nn.BatchNorm2d(width)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.bn2(self.conv_pw(self.bn1(self.conv_dw(x)).relu()))


class _SqueezeExcite(nn.Module):
    def __init__(self, width: int, gate: int) -> None:
        super().__init__()
        self.conv_reduce, self.conv_expand = nn.Conv2d(width, gate, 1), nn.Conv2d(gate, width, 1)

    def forward(self, x: Tensor) -> Tensor:
        squeezed = self.conv_reduce(functional.adaptive_avg_pool2d(x, 1)).relu()
        return x * functional.hardsigmoid(self.conv_expand(squeezed))


class _Inverted(nn.Module):
    def __init__(
        self,
        inputs: int,
        hidden: int,
        outputs: int,
        size: int,
        stride: int,
        gate: int,
        act: nn.Module,
    ) -> None:
        super().__init__()
        self.conv_pw, self.bn1 = conv(inputs, hidden), nn.BatchNorm2d(hidden)
        self.conv_dw, self.bn2 = conv(hidden, hidden, size, stride, hidden), nn.BatchNorm2d(hidden)
        self.se = _SqueezeExcite(hidden, gate) if gate else nn.Identity()
        self.conv_pwl, self.bn3 = conv(hidden, outputs), nn.BatchNorm2d(outputs)
        self.act, self.residual = act, stride == 1 and inputs == outputs

    def forward(self, x: Tensor) -> Tensor:
        y = self.act(self.bn2(self.conv_dw(self.act(self.bn1(self.conv_pw(x))))))
        y = self.bn3(self.conv_pwl(self.se(y)))
        return x + y if self.residual else y
