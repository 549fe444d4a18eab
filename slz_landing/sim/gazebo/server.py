"""A headless Gazebo, on this computer only, and its topics."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from gz.transport import Node

from slz_landing.core.errors import InputError
from slz_landing.sim.gazebo.export import LOOPBACK, WORLD, server_command


class Server:
    def __init__(self, stack: ExitStack, world: Path, private: bool) -> None:
        """It ends with `stack`. No other program finds one that is `private`."""
        if not shutil.which("gz"):
            raise InputError("Gazebo's gz is not on the PATH: `make sitl` installs it")
        os.environ.update(LOOPBACK)
        if private:
            os.environ["GZ_PARTITION"] = world.parent.name
        self._stack, self._log = stack, stack.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115
        self._process = self._start(server_command(world, headless=True), self._log.fileno())
        self._node = Node()
        self._requests: list[subprocess.Popen[bytes]] = []

    def check(self) -> None:
        if self._process.poll() is not None:
            self._log.seek(0)
            raise InputError(f"Gazebo ended: {''.join(self._log.readlines()[-1:]).strip()}")
        for request in [request for request in self._requests if request.poll() is not None]:
            self._requests.remove(request)
            if b"true" not in request.communicate()[0]:
                raise InputError("Gazebo did not add the walker")

    def subscribe(self, kind: Any, topic: str, hear: Callable[[Any], None]) -> None:
        """`hear` is called in a thread of Gazebo's."""
        self._node.subscribe(kind, topic, hear)
        self._stack.callback(self._node.unsubscribe, topic)

    def latest(self, kind: Any, topic: str) -> deque[Any]:
        """It holds the newest message, until that is taken."""
        slot: deque[Any] = deque(maxlen=1)
        self.subscribe(kind, topic, slot.append)
        return slot

    def publisher(self, kind: Any, topic: str) -> Callable[[Any], object]:
        return self._node.advertise(topic, kind).publish

    def add(self, sdf: str) -> None:
        """From another process: a request from this one would stall its subscriptions."""
        types = ["--reqtype", "gz.msgs.EntityFactory", "--reptype", "gz.msgs.Boolean"]
        request = ["--req", "sdf: '{}'".format(" ".join(sdf.split())), "--timeout", "20000"]
        command = ["gz", "service", "-s", f"/world/{WORLD}/create", *types, *request]
        self._requests.append(self._start(command, subprocess.PIPE))

    def _start(self, command: list[str], output: int) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(command, stdout=output, stderr=self._log, start_new_session=True)
        self._stack.enter_context(process)
        self._stack.callback(_kill_with_children, process.pid)
        return process


def _kill_with_children(leader: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def stamp_s(message: Any) -> float:
    return float(message.header.stamp.sec + 1e-9 * message.header.stamp.nsec)
