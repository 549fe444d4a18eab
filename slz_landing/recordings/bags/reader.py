"""A bag as a stream of messages: MCAP, SQLite or ROS 1, whole or cut short."""

import re
from collections.abc import Collection, Iterator
from contextlib import closing
from heapq import merge
from pathlib import Path
from typing import Any

import apsw
import zstandard
from rosbags import rosbag1, rosbag2
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, TypesysError, get_typestore
from rosbags.typesys.store import Typestore

from slz_landing.core.errors import InputError
from slz_landing.recordings.bags import ROS1_ENDINGS, ROS2_ENDINGS, types
from slz_landing.recordings.bags.salvage import Record, Topic, salvage

_UNREADABLE = (
    rosbag1.ReaderError,
    rosbag2.ReaderError,
    apsw.Error,
    FileNotFoundError,
    EOFError,
    UnicodeError,
)
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class _Part:
    """One file, or one rosbag2 folder."""

    def __init__(self, path: Path, salvaged: bool = False) -> None:
        self._path, self.salvaged = path, salvaged
        if salvaged:
            self.topics = {topic.name: topic for topic, _, _ in salvage(path)}
            return
        if path.with_name(f"{path.name}-wal").exists() or any(path.glob("*.db3-wal")):
            raise EOFError("the end of the database is still in its log")
        with self._reader() as reader:
            self.topics = {
                c.topic: Topic(c.topic, c.msgtype, c.msgdef.data)
                for c in reader.connections
                if c.msgcount
            }

    def records(self, names: Collection[str]) -> Iterator[Record]:
        if self.salvaged:
            yield from (record for record in salvage(self._path) if record[0].name in names)
        elif self.topics.keys() & set(names):
            with self._reader() as reader:
                wanted = [c for c in reader.connections if c.topic in names and c.msgcount]
                for connection, time_ns, data in reader.messages(wanted):
                    yield self.topics[connection.topic], time_ns, data

    def _reader(self) -> Any:
        return (rosbag1 if self._path.suffix in ROS1_ENDINGS else rosbag2).Reader(self._path)


class Bag:
    """`px4_msgs` is a folder of .msg files, for a bag that does not define PX4's messages."""

    def __init__(self, path: Path, px4_msgs: Path | None = None) -> None:
        self.path, self._px4_msgs = path, px4_msgs
        path = path.parent if path.name == "metadata.yaml" else path
        files = _files(path)
        self._is_ros1 = any(file.suffix in ROS1_ENDINGS for file in files)
        try:
            self._parts = [_Part(path)]
        except _UNREADABLE:
            self._parts = [_whole_or_salvaged(file) for file in files]
        self.topics = {name: topic for part in self._parts for name, topic in part.topics.items()}
        self.is_cut_short = any(part.salvaged for part in self._parts)
        self._types: dict[str, Typestore] = {}
        if not self.topics and (path.suffix == ".zstd" or any(path.glob("*.zstd"))):
            raise InputError(f"{self.path}: unpack it with unzstd first")
        if not self.topics:
            raise InputError(f"{self.path}: is no MCAP, SQLite or ROS 1 bag with messages in it")

    def records(self, names: Collection[str]) -> Iterator[Record]:
        """In order of arrival."""
        try:
            yield from merge(*(part.records(names) for part in self._parts), key=lambda r: r[1])
        except _UNREADABLE as error:
            raise InputError(f"{self.path}: is damaged: {error}") from error

    def first(self, name: str) -> Any:
        with closing(self.records([name])) as records:  # type: ignore[type-var]
            for topic, _, data in records:
                return self.decode(topic, data)
        raise InputError(f"{self.path}: lists {name}, but holds none of its messages")

    def decode(self, topic: Topic, data: bytes) -> Any:
        try:
            store = self._types.get(topic.kind) or self._define(topic)
            read = store.deserialize_ros1 if self._is_ros1 else store.deserialize_cdr
            if not self._is_ros1 and data[:4] == _ZSTD_MAGIC:  # Only lost metadata said so.
                data = zstandard.decompress(data)
            return read(data, topic.kind)
        except (SerdeError, TypesysError, zstandard.ZstdError) as error:
            guessed = topic.kind.startswith("px4_msgs/") and not topic.definition
            cause = "pass its firmware's messages with --px4-msgs" if guessed else error
            raise InputError(f"{self.path}: cannot read {topic.name}: {cause}") from error

    def _define(self, topic: Topic) -> Typestore:
        package, _, name = topic.kind.split("/")
        definition = topic.definition
        if package == "px4_msgs" and not definition:
            definition = types.px4_definition(name, self._px4_msgs)
        store = get_typestore(Stores.EMPTY) if definition else types.standard_types()
        if definition:
            types.define(store, topic.kind, definition)
        self._types[topic.kind] = store
        return store


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such bag")
    found = path.glob("[!.]*") if path.is_dir() else [path]
    files = [file for file in found if file.suffix in (*ROS1_ENDINGS, *ROS2_ENDINGS)]
    if len({file.suffix in ROS1_ENDINGS for file in files}) > 1:
        raise InputError(f"{path}: holds both ROS 1 and ROS 2 bags: name one")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(12), file.name))


def _whole_or_salvaged(file: Path) -> _Part:
    try:
        return _Part(file)
    except _UNREADABLE:
        return _Part(file, salvaged=True)
