"""Building and caching TensorRT engines, by calls that TensorRT 10, 11 and RTX all have."""

import hashlib
import os
from pathlib import Path
from types import ModuleType

from slz_landing.perception.segmentation.facts import INPUT, MIN_SIDE_PX

MAX_SIDE_PX = 1024
_USUAL_SIZE_PX = (480, 640)
# Raise it whenever the same model would give a different engine.
_FORMAT_VERSION = 1


class GpuError(Exception):
    """Why the GPU cannot be used, in one line."""


def engine_path(model: Path, tensorrt_version: str, gpu: str) -> Path:
    key = hashlib.sha256(model.read_bytes())
    key.update(f"{_FORMAT_VERSION} {tensorrt_version} {gpu}".encode())
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "slz_landing" / f"{model.stem}-{key.hexdigest()[:20]}.engine"


def in_half_precision(model: Path) -> bytes:
    """The ONNX model in FP16, with its input and outputs unchanged. TensorRT 11 has no flag."""
    import onnx  # Only here: a cached engine needs none.

    whole = onnx.load(model)
    graph, single, half = whole.graph, onnx.TensorProto.FLOAT, onnx.TensorProto.FLOAT16
    scales = {name for node in graph.node if node.op_type == "Resize" for name in node.input[1:]}
    constants = [(tensor.name, tensor) for tensor in graph.initializer]
    for node in graph.node:
        if node.op_type == "Constant":
            constants.append((node.output[0], node.attribute[0].t))
        elif node.op_type == "Cast" and node.attribute[0].i == single:
            node.attribute[0].i = half
    for name, tensor in constants:
        if tensor.data_type == single and name not in scales:
            values = onnx.numpy_helper.to_array(tensor).astype("float16")
            tensor.CopyFrom(onnx.numpy_helper.from_array(values, tensor.name))
    inner = {output.name: f"{output.name}_fp16" for output in graph.output}
    for names in (names for node in graph.node for names in (node.input, node.output)):
        names[:] = [inner.get(name, name) for name in names]
    graph.node.extend(onnx.helper.make_node("Cast", [inner[n]], [n], to=single) for n in inner)
    del graph.value_info[:]
    return bytes(whole.SerializeToString())


def build_engine(trt: ModuleType, model: Path) -> bytes:
    """For pictures of any size from MIN_SIDE_PX to MAX_SIDE_PX a side."""
    logger = trt.Logger(trt.Logger.ERROR)
    builder = trt.Builder(logger)
    network = builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
    parser = trt.OnnxParser(network, logger)
    if not parser.parse(in_half_precision(model)):
        raise GpuError(f"TensorRT cannot read {model.name}: {parser.get_error(0).desc()}")
    sizes = ((MIN_SIDE_PX,) * 2, _USUAL_SIZE_PX, (MAX_SIDE_PX,) * 2)
    profile, config = builder.create_optimization_profile(), builder.create_builder_config()
    profile.set_shape(INPUT, *((1, *size, 3) for size in sizes))
    config.add_optimization_profile(profile)
    engine = builder.build_serialized_network(network, config)
    if engine is None:
        raise GpuError(f"TensorRT could not build an engine from {model.name}")
    return bytes(engine)
