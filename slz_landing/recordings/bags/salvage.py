"""Reads what is left of a bag file whose recorder lost its power, and so wrote no index."""

import shutil
import sqlite3
import struct
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from mcap import records as mcap
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader
from zstandard import ZstdError

from slz_landing.recordings.bags import ros1
from slz_landing.recordings.bags.records import Record, Topic


def salvage(path: Path) -> Iterator[Record]:
    """Every whole message before the damage, in the order written."""
    read = {".mcap": _mcap, ".db3": _sqlite}.get(path.suffix, ros1.as_written)
    # Each is how some reader meets the cut.
    cut = (McapError, ZstdError, sqlite3.DatabaseError, struct.error, EOFError, KeyError)
    with suppress(*cut, ValueError, RuntimeError, ros1.DamageError):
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
