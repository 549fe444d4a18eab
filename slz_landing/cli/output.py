"""Results go to standard output, in words or as JSON. Progress goes to standard error."""

import json
import sys
from argparse import Namespace
from typing import Any

from tqdm import tqdm


def emit(arguments: Namespace, record: dict[str, Any] | None, words: str) -> None:
    """Without a record, the words are for people only."""
    if not arguments.json:
        tqdm.write(words)
    elif record is not None:
        tqdm.write(json.dumps(record, allow_nan=False))
    sys.stdout.flush()


def progress_bar(total: int, unit: str) -> "tqdm[Any]":
    """It shows on a terminal only."""
    return tqdm(total=total, unit=unit, leave=False, disable=None, dynamic_ncols=True)
