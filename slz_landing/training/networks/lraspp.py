"""Lite R-ASPP on a dilated MobileNetV3-Large (Howard et al., 2019): the real-time peer."""

from torch import Tensor, nn

from slz_landing.core.surfaces import Surface
from slz_landing.training.networks.backbone import Backbone
from slz_landing.training.networks.layers import Network, conv, layer, upsampled

_WIDTH = 128


class LrAspp(Network):
    stride = 8

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(whole=True)
        _, low, high = self.backbone.channels
        self.features = layer(high, _WIDTH)
        self.gate = nn.Sequential(nn.AdaptiveAvgPool2d(1), conv(high, _WIDTH), nn.Sigmoid())
        self.low, self.high = nn.Conv2d(low, len(Surface), 1), nn.Conv2d(_WIDTH, len(Surface), 1)

    def classifiers(self) -> list[nn.Module]:
        return [self.low, self.high]

    def logits(self, image: Tensor) -> tuple[Tensor, None]:
        _, low, high = self.backbone(image)
        return self.low(low) + self.high(upsampled(self.features(high) * self.gate(high), 2)), None
