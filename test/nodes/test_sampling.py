import os
import time
from types import SimpleNamespace

import pytest
import rclpy

from slz_landing.nodes import px4_link
from slz_landing.nodes.base import ConfiguredNode, spinner
from slz_landing.nodes.processes import environment
from slz_landing.px4.protocol import FROM_PX4

NAMESPACE = f"/sampling_{os.getpid()}"


@pytest.fixture
def node():
    os.environ.update(environment())
    rclpy.init(args=["--ros-args", "-p", f"px4.namespace:={NAMESPACE}"])
    yield ConfiguredNode("listener")
    rclpy.shutdown()


def test_px4s_streams_wake_nothing_and_the_newest_wins_while_every_mode_change_is_heard(node):
    telemetry, spin = px4_link.LiveTelemetry(node, FROM_PX4), spinner(node)
    px4 = px4_link.Sender(node, NAMESPACE, ["BatteryStatus", "VehicleStatus"])
    time.sleep(0.3)
    for charge, mode in ((0.75, 14), (0.5, 4), (0.25, 14)):
        px4.send([("BatteryStatus", SimpleNamespace(connected=True, remaining=charge))])
        px4.send([("VehicleStatus", SimpleNamespace(nav_state=mode))])
    for _ in range(8):
        spin()
    before = telemetry.autopilot(node.now_s())
    telemetry.sample()
    assert (before.mode_changes, before.battery.charge == 0.25) == (2, False)
    assert telemetry.autopilot(node.now_s()).battery.charge == 0.25
