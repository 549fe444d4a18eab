"""A trained network as an ONNX file that takes raw RGB and describes itself."""

import io
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from slz_landing.core.saving import replacing
from slz_landing.core.surfaces import Surface
from slz_landing.perception.segmentation.facts import INPUT, METADATA_KEY, OUTPUT_STRIDE, ModelFacts
from slz_landing.training.checkpoints import Checkpoint
from slz_landing.training.networks.layers import upsampled
from slz_landing.training.networks.unet import FRAME_PIXELS, GROUPINGS
from slz_landing.training.sources import SCALE_RANGE_M_PER_PX


class _Deployed(nn.Module):
    def __init__(self, checkpoint: Checkpoint, temperature: float) -> None:
        super().__init__()
        self.network = checkpoint.network()
        self.network.soften(temperature)
        members = [[float(s in g) for s in Surface] for g in checkpoint.recipe.meanings.values()]
        self.summing = torch.tensor(members)[..., None, None]

    def forward(self, rgb: Tensor) -> tuple[Tensor, Tensor]:
        logits, stride = self.network(rgb)[0], self.network.stride
        if stride < OUTPUT_STRIDE:
            logits = functional.avg_pool2d(logits, OUTPUT_STRIDE // stride)
        elif stride > OUTPUT_STRIDE:
            logits = upsampled(logits, stride // OUTPUT_STRIDE)
        classes = logits.softmax(dim=1)
        return classes, functional.conv2d(classes, self.summing)


def export(checkpoint: Checkpoint, path: Path, temperature: float | None = None) -> None:
    free_size = {2: "height", 3: "width"}
    graph = io.BytesIO()
    torch.onnx.export(
        _Deployed(checkpoint, temperature or 1.0).eval(),
        (torch.zeros((1, 96, 128, 3), dtype=torch.uint8),),
        graph,  # type: ignore[arg-type]
        input_names=[INPUT],
        output_names=["classes", "meanings"],
        dynamic_axes={
            INPUT: {1: "rows", 2: "columns"},
            "classes": free_size,
            "meanings": free_size,
        },
        opset_version=17,
        dynamo=False,  # The newer exporter stores stack traces, with local paths in them.
    )
    recipe = checkpoint.recipe
    facts = ModelFacts(
        format_version=1,
        classes=[surface.label for surface in Surface],
        meanings=recipe.meanings,
        scale_range_m_per_px=SCALE_RANGE_M_PER_PX,
        network=recipe.network,
        temperature=temperature,
    )
    if recipe.network in GROUPINGS:
        facts.frame_pixels = FRAME_PIXELS
    model = onnx.load_from_string(graph.getvalue())
    onnx.helper.set_model_props(model, {METADATA_KEY: facts.model_dump_json()})
    with replacing(path) as partial:
        partial.write_bytes(model.SerializeToString())
