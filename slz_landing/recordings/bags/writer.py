"""Writes a rosbag2 folder of MCAP, which holds its own message definitions."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection
from rosbags.rosbag2 import StoragePlugin, Writer

from slz_landing.core.errors import InputError
from slz_landing.recordings.bags import types

_SPARE_BYTES = 500_000_000


def check_unused(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path}: exists already; a recording needs a new name")


class BagWriter:
    """PX4's messages are defined as in the folder `px4_msgs`; by default as in v1.16."""

    def __init__(self, path: Path, px4_msgs: Path | None = None) -> None:
        check_unused(path)
        self._types, self._px4_msgs = types.standard_types(), px4_msgs
        self._connections: dict[str, Connection] = {}
        # Humble reads QoS profiles only as text, and from version 9 on they are a list.
        self._writer = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
        self._writer.open()

    def write(
        self, topic: str, kind: str, time_s: float, message: Mapping[str, Any] | bytes
    ) -> None:
        """`message` is its fields, or is already serialised."""
        if kind not in self._types.types:
            definition = types.px4_definition(kind.rpartition("/")[2], self._px4_msgs)
            types.define(self._types, kind, definition)
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(
                topic, kind, typestore=self._types
            )
        data: bytes | memoryview
        if isinstance(message, bytes):
            data = types.completed(self._types, kind, message)
        else:
            data = self._types.serialize_cdr(types.build(self._types, kind, message), kind)
        self._writer.write(self._connections[topic], round(time_s * 1e9), data)

    def sync(self) -> None:
        """Put what has been written beyond a loss of power. It refuses to fill the disk."""
        for path in self._writer.path.iterdir():
            with path.open("rb") as file:
                os.fsync(file.fileno())
        if shutil.disk_usage(self._writer.path).free < _SPARE_BYTES:
            raise InputError(f"{self._writer.path}: the disk is nearly full, so the recording ends")

    def close(self) -> None:
        self._writer.close()
