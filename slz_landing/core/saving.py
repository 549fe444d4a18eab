"""Writing a file so that a kill at any moment leaves the old one or the new one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from slz_landing.core.errors import InputError


def check_writable(path: Path) -> None:
    """For a file that will be written later, when an error would come at a bad moment."""
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"{path}: cannot be written, as {nearest} is no writable folder")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives the path to write to."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    yield partial
    partial.replace(path)
