import subprocess
import sys

import numpy as np
from builders import DEPTH_ONLY, block, terrain

from slz_landing.cli.ros_sim import rehearsal
from slz_landing.recordings.config_file import write_config
from slz_landing.sim.world import Trial


def test_a_px4_that_is_already_running_is_never_shown_simulated_pictures(tmp_path):
    trial = Trial(terrain(block(30, 30, 4, 5.0)), DEPTH_ONLY, np.array([30.0, 30.0, 12.0]), 0)
    with rehearsal(trial, subprocess.DEVNULL) as (vehicle, _):
        write_config(vehicle.world.trial.config, tmp_path / "its.yaml")
        words = ["sim", "--autopilot", "px4", "--config", tmp_path / "its.yaml"]
        with subprocess.Popen([f"{sys.prefix}/bin/slz", *words], stderr=subprocess.PIPE) as slz:
            while slz.poll() is None:
                vehicle.advance()
            assert b"a PX4 is already running" in slz.stderr.read()
    assert slz.returncode == 2
