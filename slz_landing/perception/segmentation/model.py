"""A segmentation model in an ONNX file, on the fastest runtime that works."""

import importlib.util
import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.config import SegmentationConfig
from slz_landing.core.errors import InputError
from slz_landing.core.shipped import shipped_file
from slz_landing.perception.segmentation.cpu import CpuRuntime, read_graph
from slz_landing.perception.segmentation.engines import MAX_SIDE_PX, GpuError
from slz_landing.perception.segmentation.facts import Output, Runtime
from slz_landing.perception.segmentation.gpu import open_gpu


class Model:
    """`may_build` is asked only if an engine is missing or fails. Building takes minutes."""

    def __init__(
        self, config: SegmentationConfig, may_build: Callable[[], bool] = lambda: True
    ) -> None:
        self.path = (
            Path(config.model).expanduser() if config.model else shipped_file("models/kdpnet.onnx")
        )
        graph = read_graph(self.path)
        self.facts = graph.facts
        self.fallback = ""
        """Why it runs on the CPU, unless that was asked for."""
        self._cpu = CpuRuntime(graph, config.threads)
        self._runtime: Runtime = self._cpu
        if config.runtime == "cpu":
            return
        try:
            self._runtime = open_gpu(self.path, graph, may_build)
        except GpuError as error:
            if config.runtime == "tensorrt":
                raise InputError(f"segmentation.runtime is tensorrt, but: {error}") from error
            self._fall_back(error)

    @property
    def description(self) -> str:
        reason = f", NOT on a GPU: {self.fallback}" if self.fallback else ""
        return f"{self.path.name} on {self._runtime.description}{reason}"

    def infer(self, rgb: Array, output: Output) -> Array:
        """(channels, H/4, W/4) probabilities for (H, W, 3) uint8 RGB."""
        # Only photos are too large for the engine.
        runtime = self._runtime if max(rgb.shape) <= MAX_SIDE_PX else self._cpu
        try:
            probabilities = runtime.infer(rgb, output).copy()
        except GpuError as error:
            self._fall_back(error)
            return self.infer(rgb, output)
        if not np.isfinite(probabilities).all():
            raise InputError("the model's output is not finite")
        return probabilities

    def _fall_back(self, error: GpuError) -> None:
        self._runtime, self.fallback = self._cpu, str(error)
        if importlib.util.find_spec("tensorrt"):
            logging.getLogger(__name__).warning("%s", self.description)
