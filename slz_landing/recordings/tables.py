"""CSV files, as spreadsheets and people save them."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from slz_landing.core.errors import InputError
from slz_landing.core.validation import Record, validated
from slz_landing.recordings.text_files import read_bounded

_MAX_BYTES = 32_000_000


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Those that hold more than blanks and delimiters."""
    try:
        text = read_bounded(path, _MAX_BYTES).decode("utf-8-sig")
    except UnicodeError as error:
        raise InputError(f"{path}: is not UTF-8 text") from error
    return ((n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip(" \t,;"))


def read_table(path: Path, row_type: type[Record], needed: set[str] | None = None) -> list[Record]:
    """The rows under the first line that names the `needed` fields, in any case and order.

    By default they are those of `row_type` that have no default.
    """
    fields = row_type.model_fields
    needed = needed or {name for name, field in fields.items() if field.is_required()}
    lines, fewest_missing = numbered_lines(path), needed
    for _, line in lines:
        delimiter = max(",;\t", key=line.count)
        names = [
            "_".join(re.findall(r"[^\W_]+", cell.lower())) for cell in _cells(path, line, delimiter)
        ]
        if needed <= set(names):
            break
        fewest_missing = min(fewest_missing, needed - set(names), key=len)
    else:
        lacks = f"; it lacks {', '.join(sorted(fewest_missing))}" * (fewest_missing != needed)
        raise InputError(
            f"{path}: needs a header with {', '.join(n for n in fields if n in needed)}{lacks}"
        )
    for name in (name for name in fields if names.count(name) > 1):
        raise InputError(f"{path}: has two columns named {name}")
    for name in (name for name in fields if name not in names and name.rpartition("_")[0] in names):
        raise InputError(f"{path}: the column {name.rpartition('_')[0]} must be named {name}")
    # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    plain = str.maketrans({"\N{MINUS SIGN}": "-", ",": "." if delimiter == ";" else ","})
    records = []
    for number, line in lines:
        cells = _cells(path, line, delimiter)
        if any(cells[len(names) :]):
            raise InputError(f"{path}, line {number}: has more values than the header has names")
        row = {
            name: cell.translate(plain) if fields[name].annotation is float else cell
            for name, cell in zip(names, cells, strict=False)
            if name in fields
        }
        for name in (name for name in fields if name in names and name not in row):
            raise InputError(f"{path}, line {number}: has no {name}")
        records.append(validated(row_type, row, f"{path}, line {number}"))
    if not records:
        raise InputError(f"{path}: has no rows under its header")
    return records


def _cells(path: Path, line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{path}: is not CSV: {error}") from error
    return [cell.strip() for cell in cells]
