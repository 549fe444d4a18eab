"""The message types that a bag is read and written with."""

import math
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from slz_landing.core.errors import InputError
from slz_landing.core.shipped import shipped_file

_IDL_RULE = "=" * 80 + "\nIDL: "
_ZEROS = {"string": "", "bool": False, "float32": 0.0, "float64": 0.0}
_DTYPES = {"byte": "uint8", "char": "uint8"}


def standard_types() -> Typestore:
    return get_typestore(Stores.ROS2_JAZZY)


def px4_definition(kind: str, folder: Path | None = None) -> str:
    """From a px4_msgs checkout or installation; by default PX4 v1.16's."""
    folder = folder or shipped_file("dev/px4_msgs/msg")
    for path in folder.rglob(f"{kind}.msg"):
        return path.read_text("utf-8")
    raise InputError(f"{folder}: holds no {kind}.msg")


@cache
def px4_version(kind: str) -> int:
    """The MESSAGE_VERSION of one of PX4 v1.16's messages."""
    found = re.search(r"MESSAGE_VERSION *= *(\d+)", px4_definition(kind))
    return int(found[1]) if found else 0


def define(types: Typestore, kind: str, definition: str) -> None:
    """`definition` is a .msg or IDL text, with those that it depends on, as bags hold it."""
    if not definition.startswith(_IDL_RULE):
        types.register(get_types_from_msg(definition, kind))
        return
    for section in definition.split(_IDL_RULE)[1:]:
        types.register(get_types_from_idl(section.partition("\n")[2]))


def completed(types: Typestore, kind: str, cdr: bytes) -> bytes:
    """Humble's Range lacks Jazzy's last field, `variance`. It is added as zero, for unknown."""
    if kind != "sensor_msgs/msg/Range" or "variance" not in dict(types.fielddefs[kind][1]):
        return cdr
    frame_id_bytes = int.from_bytes(cdr[12:16], "little" if cdr[1:2] == b"\x01" else "big")
    # 16 bytes up to the frame's name; then that and the radiation type, in fours; then 4 floats.
    humble_bytes = 16 + 4 * math.ceil((frame_id_bytes + 1) / 4) + 16
    return cdr + bytes(4) if len(cdr) == humble_bytes else cdr


def build(types: Typestore, kind: str, fields: Mapping[str, Any]) -> Any:
    """A message from nested dictionaries. What they leave out is zero or empty."""
    values = {
        name: _value(types, layout, fields.get(name)) for name, layout in types.fielddefs[kind][1]
    }
    return types.types[kind](**values)


def _value(types: Typestore, layout: Any, given: Any) -> Any:
    form, detail = layout
    if form == Nodetype.NAME:
        return build(types, detail, given or {})
    if form == Nodetype.BASE:
        zero: Any = _ZEROS.get(detail[0], 0)
        return zero if given is None else type(zero)(given)
    element, count = detail
    if element[0] == Nodetype.NAME or element[1][0] == "string":
        return [_value(types, element, item) for item in given or ()]
    dtype = _DTYPES.get(element[1][0], element[1][0])
    if given is None:
        return np.zeros(count * (form == Nodetype.ARRAY), dtype)
    return np.asarray(given, dtype)
