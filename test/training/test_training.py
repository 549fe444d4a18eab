import json
import math

import numpy as np
import pytest
import torch
from builders import ROOT

from slz_landing.cli.main import main
from slz_landing.core.config import SegmentationConfig
from slz_landing.core.surfaces import Surface
from slz_landing.perception.segmentation.model import Model
from slz_landing.recordings.files import write_picture
from slz_landing.sim.generate import generate_scene
from slz_landing.training.fit import trained_network
from slz_landing.training.kdpnet import KdpBlock, PartialConv
from slz_landing.training.labels import CODES, IGNORE
from slz_landing.training.loss import HybridLoss


def test_one_depthwise_kernel_serves_three_dilations():
    block = KdpBlock(8).eval()
    assert [tuple(p.shape) for p in block.parameters() if p.shape[1:] == (1, 3, 3)] == [
        (8, 1, 3, 3)
    ]
    for parameter in block.parameters():
        torch.nn.init.constant_(parameter, 0.1)
    x = torch.rand(1, 8, 15, 15, requires_grad=True)
    block(x)[0, :, 7, 7].sum().backward()
    reached = x.grad[0].abs().sum(0)[7].nonzero().ravel() - 7
    assert reached.tolist() == list(range(-4, 5))


def test_partial_convolution_touches_a_quarter_of_the_channels():
    x = torch.rand(1, 8, 5, 5)
    assert (PartialConv(8)(x) == x).flatten(2).all(2)[0].tolist() == [False] * 2 + [True] * 6


@pytest.mark.parametrize(
    ("code", "p", "weight"),
    [(CODES["grass"], 1 / 23, 1), (CODES["ground"], 4 / 23, 1), (CODES["person"], 1 / 23, 12)],
)
def test_the_hybrid_loss_has_the_papers_form(code, p, weight):
    labels = torch.full((1, 16, 16), code)
    labels[0, :4] = IGNORE
    loss = HybridLoss()(
        torch.zeros(1, 23, 8, 8), torch.zeros(1, 23, 4, 4), labels, torch.ones(1, 16, 16)
    )
    assert loss.item() == pytest.approx(
        -math.log(p) * (0.8 * 3 + 0.2 * weight * (1 - p) ** 2), rel=1e-4
    )


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_training_resumes_and_its_export_computes_the_same(tmp_path, capsys):
    scene, photos = generate_scene(2), tmp_path / "photos"
    write_picture(photos / "images/a.jpg", scene.ortho[:400, :400])
    write_picture(photos / "labels/a.png", scene.labels[:400, :400])
    (photos / "classes.json").write_text(json.dumps({int(s): {"name": s.label} for s in Surface}))
    checkpoint, model = tmp_path / "run.safetensors", tmp_path / "model.onnx"
    weights, quick = [], "--generated 1 --from-scratch"
    for steps in (1, 2):
        assert (
            main(f"train {photos} --checkpoint {checkpoint} --steps {steps} {quick}".split()) == 0
        )
        weights.append(trained_network(checkpoint).stage3.kernel)
    assert "1/2" in capsys.readouterr().err
    assert not torch.equal(*weights)
    assert main(f"export {checkpoint} --out {model}".split()) == 0
    tuned = tmp_path / "tuned.safetensors"
    assert (
        main(f"train {photos} --checkpoint {tuned} --steps 1 --generated 0 --fine-tune".split())
        == 0
    )
    shipped = trained_network(ROOT / "models/kdpnet.weights.safetensors").stage3.kernel
    assert torch.allclose(trained_network(tuned).stage3.kernel, shipped, atol=1e-3)
    rgb = np.ascontiguousarray(scene.ortho[:160, :224])
    expected = (
        trained_network(tmp_path / "model.weights.safetensors")(torch.from_numpy(rgb)[None])[0]
        .softmax(1)[0]
        .detach()
        .numpy()
    )
    assert Model(SegmentationConfig(model=str(model))).infer(rgb, "classes") == pytest.approx(
        expected, rel=0.03
    )
