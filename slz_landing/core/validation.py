"""Typed records from untyped data, with one-line errors."""

import reprlib
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Annotated, TypeVar

from pydantic import BaseModel, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from slz_landing.core.errors import InputError

ClassName = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
Record = TypeVar("Record", bound=BaseModel)


def validated(record: type[Record], data: object, source: object) -> Record:
    """Build `record` from `data`, or raise an InputError that names `source` and each bad key."""
    try:
        return record.model_validate(data)
    except ValidationError as error:
        causes = "; ".join(_cause(record, fault) for fault in error.errors())
        raise InputError(f"{source}: {causes}") from error


def _cause(record: type[BaseModel], fault: ErrorDetails) -> str:
    key, cause = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        cause = "unknown key" + "".join(f" (did you mean {k}?)" for k in _nearest(key, record))
    elif fault["type"] == "model_type":
        cause = "must hold keys and their values"
    elif fault["type"] != "value_error" and isinstance(fault["input"], str | int | float):
        cause += f" (got {reprlib.repr(fault['input'])})"
    return f"{key}: {cause}" if key else cause


def _nearest(key: str, record: type[BaseModel]) -> list[str]:
    """One key or none. One that is only in the wrong section comes before one spelt alike."""
    known, (section, _, name) = list(_keys(record)), key.lower().rpartition(".")
    misplaced = [k for k in known if k.rpartition(".")[2] == name]
    siblings = {k.rpartition(".")[2]: k for k in known if k.rpartition(".")[0] == section}
    return get_close_matches(key, misplaced, 1, 0.0) or [
        siblings[near] for near in get_close_matches(name, siblings, 1, 0.5)
    ]


def _keys(record: type[BaseModel]) -> Iterator[str]:
    for name, field in record.model_fields.items():
        yield name
        if isinstance(field.default, BaseModel):
            yield from (f"{name}.{key}" for key in _keys(type(field.default)))
