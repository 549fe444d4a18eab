"""Each parameter's unit and allowed values, for `ros2 param describe` and the docs alike."""

from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

# By the name's ending. The first that fits counts.
_UNITS = {
    "_per_m": "1/m",
    "_m": "m",
    "_mps": "m/s",
    "_deg": "deg",
    "_s": "s",
    "battery_reserve": "share of full charge",
    "battery_below": "share of full charge",
}


def unit(name: str) -> str:
    """Empty for what is no quantity."""
    return next((text for ending, text in _UNITS.items() if name.endswith(ending)), "")


def limits(field: FieldInfo) -> list[Any]:
    """The lowest and the highest value allowed; empty if the parameter is no number."""
    return [getattr(m, side) for side in ("ge", "le") for m in field.metadata if hasattr(m, side)]


def allowed(field: FieldInfo) -> str:
    """In words. Empty for free text."""
    kind, parts = get_origin(field.annotation), get_args(field.annotation)
    if field.annotation is bool:
        return "true, false"
    if kind is Literal:
        return ", ".join(parts)
    if kind is tuple:
        return f"{len(parts)} numbers, each {allowed(FieldInfo.from_annotation(parts[0]))}"
    return " to ".join(dict.fromkeys(f"{bound:g}" for bound in limits(field)))
