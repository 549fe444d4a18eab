"""A configuration's nested sections as ROS's dotted parameter names, and back."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from slz_landing.core.errors import InputError


def parameters(section: BaseModel, prefix: str = "") -> Iterator[tuple[str, Any, FieldInfo]]:
    """Each parameter's dotted name, value and description."""
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, BaseModel):
            yield from parameters(value, f"{prefix}{name}.")
        else:
            yield prefix + name, list(value) if isinstance(value, tuple) else value, field


def nested(dotted: dict[str, Any], source: object) -> dict[str, Any]:
    """`{"a.b": 1}` as `{"a": {"b": 1}}`. ROS takes both spellings, even mixed."""
    tree: dict[str, Any] = {}
    for name, value in dotted.items():
        section, _, key = str(name).partition(".")
        value, known = {key: value} if key else value, tree.get(section)
        if isinstance(known, dict) and isinstance(value, dict):
            for repeated in known.keys() & value.keys():
                raise InputError(f"{source}: '{section}.{repeated}' appears twice")
            tree[section] = known | value
        elif known is None:
            tree[section] = value
        elif value is not None:
            raise InputError(f"{source}: '{section}' appears twice")
    return tree
