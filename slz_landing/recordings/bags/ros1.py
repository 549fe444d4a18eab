"""ROS 1's bag format, a chunk at a time. The reader in rosbags keeps every message's place."""

import bz2
import heapq
import math
import re
import struct
from collections.abc import Collection, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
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


class DamageError(Exception):
    """The file is not a whole ROS 1 bag."""


@dataclass(frozen=True)
class _Chunk:
    start_ns: int
    offset: int
    names: frozenset[str]
    messages: int


class Index:
    """The list of connections and chunks that a recorder writes as it closes the bag."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connections: dict[bytes, Topic] = {}
        with _opened(path) as file:
            about, _ = _entry(file)
            if not (offset := _number(about[b"index_pos"])):
                raise DamageError("it has no index")
            file.seek(offset)
            for _ in range(_number(about[b"conn_count"])):
                fields, data = _entry(file)
                self._connections[fields[b"conn"]] = _topic(fields, data)
            self._chunks = [
                self._chunk(*_entry(file)) for _ in range(_number(about[b"chunk_count"]))
            ]
        used = {name for chunk in self._chunks for name in chunk.names}
        self.topics = {t.name: t for t in self._connections.values() if t.name in used}

    def records(self, names: Collection[str]) -> Generator[Record, None, None]:
        """By time. Chunks may overlap, so a message waits until none to come can precede it."""
        wanted = (chunk for chunk in self._chunks if not chunk.names.isdisjoint(names))
        chunks = sorted(wanted, key=lambda chunk: chunk.start_ns)
        horizons_ns = [*(chunk.start_ns for chunk in chunks[1:]), math.inf]
        waiting: list[tuple[int, int, int, Record]] = []
        with _opened(self._path) as file:
            for chunk, horizon_ns in zip(chunks, horizons_ns, strict=False):
                file.seek(chunk.offset)
                held = list(_records_of(*_entry(file), dict(self._connections)))
                if len(held) != chunk.messages:
                    raise DamageError(f"the chunk at byte {chunk.offset} lacks messages")
                for place, record in enumerate(held):
                    if record[0].name in names:
                        heapq.heappush(waiting, (record[1], chunk.offset, place, record))
                while waiting and waiting[0][0] < horizon_ns:
                    yield heapq.heappop(waiting)[-1]

    def _chunk(self, fields: _Fields, data: bytes) -> _Chunk:
        counts = dict(struct.iter_unpack("<4sI", data))
        names = frozenset(self._connections[key].name for key in counts)
        start_ns, offset = _time_ns(fields[b"start_time"]), _number(fields[b"chunk_pos"])
        return _Chunk(start_ns, offset, names, sum(counts.values()))


def as_written(path: Path) -> Iterator[Record]:
    """Needs no index. A chunk that was being written says it is empty, and its records follow."""
    with _opened(path) as file:
        yield from _records(file, {})


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) != _MAGIC:
            raise DamageError("it is no ROS 1 bag")
        try:
            yield file
        # bz2 raises OSError, and lz4 RuntimeError.
        except (KeyError, ValueError, struct.error, OSError, RuntimeError) as error:
            raise DamageError(f"a record cannot be read: {error}") from error


def _records(stream: BinaryIO, connections: dict[bytes, Topic]) -> Iterator[Record]:
    while (header := _block(stream)) is not None and (data := _block(stream)) is not None:
        yield from _records_of(_fields(header), data, connections)


def _records_of(fields: _Fields, data: bytes, connections: dict[bytes, Topic]) -> Iterator[Record]:
    if fields[b"op"] == _CHUNK and data:
        yield from _records(BytesIO(_UNPACK[fields[b"compression"]](data)), connections)
    elif fields[b"op"] == _CONNECTION:
        connections[fields[b"conn"]] = _topic(fields, data)
    elif fields[b"op"] == _MESSAGE:
        yield connections[fields[b"conn"]], _time_ns(fields[b"time"]), data


def _topic(fields: _Fields, data: bytes) -> Topic:
    about, name = _fields(data), re.sub("/+", "/", fields[b"topic"].decode()).rstrip("/")
    kind = about[b"type"].decode().replace("/", "/msg/")
    return Topic(name, kind, about[b"message_definition"].decode())


def _entry(stream: BinaryIO) -> tuple[_Fields, bytes]:
    if (header := _block(stream)) is None or (data := _block(stream)) is None:
        raise DamageError("it ends too soon")
    return _fields(header), data


def _fields(data: bytes) -> _Fields:
    stream = BytesIO(data)
    return dict(field.split(b"=", 1) for field in iter(lambda: _block(stream), None))


def _block(stream: BinaryIO) -> bytes | None:
    """The bytes after a length; None unless they are all there."""
    prefix = stream.read(4)
    block = stream.read(min(size := _number(prefix), _MAX_BLOCK_BYTES))
    return block if len(prefix) == 4 and len(block) == size else None


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _time_ns(data: bytes) -> int:
    seconds, nanoseconds = struct.unpack("<II", data)
    return seconds * 10**9 + nanoseconds
