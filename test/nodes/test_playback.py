"""The recorder, a live replay and the doctor, against the real nodes over DDS on loopback."""

import importlib
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
import rclpy
from builders import CAMERA, DEPTH_ONLY, ROOT, block, terrain
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from rosgraph_msgs.msg import Clock

from slz_landing.cli.main import main
from slz_landing.cli.ros_sim import Processes, rehearsal
from slz_landing.core.config import Config
from slz_landing.landing.states import Phase
from slz_landing.landing.status import Status
from slz_landing.nodes import messages
from slz_landing.nodes.processes import environment
from slz_landing.nodes.px4_link import version_of
from slz_landing.recordings.bags.reader import Bag
from slz_landing.recordings.config_file import write_config
from slz_landing.replay.live import NAMESPACE, PROCESSES, plan_playback
from slz_landing.sim.world import Trial

SLZ = Path(sys.executable).parent / "slz"
TRIAL = Trial(
    terrain(block(30, 30, 4, 5.0)), DEPTH_ONLY, np.array([30.0, 30.0, 9.0]), 0, (), CAMERA
)


@pytest.fixture
def player():
    os.environ.update(environment())
    rclpy.init(args=[])
    yield Node("player")
    rclpy.shutdown()


def get_message(kind):
    package, _, name = kind.split("/")
    return getattr(importlib.import_module(f"{package}.msg"), name)


def play(player, bag, renamed, seconds):
    """As `ros2 bag play --clock` does."""
    publishers = {
        old: player.create_publisher(get_message(bag.topics[old].kind), new, 10)
        for old, new in renamed.items()
    }
    clock = player.create_publisher(Clock, "/clock", 10)
    deadline_s = time.monotonic() + 120
    while not all(p.get_subscription_count() for p in publishers.values()):
        assert time.monotonic() < deadline_s
        time.sleep(0.1)
    while player.count_publishers(f"{NAMESPACE}/slz/landable") == 0:
        assert time.monotonic() < deadline_s
        time.sleep(0.1)
    time.sleep(1)
    for length_s in seconds:
        began_s = time.monotonic()
        for topic, time_ns, data in bag.records(renamed):
            if time_ns * 1e-9 > length_s:
                break
            while (wait_s := began_s + time_ns * 1e-9 - time.monotonic()) > 0:
                rclpy.spin_once(player, timeout_sec=wait_s)
            clock.publish(Clock(clock=messages.header(time_ns * 1e-9).stamp))
            publishers[topic.name].publish(data)


def test_a_looping_bag_through_the_real_nodes_decides_as_the_flight_did(recorded, player, tmp_path):
    path, flight = recorded
    playback, heard = plan_playback(path, Config(), version_of), []
    write_config(playback.config, tmp_path / "config.yaml")
    arguments = ["--ros-args", "--params-file", str(tmp_path / "config.yaml")]
    arguments += ["-r", f"__ns:={NAMESPACE}", "-p", "use_sim_time:=true"]
    player.create_subscription(DiagnosticArray, f"{NAMESPACE}/slz/status", heard.append, 100)
    with ExitStack() as stack:
        Processes(stack, arguments, None, PROCESSES)
        play(player, Bag(path), playback.renamed, (4.0, flight.seconds - 1))
        offered = [name for name, _ in player.get_topic_names_and_types()]
    assert not [name for name in offered if name.startswith(f"{NAMESPACE}/fmu/in/")]
    stamps_s = [message.header.stamp.sec + 1e-9 * message.header.stamp.nanosec for message in heard]
    looped = int(np.argmin(np.diff(stamps_s))) + 1
    statuses = list(zip(stamps_s, map(Status.of, heard), strict=True))
    assert Phase.APPROACH in [status.phase for _, status in statuses[:looped]]
    for phase in (Phase.DESCEND, Phase.FINAL, Phase.HANDOVER):
        flown_s = flight.began_s + next(d.seconds for d in flight.decisions if d.phase is phase)
        replayed_s, status = next(pair for pair in statuses[looped:] if pair[1].phase is phase)
        assert replayed_s == pytest.approx(flown_s, abs=1.0)
    target_m = flight.target_en_m + flight.world.autopilot.estimator.error_enu_m[:2]
    assert status.context.site.position_enu_m[:2] == pytest.approx(target_m, abs=0.5)


def test_the_recorder_makes_a_bag_that_replays_and_the_doctor_names_each_fault(tmp_path, capsys):
    with rehearsal(TRIAL) as (node, processes):
        processes.start("recorder", str(tmp_path / "bag"))
        config = node.world.trial.config
        wrong = config.model_copy(
            update={"colour": config.colour.model_copy(update={"enabled": True})}
        )
        write_config(wrong, tmp_path / "config.yaml")
        (tmp_path / "px4.params").write_text(
            (ROOT / "config/px4.params").read_text() + "MAV_SYS_ID 1"
        )
        options = [
            "--config",
            "config.yaml",
            "--px4-params",
            "px4.params",
            "--seconds",
            "2",
            "--json",
        ]
        with subprocess.Popen(
            [SLZ, "doctor", *options], cwd=tmp_path, stdout=subprocess.PIPE
        ) as doctor:
            while doctor.poll() is None:
                node.advance()
            checks = {c["check"]: c for c in map(json.loads, doctor.stdout)}
    failed = {name for name, check in checks.items() if not check["ok"]} - {"segmentation"}
    assert (doctor.returncode, failed) == (1, {wrong.colour.topic, "MPC_Z_VEL_MAX_DN"})
    assert "driver" in checks[wrong.colour.topic]["fix"]
    assert checks["depth picture"]["found"].startswith("320x240, calibrated")
    assert main(["replay", str(tmp_path / "bag"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["frames"] > 5
