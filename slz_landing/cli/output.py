"""Results go to standard output, in words or as JSON. Progress goes to standard error."""

import json
import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from tqdm import tqdm

from slz_landing.core.errors import InputError


def emit(arguments: Namespace, record: dict[str, Any] | None, words: str | None) -> None:
    """The record is for programs, and the words for people. Either may be left out."""
    if arguments.json and record is not None:
        tqdm.write(json.dumps(record, allow_nan=False))
    elif not arguments.json and words is not None:
        tqdm.write(words)
    sys.stdout.flush()


def remark(words: str) -> None:
    """A refusal or a note, which is no result."""
    print(f"slz: {words}", file=sys.stderr)


def progress_bar(total: int | None, unit: str) -> "tqdm[Any]":
    """It shows on a terminal only."""
    return tqdm(total=total, unit=unit, leave=False, disable=None, dynamic_ncols=True)


def check_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder}: is not empty")


def output_paths(
    inputs: list[Path], folder: Path, endings: tuple[str, ...]
) -> dict[Path, list[Path]]:
    """Each input's result files. None may overwrite an input or another result."""
    outputs = {path: [folder / f"{path.stem}{end}" for end in endings] for path in inputs}
    uses = Counter(path.resolve() for source, own in outputs.items() for path in (source, *own))
    for path in (path for path, count in uses.items() if count > 1):
        raise InputError(f"{path}: would overwrite an input or another result; use another --out")
    return outputs
