"""A bag as a stream of messages: MCAP, SQLite or ROS 1, whole or cut short."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from heapq import merge
from pathlib import Path
from typing import Any

import zstandard
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, TypesysError, get_typestore
from rosbags.typesys.store import Typestore

from slz_landing.core.errors import InputError
from slz_landing.recordings.bags import ROS1_ENDINGS, ROS2_ENDINGS, types
from slz_landing.recordings.bags.parts import UNREADABLE, Salvaged, open_parts
from slz_landing.recordings.bags.records import Record, Topic

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class Bag:
    """`px4_msgs` is a folder of .msg files, for a bag that does not define PX4's messages."""

    def __init__(self, path: Path, px4_msgs: Path | None = None) -> None:
        self.path, self._px4_msgs = path, px4_msgs
        path = path.parent if path.name == "metadata.yaml" else path
        files = _files(path)
        self._is_ros1 = any(file.suffix in ROS1_ENDINGS for file in files)
        self._parts = open_parts(path, files)
        self.topics = {name: topic for part in self._parts for name, topic in part.topics.items()}
        self.is_cut_short = any(isinstance(part, Salvaged) for part in self._parts)
        self._types: dict[str, Typestore] = {}
        if not self.topics and (path.suffix == ".zstd" or any(path.glob("*.zstd"))):
            raise InputError(f"{self.path}: unpack it with unzstd first")
        if not self.topics:
            raise InputError(f"{self.path}: is no MCAP, SQLite or ROS 1 bag with messages in it")

    def records(self, names: Collection[str]) -> Iterator[Record]:
        """In order of arrival."""
        with self._naming_damage():
            yield from merge(*(part.records(names) for part in self._parts), key=lambda r: r[1])

    def first(self, name: str) -> Any:
        with self._naming_damage():
            for topic, _, data in filter(None, (part.first(name) for part in self._parts)):
                return self.decode(topic, data)
        raise InputError(f"{self.path}: lists {name}, but holds none of its messages")

    def decode(self, topic: Topic, data: bytes) -> Any:
        try:
            store = self._types.get(topic.kind) or self._define(topic)
            if self._is_ros1:
                return store.deserialize_ros1(data, topic.kind)
            if data[:4] == _ZSTD_MAGIC:  # Only lost metadata said so.
                data = zstandard.decompress(data)
            return store.deserialize_cdr(types.completed(store, topic.kind, data), topic.kind)
        except (SerdeError, TypesysError, zstandard.ZstdError) as error:
            guessed = topic.kind.startswith("px4_msgs/") and not topic.definition
            cause = "pass its firmware's messages with --px4-msgs" if guessed else error
            raise InputError(f"{self.path}: cannot read {topic.name}: {cause}") from error

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except UNREADABLE as error:
            raise InputError(f"{self.path}: is damaged: {error}") from error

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
