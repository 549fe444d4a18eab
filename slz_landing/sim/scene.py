"""A place to fly over, and the folder that stores it. Beyond its edges it continues mirrored."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.core.validation import ClassName, validated
from slz_landing.recordings.files import read_raster, read_rgb, stored_size, write_picture
from slz_landing.recordings.text_files import read_json
from slz_landing.sim.people import Person
from slz_landing.sim.raycast import surface_heights

_MAX_SIDE_PX = 8192


class _Description(BaseModel):
    format_version: Literal[1] = 1
    metres_per_pixel: float = Field(ge=0.002, le=10.0)
    class_names: dict[int, ClassName] | list[ClassName] | None = None
    people: list[Person] = []


@dataclass(frozen=True)
class Scene:
    """Rasters with row 0 in the north; east and north count from the south-west corner."""

    metres_per_pixel: float
    heights_m: Array
    ortho: Array | None = None
    labels: Array | None = None
    class_names: dict[int, str] = field(default_factory=dict)
    people: tuple[Person, ...] = ()

    @property
    def size_m(self) -> Array:
        """The extent to the east and to the north."""
        return np.array(self.heights_m.shape[::-1]) * self.metres_per_pixel

    def cells(self, points_en_m: Array) -> tuple[Array, Array]:
        """The rows and columns under (..., 2) points."""
        inside = self.folded(points_en_m) / self.metres_per_pixel
        rows, columns = self.heights_m.shape
        row = np.clip(rows - inside[..., 1], 0, rows - 1).astype(int)
        return row, np.minimum(inside[..., 0], columns - 1).astype(int)

    def centres(self, rows: Array, columns: Array) -> Array:
        """(..., 2) east and north of cells."""
        north = self.heights_m.shape[0] - rows - 0.5
        return np.stack([columns + 0.5, north], axis=-1) * self.metres_per_pixel

    def folded(self, points_en_m: Array) -> Array:
        """The points inside the rasters of which (..., 2) points are mirror images."""
        size_m = self.size_m
        return size_m - np.abs(np.mod(points_en_m, 2 * size_m) - size_m)

    def surface_m(self, points_en_m: Array) -> Array:
        """The height of the rendered surface under (N, 2) points."""
        return surface_heights(self.heights_m, points_en_m / self.metres_per_pixel)

    def labelled(self, names: set[str]) -> Array:
        """The cells whose class has one of `names`."""
        if self.labels is None:
            return np.zeros(self.heights_m.shape, bool)
        return np.isin(self.labels, [i for i, name in self.class_names.items() if name in names])


def is_scene(folder: Path) -> bool:
    return (folder / "scene.json").exists()


def check_sides(picture: Path) -> None:
    """Refuse, before it is decoded, a picture that no scene can hold."""
    if not all(2 <= side <= _MAX_SIDE_PX for side in stored_size(picture)):
        raise InputError(f"{picture}: sides must be 2 to {_MAX_SIDE_PX} pixels")


def load_scene(folder: Path) -> Scene:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such scene folder")
    about = validated(_Description, read_json(folder / "scene.json"), folder / "scene.json")
    check_sides(folder / "height.png")
    heights_cm = read_raster(folder / "height.png")
    if heights_cm.dtype.itemsize < 2:
        raise InputError(f"{folder / 'height.png'}: must be 16-bit centimetres, not 8-bit")
    layers = {}
    for name, read in (("ortho.jpg", read_rgb), ("labels.png", read_raster)):
        if (folder / name).exists():
            check_sides(folder / name)
            layers[name] = read(folder / name)
            if layers[name].shape[:2] != heights_cm.shape:
                raise InputError(f"{folder / name}: differs in size from height.png")
    names = about.class_names or {}
    if "labels.png" in layers and not names:
        raise InputError(f"{folder / 'scene.json'}: labels.png needs class_names")
    return Scene(
        about.metres_per_pixel,
        heights_cm.astype(np.float32) / 100,
        layers.get("ortho.jpg"),
        layers.get("labels.png"),
        names if isinstance(names, dict) else dict(enumerate(names)),
        tuple(about.people),
    )


def save_scene(scene: Scene, folder: Path) -> None:
    heights_cm = np.rint((scene.heights_m - scene.heights_m.min()) * 100).astype(np.uint16)
    write_picture(folder / "height.png", heights_cm)
    for name, layer in (("ortho.jpg", scene.ortho), ("labels.png", scene.labels)):
        if layer is not None:
            write_picture(folder / name, layer)
    about = _Description(
        metres_per_pixel=scene.metres_per_pixel,
        class_names=scene.class_names or None,
        people=list(scene.people),
    )
    (folder / "scene.json").write_text(json.dumps(about.model_dump(), indent=1) + "\n")
