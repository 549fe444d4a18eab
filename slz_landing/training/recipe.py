"""Which network is trained, and which parts of it and of its loss are left out."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, model_validator

from slz_landing.core.surfaces import MEANINGS, Surface
from slz_landing.training.networks.kdpnet import KdpNet
from slz_landing.training.networks.layers import Network
from slz_landing.training.networks.lraspp import LrAspp
from slz_landing.training.networks.unet import GROUPINGS, OTHER, UNet

Part = Literal["kdp", "bilateral", "edge-loss", "focal-loss", "height-weights", "ground-loss"]
NETWORK_PARTS: frozenset[Part] = frozenset({"kdp", "bilateral"})


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    network: Literal["kdpnet", "lraspp", "unet-1", "unet-2", "unet-3"] = "kdpnet"
    without: frozenset[Part] = frozenset()

    @model_validator(mode="after")
    def _has_the_parts(self) -> "Recipe":
        if self.network != "kdpnet" and self.without & NETWORK_PARTS:
            raise ValueError("only kdpnet has the parts kdp and bilateral")
        return self

    def build(self) -> Network:
        if self.network in GROUPINGS:
            return UNet(GROUPINGS[self.network])
        if self.network == "lraspp":
            return LrAspp()
        return KdpNet("kdp" not in self.without, "bilateral" not in self.without)

    def class_of(self, surface: Surface) -> Surface:
        """What this network calls `surface`."""
        return surface if surface in GROUPINGS.get(self.network, Surface) else OTHER

    @property
    def meanings(self) -> dict[str, list[int]]:
        """A network that cannot name people takes whatever it cannot name for one."""
        named = {name: [s for s in MEANINGS[name] if self.class_of(s) == s] for name in MEANINGS}
        return {name: list(map(int, members or [OTHER])) for name, members in named.items()}
