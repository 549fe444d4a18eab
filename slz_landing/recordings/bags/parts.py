"""A bag's files, each read by its index or, if that cannot be trusted, salvaged."""

from collections.abc import Collection, Generator
from contextlib import closing
from pathlib import Path

import apsw
from rosbags import rosbag2

from slz_landing.recordings.bags import ROS1_ENDINGS, ros1
from slz_landing.recordings.bags.records import Record, Topic
from slz_landing.recordings.bags.salvage import database_log, salvage

UNREADABLE = (
    ros1.DamageError,
    rosbag2.ReaderError,
    apsw.Error,
    FileNotFoundError,
    EOFError,
    UnicodeError,
)


class _Rosbag2:
    """One file, or one folder."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with rosbag2.Reader(path) as reader:
            self.topics = {
                c.topic: Topic(c.topic, c.msgtype, c.msgdef.data)
                for c in reader.connections
                if c.msgcount
            }

    def records(self, names: Collection[str]) -> Generator[Record, None, None]:
        with rosbag2.Reader(self._path) as reader:
            wanted = [c for c in reader.connections if c.topic in names and c.msgcount]
            for connection, time_ns, data in reader.messages(wanted):
                yield self.topics[connection.topic], time_ns, data


class Indexed:
    def __init__(self, path: Path) -> None:
        is_ros1 = path.suffix in ROS1_ENDINGS and path.is_file()
        self._index = ros1.Index(path) if is_ros1 else _Rosbag2(path)
        self.topics = self._index.topics

    def records(self, names: Collection[str]) -> Generator[Record, None, None]:
        if self.topics.keys() & set(names):
            yield from self._index.records(names)

    def first(self, name: str) -> Record | None:
        with closing(self.records([name])) as records:
            return next(records, None)


class Salvaged:
    """One file. Only a scan of it all finds its topics, so that keeps each one's first message."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._firsts: dict[str, Record] = {}
        for record in salvage(path):
            self._firsts.setdefault(record[0].name, record)
        self.topics = {name: topic for name, (topic, _, _) in self._firsts.items()}

    def records(self, names: Collection[str]) -> Generator[Record, None, None]:
        return (record for record in salvage(self._path) if record[0].name in names)

    def first(self, name: str) -> Record | None:
        return self._firsts.get(name)


def open_parts(path: Path, files: list[Path]) -> list[Indexed | Salvaged]:
    """`path` as one part if it is whole; else each of its `files` by itself."""
    if whole := _indexed(path, files):
        return [whole]
    return [_indexed(file, [file]) or Salvaged(file) for file in files]


def _indexed(path: Path, files: list[Path]) -> Indexed | None:
    if any(database_log(file).exists() for file in files):  # The index would hide its messages.
        return None
    try:
        return Indexed(path)
    except UNREADABLE:
        return None
