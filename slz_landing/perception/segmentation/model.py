"""A segmentation model in an ONNX file, run by OpenVINO on the CPU."""

import sys
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, Json, PositiveFloat, RootModel

from slz_landing.core.arrays import Array
from slz_landing.core.config import SegmentationConfig
from slz_landing.core.errors import InputError
from slz_landing.core.shipped import shipped_file
from slz_landing.core.surfaces import MEANINGS
from slz_landing.core.validation import validated

# Importing OpenVINO starts its telemetry client, unless that cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

METADATA_KEY = "slz_landing"
SIDE_MULTIPLE_PX = 32


class ModelFacts(BaseModel):
    """What a model file says of itself."""

    format_version: Literal[1]
    classes: list[str]
    meanings: dict[str, list[int]]
    scale_range_m_per_px: tuple[PositiveFloat, PositiveFloat]


class Model:
    def __init__(self, config: SegmentationConfig) -> None:
        self.path = path = (
            Path(config.model).expanduser() if config.model else shipped_file("models/kdpnet.onnx")
        )
        if not path.is_file():
            raise InputError(f"{path}: no such model file")
        core = openvino.Core()
        try:
            graph = core.read_model(path)
        except RuntimeError as error:
            raise InputError(f"{path}: not a readable ONNX model") from error
        if not graph.has_rt_info(["framework", METADATA_KEY]):
            raise InputError(f"{path}: lacks the description that `slz export` writes")
        description = graph.get_rt_info(["framework", METADATA_KEY]).astype(str)
        self.facts: ModelFacts = validated(RootModel[Json[ModelFacts]], description, path).root
        if list(self.facts.meanings) != list(MEANINGS):
            raise InputError(f"{path}: its meanings must be {', '.join(MEANINGS)}")
        options = {"INFERENCE_NUM_THREADS": config.threads, "ENABLE_CPU_PINNING": False}
        compiled = core.compile_model(graph, "CPU", options)
        self._request = compiled.create_infer_request()
        precision = compiled.get_property("INFERENCE_PRECISION_HINT").get_type_name()
        self.description = f"{path.name} on the CPU, with OpenVINO in {precision}"

    def infer(self, rgb: Array, output: Literal["classes", "meanings"]) -> Array:
        """(channels, H/4, W/4) probabilities for (H, W, 3) uint8 RGB."""
        probabilities: Array = self._request.infer([rgb[None]], share_outputs=True)[output][
            0
        ].copy()
        if not np.isfinite(probabilities).all():
            raise InputError("the model's output is not finite")
        return probabilities
