import subprocess
import sys

import numpy as np
import onnx
import pytest
from builders import ROOT, view

from slz_landing.core.camera import Pinhole
from slz_landing.core.config import SegmentationConfig
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.core.surfaces import GROUND, Surface
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.people import Person
from slz_landing.sim.render import Renderer

VGA = Pinhole.from_hfov(640, 480, 90.0)


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter(SegmentationConfig())


@pytest.fixture(scope="module")
def scene():
    return generate_scene(1)


def test_the_shipped_model_tells_ground_from_roofs_water_and_trees(segmenter, scene):
    ground = segmenter.photo(scene.ortho, scene.metres_per_pixel)[1][..., 0]
    assert ground[np.isin(scene.labels, GROUND)].mean() > 0.85
    for hazard in (Surface.ROOF, Surface.WATER, Surface.TREE):
        assert ground[scene.labels == hazard].mean() < 0.15


def test_a_person_is_marked_where_they_stand(segmenter, scene):
    seen = view((30, 20, 14), 12.0, camera=VGA)
    picture = Renderer(scene).render(seen, [Person(east_m=32, north_m=21)])
    person = segmenter(Frame(seen, picture.rgb)).meanings[2]
    assert person[picture.person[2::4, 2::4]].max() > 0.6


@pytest.mark.parametrize(("height_m", "columns"), [(2.0, 40), (20.0, 160), (120.0, 160)])
def test_low_frames_shrink_to_the_trained_scale_and_none_grows(segmenter, height_m, columns):
    evidence = segmenter(
        Frame(view((0, 0, height_m), camera=VGA), np.zeros((480, 640, 3), np.uint8))
    )
    assert evidence.meanings.shape[2] == evidence.view.camera.width == columns


def test_a_foreign_or_newer_model_is_refused(tmp_path):
    path, model = tmp_path / "model.onnx", onnx.load(ROOT / "models/kdpnet.onnx")
    newer = model.metadata_props[0].value.replace('"format_version":1', '"format_version":2')
    for properties, cause in (({"slz_landing": newer}, "format_version"), ({}, "slz export")):
        onnx.helper.set_model_props(model, properties)
        onnx.save(model, path)
        with pytest.raises(InputError, match=cause):
            Segmenter(SegmentationConfig(model=str(path)))
    path.write_bytes(b"not a model")
    with pytest.raises(InputError, match="not a readable"):
        Segmenter(SegmentationConfig(model=str(path)))


def test_the_flight_path_loads_no_torch_no_telemetry_and_no_simulator():
    code = (
        "import sys, slz_landing.nodes.perception, slz_landing.nodes.commander;"
        "print(*(name for name, module in sys.modules.items() if module))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "openvino" in loaded
    assert not {"torch", "openvino_telemetry", "onnxruntime", "slz_landing.sim"} & set(loaded)
