"""ROS 1's bag format from front to back, for a file with no index, which rosbags cannot read."""

import bz2
import re
import struct
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import lz4.frame

from slz_landing.recordings.bags.records import Record, Topic

_MAGIC = b"#ROSBAG V2.0\n"
_MESSAGE, _CHUNK, _CONNECTION = b"\x02", b"\x05", b"\x07"
_UNPACK = {b"none": bytes, b"bz2": bz2.decompress, b"lz4": lz4.frame.decompress}
_MAX_BLOCK_BYTES = 1 << 30

_Fields = dict[bytes, bytes]


def as_written(path: Path) -> Iterator[Record]:
    """A chunk that was being written says that it is empty, and its records follow."""
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) == _MAGIC:
            yield from _records(file, {})


def _records(stream: BinaryIO, connections: dict[bytes, Topic]) -> Iterator[Record]:
    while (header := _block(stream)) is not None and (data := _block(stream)) is not None:
        fields = _fields(header)
        if fields[b"op"] == _CHUNK and data:
            yield from _records(BytesIO(_UNPACK[fields[b"compression"]](data)), connections)
        elif fields[b"op"] == _CONNECTION:
            connections[fields[b"conn"]] = _topic(fields, data)
        elif fields[b"op"] == _MESSAGE:
            seconds, nanoseconds = struct.unpack("<II", fields[b"time"])
            yield connections[fields[b"conn"]], seconds * 10**9 + nanoseconds, data


def _topic(fields: _Fields, data: bytes) -> Topic:
    about, name = _fields(data), re.sub("/+", "/", fields[b"topic"].decode()).rstrip("/")
    kind = about[b"type"].decode().replace("/", "/msg/")
    return Topic(name, kind, about[b"message_definition"].decode())


def _fields(data: bytes) -> _Fields:
    stream = BytesIO(data)
    return dict(field.split(b"=", 1) for field in iter(lambda: _block(stream), None))


def _block(stream: BinaryIO) -> bytes | None:
    """The bytes after a length; None unless they are all there."""
    prefix = stream.read(4)
    block = stream.read(min(size := int.from_bytes(prefix, "little"), _MAX_BLOCK_BYTES))
    return block if len(prefix) == 4 and len(block) == size else None
