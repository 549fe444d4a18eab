"""The real nodes, in their own processes, over DDS on loopback."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from builders import DEPTH_ONLY, ROOT, block, blotches, painted, terrain
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import OccupancyGrid, Odometry
from sensor_msgs.msg import Image

from slz_landing.cli.ros_sim import rehearsal
from slz_landing.core.config import Config
from slz_landing.landing.states import Phase
from slz_landing.nodes.processes import environment
from slz_landing.px4.protocol import NavState
from slz_landing.sim.world import Trial

BIN = Path(sys.executable).parent


def run(command, **options):
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=300, **options
    )


def until(node, condition, action=lambda: None):
    for _ in range(6000):
        if condition():
            return
        node.advance()
        action()
    pytest.fail(f"timed out; waiting for: {node.waiting_for}")


def test_the_demo_lands_safely(tmp_path):
    done = run([BIN / "slz", "sim", "--ros", "--seed", 3, "--json", "--report", "."], cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["safe"], done.stdout
    assert (tmp_path / "flight-3.png").exists()


def test_the_motion_node_keeps_px4_aided_and_roughness_is_saved_at_the_end(tmp_path):
    config = Config(
        depth={"enabled": False},
        px4={"external_vision": True},
        roughness={"model": str(tmp_path / "textons.npz")},
    )
    trial = Trial(painted(lambda e, n: 0.0, blotches(0)), config, np.array([30.0, 30.0, 6.0]), 0)
    with rehearsal(trial) as (node, _):
        heard = []
        node.create_subscription(Odometry, "slz/odometry", heard.append, 10)
        until(node, lambda: len(heard) > 20)
        node.world.autopilot.estimator.has_gps = False
        assert node.world.autopilot.estimator.valid
    assert min(message.twist.covariance[0] for message in heard) < 0.01
    assert np.median([message.pose.covariance[0] for message in heard]) < 0.01
    assert (tmp_path / "textons.npz").exists()


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_it_waits_for_the_trigger_shows_its_work_and_leaves_px4_in_hold_when_stopped(
    ending, status
):
    trial = Trial(terrain(block(30, 30, 4, 5.0)), DEPTH_ONLY, np.array([30.0, 30.0, 12.0]), 0)
    with rehearsal(trial) as (node, processes):
        heard, modes = {}, node.world.autopilot.modes
        for kind, name in (
            (OccupancyGrid, "slz/map"),
            (Image, "slz/landable"),
            (DiagnosticArray, "/diagnostics"),
        ):
            node.create_subscription(
                kind, name, lambda message, name=name: heard.update({name: message}), 1
            )

        until(
            node,
            lambda: (
                not node.waiting_for
                and len(heard) == 3
                and heard["/diagnostics"].status[0].message == "working"
            ),
        )
        assert (modes.intention, node.flight.began_s) == (NavState.HOLD, None)
        assert set(heard["slz/map"].data) == {-1, 0, 100}
        assert max(heard["slz/landable"].data) == 255
        until(
            node,
            lambda: Phase.APPROACH in [d.phase for d in node.flight.decisions],
            node.trigger_when_ready,
        )
        processes["commander"].send_signal(ending)
        settled_s = node.world.now_s + 1.5
        until(
            node, lambda: processes["commander"].poll() is not None and node.world.now_s > settled_s
        )
        assert (modes.intention, modes.failsafe, processes["commander"].returncode) == (
            NavState.HOLD,
            False,
            status,
        )


@pytest.mark.parametrize("executable", ["commander", "perception", "watchdog"])
def test_a_misspelt_parameter_stops_the_start(executable):
    done = run(
        [BIN / executable, "--ros-args", "-p", "vehicle.radius:=1.0"],
        env=os.environ | environment(),
    )
    assert done.returncode == 2
    assert "vehicle.radius: unknown key" in done.stderr


def test_colcon_builds_a_package_that_finds_its_own_model(tmp_path):
    built = run([BIN / "colcon", "build", "--paths", ROOT], cwd=tmp_path)
    assert built.returncode == 0, built.stdout + built.stderr
    prefix = tmp_path / "install/slz_landing"
    assert (prefix / "lib/slz_landing/commander").exists()
    assert (prefix / "share/slz_landing/launch/onboard.launch.py").exists()
    code = "import slz_landing.core.shipped as s; print(s.shipped_file('models/kdpnet.onnx'))"
    packages = next(prefix.rglob("slz_landing/pipeline.py")).parents[1]
    found = run(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(packages)}
    )
    assert Path(found.stdout.strip()).is_relative_to(prefix)
