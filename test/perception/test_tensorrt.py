"""The engine is really built. Running one needs a GPU, so ONNX Runtime stands in for that."""

import ctypes
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import tensorrt_rtx
from builders import ROOT

from slz_landing.core.config import SegmentationConfig
from slz_landing.core.errors import InputError
from slz_landing.perception.segmentation import engines, gpu
from slz_landing.perception.segmentation.cpu import CpuRuntime, Graph
from slz_landing.perception.segmentation.model import Model
from slz_landing.sim.generate import generate_scene

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
onnxruntime = pytest.importorskip("onnxruntime")
SHIPPED = ROOT / "models/kdpnet.onnx"


class StandInGpu:
    """CUDA on host memory, and an engine that is the FP16 ONNX model itself."""

    cudaMemcpyKind = SimpleNamespace(cudaMemcpyHostToDevice=1, cudaMemcpyDeviceToHost=2)
    cudaError_t = SimpleNamespace(cudaErrorInsufficientDriver=35)

    def __init__(self):
        self.name, self.builds, self.blocks, self.addresses = b"Orin", 0, [], {}
        self.spoil, self.working = 1.0, True

    def build(self, _, path):
        self.builds += 1
        return engines.in_half_precision(path)

    def cudaGetDeviceProperties(self, _):
        return 0, SimpleNamespace(name=self.name, major=8, minor=7)

    def cudaMalloc(self, size):
        self.blocks.append(ctypes.create_string_buffer(size))
        return 0, ctypes.addressof(self.blocks[-1])

    cudaMallocHost = cudaMalloc

    def cudaMemcpyAsync(self, target, source, size, *_):
        ctypes.memmove(target, source, size)
        return (0,)

    def cudaStreamCreate(self):
        return 0, 7

    def cudaStreamSynchronize(self, _):
        return (0,)

    def deserialize_cuda_engine(self, engine):
        self.session = onnxruntime.InferenceSession(engine, providers=["CPUExecutionProvider"])
        return SimpleNamespace(create_execution_context=lambda: self)

    def set_tensor_address(self, name, address):
        self.addresses[name] = address

    def set_input_shape(self, _, shape):
        self.shape = shape
        return True

    def get_tensor_shape(self, name):
        return 1, {"classes": 23, "meanings": 3}[name], self.shape[1] // 4, self.shape[2] // 4

    def execute_async_v3(self, _):
        data = ctypes.string_at(self.addresses["rgb"], int(np.prod(self.shape)))
        rgb = np.frombuffer(data, np.uint8).reshape(self.shape)
        names = ["classes", "meanings"]
        for name, values in zip(names, self.session.run(names, {"rgb": rgb}), strict=True):
            ctypes.memmove(self.addresses[name], (values * self.spoil).tobytes(), values.nbytes)
        return self.working


@pytest.fixture
def device(monkeypatch, tmp_path):
    device = StandInGpu()
    trt = SimpleNamespace(
        __version__="10.3",
        __spec__="stand-in",
        Logger=tensorrt_rtx.Logger,
        Runtime=lambda _: device,
    )
    monkeypatch.setitem(sys.modules, "tensorrt", trt)
    monkeypatch.setitem(sys.modules, "cuda.bindings.runtime", device)
    monkeypatch.setattr(gpu, "build_engine", device.build)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return device


@pytest.fixture(scope="module")
def rgb():
    return np.ascontiguousarray(generate_scene(1).ortho[:192, :256])


def test_tensorrt_builds_an_engine_from_the_shipped_model():
    assert len(engines.build_engine(tensorrt_rtx, SHIPPED)) > 1_000_000


def test_the_engine_agrees_with_the_cpu_and_allocates_nothing_in_flight(device, rgb):
    model, cpu = Model(SegmentationConfig()), CpuRuntime(Graph(SHIPPED), 1, exact=True)
    assert model.description == "kdpnet.onnx on Orin (sm 8.7), with TensorRT 10.3 in FP16"
    allocated = len(device.blocks)
    for picture in (rgb, rgb[:64, :96].copy()):
        error = model.infer(picture, "meanings") - cpu.infer(picture, "meanings")
        assert np.abs(error).mean() < 0.01
    assert len(device.blocks) == allocated


def test_an_engine_is_built_once_for_each_gpu_and_never_in_flight(device, caplog):
    assert "in flight" in Model(SegmentationConfig(), may_build=lambda: False).fallback
    assert "NOT on a GPU" in caplog.text
    Model(SegmentationConfig())
    assert not Model(SegmentationConfig(), may_build=lambda: False).fallback
    assert device.builds == 1
    keys = [(SHIPPED, "10", "a"), (SHIPPED, "11", "a"), (SHIPPED, "10", "b")]
    assert len({engines.engine_path(*key) for key in keys}) == 3


@pytest.mark.parametrize("spoil", [float("nan"), 0.7])
def test_an_engine_that_disagrees_with_fp32_is_not_used_or_kept(device, tmp_path, spoil):
    device.spoil = spoil
    assert "off FP32" in Model(SegmentationConfig()).fallback
    assert not list(tmp_path.rglob("*.engine"))


def test_a_gpu_that_fails_in_flight_gives_way_to_the_cpu(device, rgb):
    model = Model(SegmentationConfig())
    device.working = False
    assert model.infer(rgb, "meanings").shape == (3, 48, 64)
    assert "NOT on a GPU: TensorRT failed" in model.description


@pytest.mark.parametrize(
    ("driver", "words"), [(12060, "pip install 'cuda-bindings==12.*'"), (0, "no NVIDIA driver")]
)
def test_bindings_that_are_too_new_for_the_driver_are_named_with_the_fix(device, driver, words):
    device.cudaGetDeviceProperties = lambda _: (35, None)
    device.cudaDriverGetVersion = lambda: (0, driver)
    assert words in Model(SegmentationConfig()).fallback


def test_demanding_tensorrt_refuses_to_start_without_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorrt", None)
    with pytest.raises(InputError, match=r"runtime is tensorrt, but: .*tensorrt"):
        Model(SegmentationConfig(runtime="tensorrt"))
