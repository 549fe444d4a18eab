"""A bag's files, each read by its index or, if that cannot be trusted, salvaged."""

from collections.abc import Collection, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw
from rosbags import rosbag1, rosbag2

from slz_landing.recordings.bags import ROS1_ENDINGS
from slz_landing.recordings.bags.records import Record, Topic
from slz_landing.recordings.bags.salvage import DAMAGE, database_log, salvage

_UNREADABLE = (*DAMAGE, rosbag1.ReaderError, rosbag2.ReaderError, apsw.Error, AssertionError)


class DamageError(Exception):
    """An index is missing, or promises what its file does not hold."""


class Indexed:
    """One file, or one rosbag2 folder."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._opened() as reader:
            self.topics = {
                c.topic: Topic(c.topic, c.msgtype, c.msgdef.data)
                for c in reader.connections
                if c.msgcount
            }

    def records(self, names: Collection[str]) -> Generator[Record, None, None]:
        if self.topics.keys().isdisjoint(names):  # Asked for no topic, rosbags would give all.
            return
        with self._opened() as reader:
            wanted = [c for c in reader.connections if c.topic in names and c.msgcount]
            for connection, time_ns, data in reader.messages(wanted):
                yield self.topics[connection.topic], time_ns, data

    def first(self, name: str) -> Record | None:
        with closing(self.records([name])) as records:
            return next(records, None)

    @contextmanager
    def _opened(self) -> Iterator[rosbag1.Reader | rosbag2.Reader]:
        is_ros1 = self._path.suffix in ROS1_ENDINGS and self._path.is_file()
        try:
            with rosbag1.Reader(self._path) if is_ros1 else rosbag2.Reader(self._path) as reader:
                yield reader
        except _UNREADABLE as error:
            raise DamageError(str(error) or "a record differs from its index") from error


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
    with suppress(DamageError):
        return Indexed(path)
    return None
