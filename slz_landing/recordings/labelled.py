"""Folders of labelled photos: `images/`, `labels/` and a `classes.json` there or one level up."""

from pathlib import Path

from pydantic import BaseModel, NonNegativeInt, RootModel

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.core.validation import ClassName, validated
from slz_landing.recordings.files import read_json, read_raster, read_rgb


class _Class(BaseModel):
    name: ClassName


def class_names(folder: Path) -> dict[int, str]:
    path = folder / "classes.json"
    if not path.exists() and (folder.resolve().parent / path.name).exists():
        path = folder.resolve().parent / path.name
    classes = validated(RootModel[dict[NonNegativeInt, _Class]], read_json(path), path).root
    if max(classes, default=0) > 255:
        raise InputError(f"{path}: class indices end at 255")
    return {index: entry.name for index, entry in classes.items()}


def photo_paths(folder: Path) -> list[Path]:
    endings = {".jpg", ".jpeg", ".png", ".tif", ".tiff"}
    found = [p for p in sorted((folder / "images").glob("[!.]*")) if p.suffix.lower() in endings]
    if not found:
        raise InputError(f"{folder / 'images'}: holds no photos")
    return found


def read_pair(photo: Path) -> tuple[Array, Array]:
    """A photo's RGB and its class indices."""
    mask = photo.parent.parent / "labels" / f"{photo.stem}.png"
    rgb, labels = read_rgb(photo), read_raster(mask)
    if labels.shape != rgb.shape[:2]:
        raise InputError(f"{mask}: differs in size from its photo")
    if labels.max() > 255:
        raise InputError(f"{mask}: class indices end at 255")
    return rgb, labels.astype("uint8")
