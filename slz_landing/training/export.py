"""A trained network as an ONNX file that takes raw RGB and describes itself."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from slz_landing.core.surfaces import MEANINGS, Surface
from slz_landing.perception.segmentation.model import METADATA_KEY, ModelFacts
from slz_landing.training.kdpnet import KdpNet
from slz_landing.training.sources import SCALE_RANGE_M_PER_PX


class _Deployed(nn.Module):
    def __init__(self, network: KdpNet) -> None:
        super().__init__()
        self.network = network
        members = [[float(s in group) for s in Surface] for group in MEANINGS.values()]
        self.summing = torch.tensor(members)[..., None, None]

    def forward(self, rgb: Tensor) -> tuple[Tensor, Tensor]:
        classes = self.network(rgb)[0].softmax(dim=1)
        return classes, nn.functional.conv2d(classes, self.summing)


def export(network: KdpNet, path: Path) -> None:
    free_size = {2: "height", 3: "width"}
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        _Deployed(network).eval(),
        (torch.zeros((1, 96, 128, 3), dtype=torch.uint8),),
        path,
        input_names=["rgb"],
        output_names=["classes", "meanings"],
        dynamic_axes={
            "rgb": {1: "rows", 2: "columns"},
            "classes": free_size,
            "meanings": free_size,
        },
        opset_version=17,
        dynamo=False,  # The newer exporter stores stack traces, with local paths in them.
    )
    facts = ModelFacts(
        format_version=1,
        classes=[surface.label for surface in Surface],
        meanings={name: list(map(int, group)) for name, group in MEANINGS.items()},
        scale_range_m_per_px=SCALE_RANGE_M_PER_PX,
    )
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {METADATA_KEY: facts.model_dump_json()})
    onnx.save(model, path)
