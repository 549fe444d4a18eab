"""Inference on the CPU, by OpenVINO."""

import hashlib
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import Json, RootModel

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.core.surfaces import MEANINGS
from slz_landing.core.validation import validated
from slz_landing.perception.segmentation.facts import METADATA_KEY, ModelFacts, Output

# Importing OpenVINO starts its telemetry client, unless that cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402


class Graph:
    """A model file that has been read and found to be one of ours."""

    def __init__(self, path: Path) -> None:
        self.core = openvino.Core()
        try:
            self.model = self.core.read_model(path)
        except RuntimeError as error:
            raise InputError(f"{path}: not a readable ONNX model") from error
        if not self.model.has_rt_info(["framework", METADATA_KEY]):
            raise InputError(f"{path}: lacks the description that `slz export` writes")
        description = self.model.get_rt_info(["framework", METADATA_KEY]).astype(str)
        self.facts: ModelFacts = validated(RootModel[Json[ModelFacts]], description, path).root
        if list(self.facts.meanings) != list(MEANINGS):
            raise InputError(f"{path}: its meanings must be {', '.join(MEANINGS)}")


def read_graph(path: Path) -> Graph:
    """A process that flies many landings reads and compiles its model once."""
    if not path.is_file():
        raise InputError(f"{path}: no such model file")
    return _graph(path, hashlib.sha256(path.read_bytes()).digest())


@lru_cache(maxsize=1)
def _graph(path: Path, _digest: bytes) -> Graph:
    return Graph(path)


@lru_cache(maxsize=1)
def _compiled(graph: Graph, threads: int, exact: bool) -> Any:
    options = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
    precision = {"INFERENCE_PRECISION_HINT": "f32"} if exact else {}
    return graph.core.compile_model(graph.model, "CPU", options | precision)


class CpuRuntime:
    """In 16 bits where the processor is quicker so, unless `exact`."""

    def __init__(self, graph: Graph, threads: int, exact: bool = False) -> None:
        compiled = _compiled(graph, threads, exact)
        self._request = compiled.create_infer_request()
        kind = compiled.get_property("INFERENCE_PRECISION_HINT").get_type_name()
        self.description = f"the CPU, with OpenVINO in {kind}"

    def infer(self, rgb: Array, output: Output) -> Array:
        return self._request.infer([rgb[None]], share_outputs=True)[output][0]
