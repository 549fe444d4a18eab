"""Files that are read whole, each kind up to a size, with errors that name the file."""

import json
from pathlib import Path
from typing import Any

from slz_landing.core.errors import InputError

_MAX_JSON_BYTES = 1_000_000


def read_bounded(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(content) > max_bytes:
        raise InputError(f"{path}: is over the limit of {max_bytes / 1e6:g} MB")
    return content


def read_json(path: Path) -> Any:
    content = read_bounded(path, _MAX_JSON_BYTES)
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON: {error}") from error
