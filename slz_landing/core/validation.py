"""Typed records from untyped data, with one-line errors."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, StringConstraints, ValidationError

from slz_landing.core.errors import InputError

ClassName = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
Record = TypeVar("Record", bound=BaseModel)


def validated(record: type[Record], data: object, source: object) -> Record:
    """Build `record` from `data`, or raise an InputError that names `source` and each bad key."""
    try:
        return record.model_validate(data)
    except ValidationError as error:
        causes = []
        for fault in error.errors():
            cause = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"]
            key = ".".join(map(str, fault["loc"]))
            causes.append(f"{key}: {cause}" if key else cause)
        raise InputError(f"{source}: {'; '.join(causes)}") from error
