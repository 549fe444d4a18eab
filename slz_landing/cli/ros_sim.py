"""A landing through the real nodes, over DDS, in real time or on Gazebo's."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from rclpy.node import Node

from slz_landing.cli.rig import Rig
from slz_landing.cli.ros_listener import Listener
from slz_landing.cli.sim_node import SimNode
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.nodes import px4_link
from slz_landing.nodes.processes import ONBOARD, RESPAWN_DELAY_S, environment
from slz_landing.nodes.running import joined, spinning_aside
from slz_landing.px4.protocol import SITL_NAMESPACE
from slz_landing.recordings.config_file import write_config
from slz_landing.report.journal import Journal
from slz_landing.sim.faults import Fault
from slz_landing.sim.flight import Flight
from slz_landing.sim.wire import rewired
from slz_landing.sim.world import Trial

# The first start compiles the kernels; later ones take seconds.
READY_WITHIN_S = 180.0
_OURS = Rig()


class Processes(dict[str, "subprocess.Popen[bytes]"]):
    """The onboard processes, by name. They end with `stack`."""

    def __init__(
        self,
        stack: ExitStack,
        arguments: list[str],
        log: int | None,
        names: tuple[str, ...] = ONBOARD,
    ) -> None:
        self._stack, self._arguments, self._log = stack, arguments, log
        for name in names:
            self.start(name)

    def start(self, name: str, *words: str) -> None:
        command = [sys.executable, "-m", f"slz_landing.nodes.{name}", *words, *self._arguments]
        process = subprocess.Popen(command, stdout=self._log, stderr=self._log)
        self[name] = self._stack.enter_context(process)
        self._stack.callback(process.terminate)


def fly(
    trial: Trial,
    progress: Callable[[Flight], None],
    record: Path | None,
    journal: Journal | None,
    rig: Rig,
) -> Flight:
    # Unwind as on Ctrl-C, or the nodes and Gazebo would outlive us.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with (
        tempfile.TemporaryFile("w+") as log,
        rehearsal(trial, log.fileno(), journal, rig) as (node, processes),
    ):
        if record:
            processes.start("recorder", str(record))
        deadline_s, is_unchecked = node.now_s() + READY_WITHIN_S, rig.px4
        while node.flight.outcome is None:
            node.advance()
            _crash_if_due(node.flight, processes)
            for name in (name for name, process in processes.items() if process.poll() is not None):
                log.seek(0)
                raise InputError(
                    f"the {name} process ended: {''.join(log.readlines()[-1:]).strip()}"
                )
            if node.flight.began_s is None:
                if is_unchecked and not node.world.autopilot.waiting_for:
                    _check_px4_is_bridged(node)
                    is_unchecked = False
                node.trigger_when_ready()
                if node.now_s() > deadline_s:
                    raise InputError(f"the landing cannot begin: {node.waiting_for}")
            progress(node.flight)
        node.flight.notes |= node.stopwatch.figures(node.world.mishaps.struck_s.get(Fault.INTRUDER))
        return node.flight


def _check_px4_is_bridged(node: Node) -> None:
    if not node.count_publishers(
        name := px4_link.type_and_topic(SITL_NAMESPACE, "VehicleStatus")[1]
    ):
        raise InputError(
            f"PX4 flies, but {name} is silent: start MicroXRCEAgent, start PX4 with "
            f"PX4_UXRCE_DDS_NS={SITL_NAMESPACE[1:]}, and use the px4_msgs of its release"
        )


def _crash_if_due(flight: Flight, processes: Processes) -> None:
    """Kill a process, and start it again as the launch file would."""
    mishaps = flight.world.mishaps
    if (struck_s := mishaps.struck_s.get(Fault.NODE_CRASH)) is None:
        return
    if "crashed" not in flight.notes:
        flight.notes["crashed"] = mishaps.crashing
        processes.pop(mishaps.crashing).kill()
    elif mishaps.crashing not in processes and flight.world.now_s > struck_s + RESPAWN_DELAY_S:
        processes.start(mishaps.crashing)


@contextmanager
def rehearsal(
    trial: Trial, log: int | None = None, journal: Journal | None = None, rig: Rig = _OURS
) -> Iterator[tuple[SimNode, Processes]]:
    """The onboard processes, writing to the file descriptor `log`, and a world for them."""
    # Under a name of its own, a rehearsal cannot reach a real autopilot.
    namespace = f"/sim_{os.getpid()}_{trial.seed}"
    trial = replace(trial, config=under(namespace, trial.config, rig.px4))
    os.environ.update(environment())
    with ExitStack() as stack:
        world = rig.world(stack, trial)
        stack.enter_context(joined())
        arguments = node_arguments(stack, trial.config, namespace)
        if world.keeps_own_time:
            arguments += ["-p", "use_sim_time:=true", "-r", f"/clock:={namespace}/clock"]
        processes = Processes(stack, arguments, log)
        node = SimNode(world, namespace, rig.px4)
        stack.callback(node.destroy_node)
        stack.enter_context(spinning_aside(_setpoint_timer(node)))
        if journal:
            stack.enter_context(
                spinning_aside(Listener(journal, trial.config, namespace, node.now_s))
            )
        yield node, processes


def node_arguments(stack: ExitStack, config: Config, namespace: str) -> list[str]:
    """They name a parameter file, which lasts as long as `stack`."""
    parameters = Path(stack.enter_context(tempfile.TemporaryDirectory()), "config.yaml")
    write_config(config, parameters)
    return ["--ros-args", "--params-file", str(parameters), "-r", f"__ns:={namespace}"]


def _setpoint_timer(timed: SimNode) -> Node:
    """A node of its own, since the world's is often busy drawing."""
    node = Node("stopwatch", namespace=timed.get_namespace())
    px4_link.subscribe(
        node,
        timed.world.trial.config.px4.namespace,
        ["TrajectorySetpoint"],
        lambda _, setpoint: timed.stopwatch.setpoint(timed.now_s(), setpoint.velocity[2] > 0),
    )
    return node


def under(namespace: str, config: Config, px4: bool) -> Config:
    """With every topic in that namespace; with `px4`, its own are in SITL's."""
    cameras = {
        name: (f"{namespace}/{name}/image", f"{namespace}/{name}/camera_info")
        for name in config.cameras
    }
    autopilot = {"namespace": SITL_NAMESPACE if px4 else namespace}
    return rewired(config, autopilot, f"{namespace}/range", cameras)
