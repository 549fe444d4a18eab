import json
import math

import numpy as np
import pytest
import torch
from builders import ROOT, view

from slz_landing.cli.main import main
from slz_landing.core.config import SegmentationConfig
from slz_landing.core.evidence import Frame
from slz_landing.core.surfaces import Surface
from slz_landing.perception.segmentation.model import Model
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.recordings.files import write_picture
from slz_landing.sim.generate import generate_scene
from slz_landing.training.batches import Mixture
from slz_landing.training.calibration import best_temperature
from slz_landing.training.checkpoints import Checkpoint
from slz_landing.training.labels import CODES, IGNORE
from slz_landing.training.loss import HybridLoss
from slz_landing.training.networks.kdpnet import CoordinateAttention, KdpBlock, PartialConv
from slz_landing.training.recipe import Recipe

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
SHIPPED = ROOT / "models/kdpnet.weights.safetensors"
QUICK = "--generated 0 --crop 128 --batch 2"


@pytest.fixture(scope="module")
def scene():
    return generate_scene(2)


@pytest.fixture(scope="module")
def photos(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    write_picture(folder / "images/a.jpg", scene.ortho[:400, :400])
    write_picture(folder / "labels/a.png", scene.labels[:400, :400])
    (folder / "classes.json").write_text(json.dumps({int(s): {"name": s.label} for s in Surface}))
    return folder


def slz(words):
    return main(words.split())


def loss_of_ignorance(name, without=(), scale=0.03):
    labels = torch.full((1, 16, 16), CODES[name])
    labels[0, :4] = IGNORE
    logits, auxiliary = torch.zeros(1, 23, 8, 8), torch.zeros(1, 23, 4, 4)
    loss = HybridLoss(Recipe(without=without))
    return loss(logits, auxiliary, labels, labels >= 0, torch.tensor([scale])).item()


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
    ("name", "scale", "p", "weight"),
    [
        ("grass", 0.03, 1 / 23, 1),
        ("ground", 0.03, 4 / 23, 1),
        ("person", 0.02, 1 / 23, 14),
        ("person", 0.2, 1 / 23, 6),
        ("roof", 0.2, 1 / 23, 5),
    ],
)
def test_the_hybrid_loss_has_the_papers_form(name, scale, p, weight):
    assert loss_of_ignorance(name, {"ground-loss"}, scale) == pytest.approx(
        -math.log(p) * (0.8 * 3 + 0.2 * weight * (1 - p) ** 2), rel=1e-4
    )


def test_each_term_of_the_loss_can_be_left_out():
    entropy = math.log(23)
    bare = {"edge-loss", "focal-loss", "ground-loss"}
    assert loss_of_ignorance("roof", bare) == pytest.approx(2 * entropy, rel=1e-4)
    assert loss_of_ignorance("roof", bare - {"edge-loss"}) == pytest.approx(3 * entropy, rel=1e-4)
    assert loss_of_ignorance("roof", bare - {"ground-loss"}) == pytest.approx(
        2 * entropy + 3 * math.log(23 / 19), rel=1e-4
    )
    low, high = (loss_of_ignorance("person", {"height-weights"}, scale) for scale in (0.02, 0.2))
    assert low == high


def test_a_label_that_may_be_lawn_or_tree_says_nothing_of_ground():
    assert loss_of_ignorance("grass-or-plants") == pytest.approx(
        loss_of_ignorance("grass-or-plants", {"ground-loss"}), abs=1e-4
    )


@pytest.mark.parametrize(("part", "kind"), [("kdp", KdpBlock), ("bilateral", CoordinateAttention)])
def test_each_part_of_the_network_can_be_left_out(part, kind):
    whole, cut = Recipe().build(), Recipe(without={part}).build()
    assert [any(isinstance(m, kind) for m in n.modules()) for n in (whole, cut)] == [True, False]
    assert cut(torch.zeros(2, 64, 96, 3))[0].shape == (2, 23, 16, 24)


def test_a_resumed_run_goes_on_from_its_step_and_only_with_its_own_options(
    photos, tmp_path, capsys
):
    checkpoint, kernels = tmp_path / "run.safetensors", []
    train = f"train {photos} --checkpoint {checkpoint} {QUICK} --from-scratch"
    for steps in (1, 2):
        assert slz(f"{train} --steps {steps}") == 0
        kernels.append(Checkpoint.read(checkpoint).network().stage3.kernel)
    assert "1/2" in capsys.readouterr().err
    assert not torch.equal(*kernels)
    assert slz(f"{train} --steps 3 --without edge-loss") == 2
    assert "options that began it" in capsys.readouterr().err


def test_fine_tuning_starts_from_the_shipped_model(photos, tmp_path):
    tuned = tmp_path / "tuned.safetensors"
    assert slz(f"train {photos} --checkpoint {tuned} --steps 1 {QUICK} --fine-tune") == 0
    before, after = (Checkpoint.read(path).network().stage3.kernel for path in (SHIPPED, tuned))
    assert torch.allclose(before, after, atol=1e-3)


def test_the_shipped_model_is_the_export_of_the_shipped_weights(scene):
    model, rgb = Model(SegmentationConfig()), np.ascontiguousarray(scene.ortho[:160, :224])
    logits = Checkpoint.read(SHIPPED).network()(torch.from_numpy(rgb)[None])[0][0]
    expected = (logits / (model.facts.temperature or 1)).softmax(0).detach().numpy()
    assert np.abs(model.infer(rgb, "classes") - expected).mean() < 1e-3


def test_calibration_undoes_overconfidence(photos):
    shipped, mixture = Checkpoint.read(SHIPPED), Mixture([photos], 0)
    network = shipped.network()
    network.soften(0.5)
    sharp = Checkpoint.of_weights(shipped.recipe, network)
    plain, cooled = (best_temperature(checkpoint, mixture, 4) for checkpoint in (shipped, sharp))
    assert cooled > 1.3 * plain


@pytest.mark.parametrize(("network", "columns"), [("unet-3", 72), ("lraspp", 160)])
def test_other_networks_train_export_and_see_through_the_same_path(
    photos, tmp_path, network, columns
):
    checkpoint, model = tmp_path / "run.safetensors", tmp_path / "model.onnx"
    options = f"--network {network} --from-scratch --steps 1 {QUICK}"
    assert slz(f"train {photos} --checkpoint {checkpoint} {options}") == 0
    assert slz(f"export {checkpoint} --out {model} --calibrate {photos} --crops 1") == 0
    segmenter, rgb = Segmenter(SegmentationConfig(model=str(model))), np.zeros((480, 640, 3), "u1")
    assert segmenter(Frame(view((0, 0, 20)), rgb)).meanings.shape[::2] == (3, columns)
    if network == "unet-3":
        named = segmenter.model.infer(rgb[:64, :64], "classes").max(axis=(1, 2)).nonzero()[0]
        assert named.tolist() == [1, 3, 5, 9, Surface.OBSTACLE]
        assert segmenter.model.facts.meanings["person"] == [Surface.OBSTACLE]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--network resnet", "network"),
        ("--without attention", "without"),
        ("--network lraspp --without kdp", "only kdpnet"),
        ("--fine-tune --without kdp", "--fine-tune"),
        ("--crop 200", "multiple of 32"),
    ],
)
def test_bad_options_are_named(tmp_path, capsys, options, cause):
    assert slz(f"train --checkpoint {tmp_path / 'run'} {options}") == 2
    assert cause in capsys.readouterr().err
