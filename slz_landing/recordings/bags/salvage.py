"""Reads what is left of a bag file whose recorder lost its power, and so wrote no index."""

import bz2
import shutil
import sqlite3
import struct
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import lz4.frame
from mcap import records as mcap
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader
from zstandard import ZstdError

_ROS1_MAGIC = b"#ROSBAG V2.0\n"
_ROS1_MESSAGE, _ROS1_CHUNK, _ROS1_CONNECTION = b"\x02", b"\x05", b"\x07"
_MAX_RECORD_BYTES = 1 << 30


@dataclass(frozen=True)
class Topic:
    name: str
    kind: str
    """Such as sensor_msgs/msg/Image."""
    definition: str = ""
    """Empty if the bag does not hold it."""


Record = tuple[Topic, int, bytes]
"""With its time of arrival in nanoseconds."""


def salvage(path: Path) -> Iterator[Record]:
    """Every whole message before the damage, in the order written."""
    read = {".mcap": _mcap, ".db3": _sqlite}.get(path.suffix, _ros1)
    # Each is how some reader meets the cut.
    cut = (McapError, ZstdError, sqlite3.DatabaseError, struct.error, EOFError, KeyError)
    with suppress(*cut, ValueError, RuntimeError):
        yield from read(path)


def database_log(path: Path) -> Path:
    """Where SQLite keeps its newest messages until the recorder closes it."""
    return path.with_name(f"{path.name}-wal")


def _mcap(path: Path) -> Iterator[Record]:
    schemas, topics = {}, {}
    with path.open("rb") as file:
        for record in StreamReader(file, validate_crcs=True).records:
            if isinstance(record, mcap.Schema):
                schemas[record.id] = record
            elif isinstance(record, mcap.Channel) and (schema := schemas.get(record.schema_id)):
                topics[record.id] = Topic(record.topic, schema.name, schema.data.decode())
            elif isinstance(record, mcap.Message) and record.channel_id in topics:
                yield topics[record.channel_id], record.log_time, record.data


def _sqlite(path: Path) -> Iterator[Record]:
    with ExitStack() as stack:
        address, log = f"{path.resolve().as_uri()}?immutable=1", database_log(path)
        if log.exists():  # SQLite would fold it into the file, so it works on a copy.
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            shutil.copyfile(log, Path(folder, log.name))
            address = shutil.copyfile(path, Path(folder, path.name)).as_uri()
        database = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
        # This lets a file be read that is shorter than its header says. The bag is not changed.
        database.execute("PRAGMA writable_schema=ON")
        definitions = {}
        with suppress(sqlite3.OperationalError):  # Humble stores none.
            query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
            definitions = dict(database.execute(query))
        topics = {
            number: Topic(name, kind, definitions.get(kind, ""))
            for number, name, kind in database.execute("SELECT id, name, type FROM topics")
        }
        for number, time_ns, data in database.execute(
            "SELECT topic_id, timestamp, data FROM messages ORDER BY id"
        ):
            yield topics[number], time_ns, data


def _ros1(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        if file.read(len(_ROS1_MAGIC)) == _ROS1_MAGIC:
            yield from _ros1_records(file, {})


def _ros1_records(stream: BinaryIO, topics: dict[bytes, Topic]) -> Iterator[Record]:
    """The chunk that was being written says that it is empty, and its records follow it bare."""
    while (header := _block(stream)) is not None and (data := _block(stream)) is not None:
        fields = _fields(header)
        if fields[b"op"] == _ROS1_CHUNK and data:
            unpack = {b"none": bytes, b"bz2": bz2.decompress, b"lz4": lz4.frame.decompress}
            yield from _ros1_records(BytesIO(unpack[fields[b"compression"]](data)), topics)
        elif fields[b"op"] == _ROS1_CONNECTION:
            about = {key: value.decode() for key, value in _fields(data).items()}
            kind = about[b"type"].replace("/", "/msg/")
            topic = Topic(fields[b"topic"].decode(), kind, about[b"message_definition"])
            topics[fields[b"conn"]] = topic
        elif fields[b"op"] == _ROS1_MESSAGE:
            seconds, nanoseconds = struct.unpack("<II", fields[b"time"])
            yield topics[fields[b"conn"]], seconds * 10**9 + nanoseconds, data


def _fields(data: bytes) -> dict[bytes, bytes]:
    stream = BytesIO(data)
    return dict(field.split(b"=", 1) for field in iter(lambda: _block(stream), None))


def _block(stream: BinaryIO) -> bytes | None:
    """The bytes after a length; None unless they are all there."""
    prefix = stream.read(4)
    size = int.from_bytes(prefix, "little")
    block = stream.read(min(size, _MAX_RECORD_BYTES))
    return block if len(prefix) == 4 and len(block) == size else None
