"""CSV files, as spreadsheets and people save them."""

import csv
from pathlib import Path

from slz_landing.core.errors import InputError
from slz_landing.core.validation import Record, validated


def read_table(path: Path, row_type: type[Record]) -> list[Record]:
    """The rows under a header that names `row_type`'s fields, in any case and order."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeError as error:
        raise InputError(f"{path}: is not UTF-8 text") from error
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip(" \t,;")]
    if len(lines) < 2:
        raise InputError(f"{path}: needs a header and at least one row")
    delimiter = max(",;\t", key=lines[0][1].count)
    try:
        header, *rows = (
            [cell.strip() for cell in cells]
            for _, line in lines
            for cells in csv.reader([line], delimiter=delimiter, skipinitialspace=True)
        )
    except csv.Error as error:
        raise InputError(f"{path}: is not CSV: {error}") from error
    names = [name.lower() for name in header]
    for name in (name for name in names if name and names.count(name) > 1):
        raise InputError(f"{path}: has two columns named {name}")
    records = []
    for (number, _), cells in zip(lines[1:], rows, strict=True):
        if any(cells[len(names) :]):
            raise InputError(f"{path}, line {number}: has more values than the header has names")
        row = dict(zip(names, cells, strict=False))
        records.append(validated(row_type, row, f"{path}, line {number}"))
    return records
