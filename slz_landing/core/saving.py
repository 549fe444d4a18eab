"""Writing a file so that a kill at any moment leaves the old one or the new one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from slz_landing.core.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives the path to write to."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    yield partial
    partial.replace(path)
