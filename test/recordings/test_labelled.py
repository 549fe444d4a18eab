import json

import cv2
import numpy as np
import pytest
from PIL import Image

from slz_landing.core.errors import InputError
from slz_landing.core.label_sets import is_coarse, label_sets
from slz_landing.recordings.files import write_picture
from slz_landing.recordings.labelled import LabelledPhotos
from slz_landing.report.segmentation_scores import Scores

INDICES = np.repeat(np.arange(6, dtype=np.uint8), 8)[None].repeat(32, axis=0)
UDD6 = [(0, 0, 0), (102, 102, 156), (128, 64, 128), (107, 142, 35), (0, 0, 142), (70, 70, 70)]
COLOURS = np.array(UDD6, np.uint8)[INDICES]


def labelled(folder, photos, masks, mask):
    write_picture(folder / photos / "a.JPG", np.zeros((32, 48, 3), np.uint8))
    write_picture(folder / masks / "a.png", mask)
    found = LabelledPhotos(folder)
    return found, found.read(found.photos[0])[1]


@pytest.mark.parametrize(
    "mask", [INDICES, COLOURS, np.dstack([INDICES] * 3), INDICES[::2, ::2].copy()]
)
def test_udd6_reads_the_same_from_indices_and_from_colours(tmp_path, mask):
    found, labels = labelled(tmp_path, "src", "gt", mask)
    assert np.array_equal(labels, INDICES)
    assert is_coarse(found.class_names)
    assert label_sets(found.class_names)[2] == "paved-area"


@pytest.mark.parametrize(
    ("slots", "palette"), [(5 - INDICES, UDD6[::-1]), (INDICES, [(9, 9, 9)] * 6)]
)
def test_a_palette_mask_is_read_by_its_colours_if_they_are_the_classes(tmp_path, slots, palette):
    found, _ = labelled(tmp_path, "src", "gt", INDICES)
    mask = Image.fromarray(slots)
    mask.putpalette(np.ravel(palette).tolist())
    mask.save(tmp_path / "gt/a.png")
    assert np.array_equal(found.read(found.photos[0])[1], INDICES)


def test_sdd_reads_as_its_makers_publish_it(tmp_path):
    table = tmp_path / "gt/semantic/class_dict.csv"
    table.parent.mkdir(parents=True)
    rows = (f"c{index}, {r}, {g}, {b}" for index, (r, g, b) in enumerate(UDD6))
    table.write_text("\n".join(["name, r, g, b", *rows]))
    assert np.array_equal(
        labelled(tmp_path, "images", "gt/semantic/label_images", COLOURS)[1], INDICES
    )


@pytest.mark.parametrize(
    ("mask", "classes", "cause"),
    [
        (COLOURS, {"0": {"name": "grass", "color": [0, 0, 0]}}, r"colour \(0, 0, 142\)"),
        (INDICES[:, :20].copy(), {"0": {"name": "grass"}}, "differs in shape"),
        (INDICES, None, "no classes.json"),
    ],
)
def test_a_mask_that_cannot_be_understood_is_refused(tmp_path, mask, classes, cause):
    if classes:
        (tmp_path / "classes.json").write_text(json.dumps(classes))
    with pytest.raises(InputError, match=cause):
        labelled(tmp_path, "images", "masks", mask)


@pytest.mark.parametrize(
    ("native", "converted"),
    [
        ("sdd/native", "sdd/train"),
        ("swiss/native", "swiss"),
        ("dronedeploy/native/dataset-sample", "dronedeploy"),
    ],
)
def test_published_sets_read_like_their_converted_copies(shared, native, converted):
    ours, theirs = (LabelledPhotos(shared / "data/segmentation" / f) for f in (converted, native))
    assert ours.class_names == theirs.class_names
    twins = [(a, b) for a in ours.photos for b in theirs.photos if a.stem[-6:] == b.stem[-6:]]
    agreement = [
        (
            cv2.resize(ours.read(a)[1], labels.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
            == labels
        ).mean()
        for a, b in twins
        for labels in [theirs.read(b)[1]]
    ]
    assert max(agreement) > 0.97


def test_scores_follow_their_definitions():
    scores = Scores({0: "unlabeled", 1: "road", 2: "roof", 3: "grass-or-plants"})
    labels = np.array([[0, 1, 1, 1, 1, 2, 2, 3]], np.uint8)
    ground = np.array([[1, 1, 1, 1, 0, 1, 0, 1]], np.float32)
    scores.add(labels, labels, ground > 0.5, ground)
    assert scores.summary() == {
        "false_safe": 0.5,
        "ground_kept": 0.75,
        "people_found": None,
        "calibration_error": pytest.approx(2 / 6, abs=1e-4),
    }
