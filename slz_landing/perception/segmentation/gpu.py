"""Inference on an NVIDIA GPU, by TensorRT in FP16."""

import ctypes
import importlib
import logging
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.saving import replacing
from slz_landing.perception.segmentation.cpu import CpuRuntime, Graph
from slz_landing.perception.segmentation.engines import (
    MAX_SIDE_PX,
    GpuError,
    build_engine,
    engine_path,
)
from slz_landing.perception.segmentation.facts import INPUT, OUTPUT_STRIDE, ModelFacts, Output

_PROBE_SIZES_PX = ((640, 480), (160, 96))
_MEAN_TOLERANCE, _WORST_TOLERANCE = 0.005, 0.1


def open_gpu(path: Path, graph: Graph, may_build: Callable[[], bool]) -> "GpuRuntime":
    """From the cached engine, or else from a new one. Either is first checked against FP32."""
    try:
        trt, cuda = map(importlib.import_module, ("tensorrt", "cuda.bindings.runtime"))
        name = _gpu_name(cuda)
        cached = engine_path(path, trt.__version__, name)
        if not cached.exists() and not may_build():
            raise GpuError("no engine is cached yet, and none is built in flight")
        if not cached.exists():
            logging.getLogger(__name__).warning("building a TensorRT engine, once: %s", cached)
            with replacing(cached) as partial:
                partial.write_bytes(build_engine(trt, path))
        try:
            runtime = GpuRuntime(trt, cuda, cached.read_bytes(), graph.facts, name)
            _check(runtime, CpuRuntime(graph, threads=1, exact=True))
        except GpuError:
            if may_build():  # In flight the fault may pass, and no other engine could be made.
                cached.unlink()
            raise
    except (ImportError, OSError, RuntimeError) as error:
        raise GpuError(str(error)) from error
    return runtime


class _Buffer:
    """Page-locked host memory and its twin on the device, which live as long as the process."""

    def __init__(self, cuda: ModuleType, count: int, dtype: type[np.generic]) -> None:
        size = count * np.dtype(dtype).itemsize
        self.host, self.device = (
            _checked(cuda.cudaMallocHost(size)),
            _checked(cuda.cudaMalloc(size)),
        )
        self._values = np.asarray((ctypes.c_byte * size).from_address(self.host)).view(dtype)

    def shaped(self, shape: tuple[int, ...]) -> Array:
        return self._values[: int(np.prod(shape))].reshape(shape)


class GpuRuntime:
    def __init__(
        self, trt: ModuleType, cuda: ModuleType, engine: bytes, facts: ModelFacts, gpu: str
    ) -> None:
        self.description = f"{gpu}, with TensorRT {trt.__version__} in FP16"
        # Each of these must outlive the next.
        self._cuda, self._logger = cuda, trt.Logger(trt.Logger.ERROR)
        self._runtime = trt.Runtime(self._logger)
        self._engine = self._runtime.deserialize_cuda_engine(engine)
        self._context = self._engine and self._engine.create_execution_context()
        if not self._context:
            raise GpuError("TensorRT cannot load its engine")
        self._stream = _checked(cuda.cudaStreamCreate())
        cells = (MAX_SIDE_PX // OUTPUT_STRIDE) ** 2
        self._buffers = {
            INPUT: _Buffer(cuda, 3 * MAX_SIDE_PX**2, np.uint8),
            "classes": _Buffer(cuda, len(facts.classes) * cells, np.float32),
            "meanings": _Buffer(cuda, len(facts.meanings) * cells, np.float32),
        }
        for name, buffer in self._buffers.items():
            self._context.set_tensor_address(name, buffer.device)

    def infer(self, rgb: Array, output: Output) -> Array:
        cuda, context, stream = self._cuda, self._context, self._stream
        source, sink, way = self._buffers[INPUT], self._buffers[output], cuda.cudaMemcpyKind
        if not context.set_input_shape(INPUT, (1, *rgb.shape)):
            raise GpuError(f"the engine does not take a picture of {rgb.shape}")
        source.shaped(rgb.shape)[:] = rgb
        result = sink.shaped(tuple(context.get_tensor_shape(output))[1:])
        upload = (source.device, source.host, rgb.nbytes, way.cudaMemcpyHostToDevice)
        _checked(cuda.cudaMemcpyAsync(*upload, stream))
        if not context.execute_async_v3(int(stream)):
            raise GpuError("TensorRT failed to run its engine")
        download = (sink.host, sink.device, result.nbytes, way.cudaMemcpyDeviceToHost)
        _checked(cuda.cudaMemcpyAsync(*download, stream))
        _checked(cuda.cudaStreamSynchronize(stream))
        return result


def _gpu_name(cuda: ModuleType) -> str:
    """The bindings hold a CUDA runtime of their own, which needs a driver of its major version."""
    answer = cuda.cudaGetDeviceProperties(0)
    if answer[0] == cuda.cudaError_t.cudaErrorInsufficientDriver:
        if not (major := _checked(cuda.cudaDriverGetVersion()) // 1000):
            raise GpuError("no NVIDIA driver is installed")
        raise GpuError(f"the driver is for CUDA {major}: pip install 'cuda-bindings=={major}.*'")
    gpu = _checked(answer)
    return f"{gpu.name.decode()} (sm {gpu.major}.{gpu.minor})"


def _checked(answer: tuple[Any, ...]) -> Any:
    """CUDA's bindings answer with a status, and then the result if there is one."""
    if answer[0]:
        raise GpuError(f"CUDA failed: {answer[0]!r}")
    return answer[-1]


def _check(runtime: GpuRuntime, exact: CpuRuntime) -> None:
    rng = np.random.default_rng(0)
    for size in _PROBE_SIZES_PX:
        patches = cv2.resize(rng.uniform(30, 200, (4, 5, 3)), size, interpolation=cv2.INTER_NEAREST)
        rgb = cv2.convertScaleAbs(patches + rng.normal(0, 8, (*size[::-1], 1)))
        error = np.abs(runtime.infer(rgb, "classes") - exact.infer(rgb, "classes")).max(axis=0)
        if not (error.mean() <= _MEAN_TOLERANCE and error.max() <= _WORST_TOLERANCE):
            raise GpuError(f"the engine's probabilities are up to {error.max():.2f} off FP32's")
