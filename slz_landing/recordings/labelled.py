"""Sets of labelled photos, in the layouts that they are published in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
from pydantic import BaseModel, Field, RootModel

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.core.validation import ClassName, validated
from slz_landing.recordings.files import PICTURE_ENDINGS, read_mask, read_rgb, shrunk
from slz_landing.recordings.tables import read_table
from slz_landing.recordings.text_files import read_json

Byte = Annotated[int, Field(ge=0, le=255)]


class _Class(BaseModel):
    name: ClassName
    color: tuple[Byte, Byte, Byte] | None = None


class _ClassRow(BaseModel):
    name: ClassName
    r: Byte
    g: Byte
    b: Byte


@dataclass(frozen=True)
class _Layout:
    photos: str
    masks: str
    width_px: int = 2048
    """Wider photos are shrunk to this."""


_SDD, _SDD_WIDTH_PX = "dataset/semantic_drone_dataset", 768
_UDD = _Layout("src", "gt", 1280)
_LAYOUTS = (
    _Layout(f"{_SDD}/original_images", f"{_SDD}/label_images_semantic", _SDD_WIDTH_PX),
    _Layout("original_images", "label_images_semantic", _SDD_WIDTH_PX),
    _Layout("images", "gt/semantic/label_images", _SDD_WIDTH_PX),
    _UDD,
    _Layout("image-chips", "label-chips"),
    *(_Layout("images", masks) for masks in ("labels", "masks", "ground_truth")),
)
_CLASS_FILES = ("classes.json", "class_dict_seg.csv", "class_dict.csv")
_UDD6_CLASSES = {
    0: _Class(name="unlabeled", color=(0, 0, 0)),
    1: _Class(name="facade", color=(102, 102, 156)),
    2: _Class(name="road", color=(128, 64, 128)),
    3: _Class(name="grass-or-plants", color=(107, 142, 35)),
    4: _Class(name="vehicle", color=(0, 0, 142)),
    5: _Class(name="roof", color=(70, 70, 70)),
}


class LabelledPhotos:
    def __init__(self, folder: Path) -> None:
        for layout in _LAYOUTS:
            if (folder / layout.photos).is_dir() and (folder / layout.masks).is_dir():
                break
        else:
            raise InputError(f"{folder}: has no images/ and labels/, nor a layout of SDD or UDD6")
        self._masks, self._width_px = folder / layout.masks, layout.width_px
        found = sorted((folder / layout.photos).glob("[!.]*"))
        self.photos = [path for path in found if path.suffix.lower() in PICTURE_ENDINGS]
        if not self.photos:
            raise InputError(f"{folder / layout.photos}: holds no photos")
        self._classes = _classes(self._masks, _UDD6_CLASSES if layout is _UDD else {})
        self.class_names = {index: entry.name for index, entry in self._classes.items()}

    def read(self, photo: Path) -> tuple[Array, Array]:
        """A photo's RGB and its class indices, at one size."""
        mask = self._masks / f"{photo.stem}.png"
        colours = {entry.color for entry in self._classes.values()}
        rgb, labels = shrunk(read_rgb(photo), self._width_px), read_mask(mask, colours)
        height, width = rgb.shape[:2]
        if abs(labels.shape[0] * width / labels.shape[1] - height) > 0.005 * height + 0.5:
            raise InputError(f"{mask}: differs in shape from its photo")
        if labels.max() > 255:
            raise InputError(f"{mask}: class indices end at 255")
        exact = cv2.INTER_NEAREST_EXACT
        labels = cv2.resize(labels.astype(np.uint8), (width, height), interpolation=exact)
        return rgb, labels if labels.ndim == 2 else self._indices(labels, mask)

    def _indices(self, colours: Array, mask: Path) -> Array:
        """From a mask in the classes' colours, or with the index in all three channels."""
        packed, positions = np.unique(colours @ [1 << 16, 1 << 8, 1], return_inverse=True)
        used = [(int(v >> 16), int(v >> 8 & 255), int(v & 255)) for v in packed]
        by_colour = {entry.color: index for index, entry in self._classes.items()}
        by_grey = {(index,) * 3: index for index in self._classes}
        for table in (by_colour, by_grey):
            if all(colour in table for colour in used):
                indices = np.array([table[colour] for colour in used], np.uint8)
                return indices[positions].reshape(colours.shape[:2])
        stranger = next(colour for colour in used if colour not in by_colour)
        raise InputError(f"{mask}: no class has the colour {stranger}")


def _classes(masks: Path, default: dict[int, _Class]) -> dict[int, _Class]:
    """From the nearest class file in the three folders above the masks."""
    paths = (above / name for above in masks.resolve().parents[:3] for name in _CLASS_FILES)
    path = next((path for path in paths if path.exists()), None)
    if path is None:
        if not default:
            raise InputError(f"{masks.parent}: has no {_CLASS_FILES[0]} to name its classes")
        return default
    if path.suffix == ".json":
        return validated(RootModel[dict[Byte, _Class]], read_json(path), path).root
    rows = read_table(path, _ClassRow)
    if len(rows) > 256:
        raise InputError(f"{path}: class indices end at 255")
    return {i: _Class(name=row.name, color=(row.r, row.g, row.b)) for i, row in enumerate(rows)}
