"""What every process has: its threads, their priority, and an orderly end."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from slz_landing.core.errors import InputError

_URGENT = -10


def repeat_until(job: Callable[[], None], done: Callable[[], bool]) -> None:
    """`job`, such as a loop's turn, must return within a moment."""
    while not done():
        job()


def repeat_together(stop: threading.Event, *jobs: Callable[[], None]) -> None:
    """Each in its own thread, until `stop` is set. An error in one stops all, and is raised."""

    def repeat(job: Callable[[], None]) -> None:
        try:
            repeat_until(job, stop.is_set)
        finally:
            stop.set()

    with ThreadPoolExecutor(len(jobs)) as threads:
        for running in [threads.submit(repeat, job) for job in jobs]:
            running.result()


@contextmanager
def spinning_aside(*nodes: Node, stop: threading.Event | None = None) -> Iterator[None]:
    """Run rclpy's executor for them in a thread of its own, and destroy them afterwards.

    Of a ConfiguredNode, that serves the parameters and follows a simulated clock. An error there
    sets `stop`, and is raised at the end.
    """
    done, executor = threading.Event(), SingleThreadedExecutor()
    for node in nodes:
        executor.add_node(node)

    def spin() -> None:
        hurry()  # Kept waiting while it held the GIL, it would stall the other threads.
        repeat_until(executor.spin_once, done.is_set)

    with ThreadPoolExecutor(1) as thread:
        spinning = thread.submit(spin)
        if stop:
            spinning.add_done_callback(lambda _: stop.set())
        try:
            yield
        finally:
            executor.create_task(done.set)
            error = spinning.exception()
            for node in nodes:
                node.destroy_node()
    if error:
        raise error


def hurry() -> None:
    """Ask to be run before other work. Threads that this one starts from now on are too."""
    with suppress(PermissionError):  # It takes root, or a limit such as the systemd unit sets.
        os.setpriority(os.PRIO_PROCESS, 0, _URGENT)


@contextmanager
def joined(arguments: Sequence[str] = ()) -> Iterator[None]:
    """ROS, without rclpy's signal handling: that would close the publishers before a last word."""
    rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
    try:
        yield
    finally:
        rclpy.shutdown()


def run_process(body: Callable[[threading.Event], None]) -> None:
    """Run `body` until it returns, which it should do soon after its event is set."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    try:
        with joined(sys.argv):
            body(stop)
    except InputError as error:
        print(f"slz_landing: {error}", file=sys.stderr)
        raise SystemExit(2) from None
