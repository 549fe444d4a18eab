"""The nodes' own loop, and what they read in it, in this process."""

import os
import threading
import time
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from builders import view
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import Image, PointCloud2

from slz_landing.core.evidence import Frame
from slz_landing.core.sites import SiteList
from slz_landing.landing.states import Phase
from slz_landing.nodes import messages, px4_link
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.deciding import DecidingNode
from slz_landing.nodes.ingest import IngestNode
from slz_landing.nodes.mailbox import Mailbox
from slz_landing.nodes.processes import environment
from slz_landing.nodes.running import joined, spinning_aside
from slz_landing.px4.protocol import FROM_PX4

NAMESPACE = f"/loop_{os.getpid()}"


@pytest.fixture(autouse=True)
def ros():
    os.environ.update(environment())
    settings = [f"px4.namespace:={NAMESPACE}", "colour.topic:=colour", "depth.enabled:=false"]
    words = [word for setting in settings for word in ("-p", setting)]
    with joined(["--ros-args", "-r", f"__ns:={NAMESPACE}", *words]):
        yield


def until(done, job=lambda: time.sleep(0.01)):
    deadline_s = time.monotonic() + 30
    while not done():
        assert time.monotonic() < deadline_s
        job()


def test_of_px4s_streams_the_newest_wins_while_every_mode_change_and_stick_is_heard():
    node = ConfiguredNode("listener")
    telemetry = px4_link.LiveTelemetry(node, node.config, FROM_PX4, node.now_s)
    px4 = px4_link.Sender(node, NAMESPACE, FROM_PX4)
    telemetry.receive = Mock(wraps=telemetry.receive)
    for charge, mode, moving in ((0.75, 14, True), (0.5, 4, False), (0.25, 14, False)):
        px4.send([("BatteryStatus", SimpleNamespace(connected=True, remaining=charge))])
        px4.send([("VehicleStatus", SimpleNamespace(nav_state=mode))])
        px4.send([("ManualControlSetpoint", SimpleNamespace(valid=True, sticks_moving=moving))])
    telemetry.read()
    autopilot = telemetry.autopilot(node.now_s())
    assert (autopilot.mode_changes, autopilot.sticks_moving) == (2, True)
    assert (autopilot.battery.charge, telemetry.receive.call_count) == (0.25, 7)


def test_a_landing_acts_on_each_newer_list_without_waiting_for_its_timer():
    node = DecidingNode("deciding")
    sites = node.create_publisher(PointCloud2, messages.SITES, 1)
    node.tick = Mock()  # The timer keeps the one that it was given.
    for phase, stamp_s, ticks in ((Phase.IDLE, 1, 0), (Phase.SURVEY, 2, 1), (Phase.SURVEY, 2, 1)):
        node.commander.phase = phase
        sites.publish(messages.site_cloud(SiteList(stamp_s, 0, ())))
        node.loop.turn()
        assert node.tick.call_count == ticks


def test_no_image_is_read_while_the_camera_rests_and_then_only_the_newest():
    node, pixels = IngestNode(), np.zeros((2, 2, 3), np.uint8)
    feed, camera = node.feeds["colour"], node.create_publisher(Image, "colour", 1)
    seen = view((0, 0, 10))
    feed.pacer.note(Frame(seen, pixels))
    node.now_s = lambda: seen.stamp_s + 0.1
    for stamp_s in (1.0, 2.0):
        camera.publish(messages.image(pixels, "rgb8", stamp_s, "colour"))
        node.loop.turn()
    assert feed.condition.startswith("no images")
    node.now_s = lambda: seen.stamp_s + 0.5
    node.loop.turn()
    assert [image.header.stamp.sec for image in feed._mailbox.take(0.0)] == [2]


def test_parameters_are_served_while_the_loop_stands_still():
    with spinning_aside(node := ConfiguredNode("served")):
        client = node.create_client(GetParameters, "served/get_parameters")
        until(client.service_is_ready)
        answer = client.call_async(GetParameters.Request(names=["px4.namespace"]))
        until(answer.done)
    assert answer.result().values[0].string_value == NAMESPACE


def test_an_error_in_the_executor_stops_the_process_and_is_raised():
    node, stop = ConfiguredNode("failing"), threading.Event()
    node.create_timer(0.01, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError), spinning_aside(node, stop=stop):
        stopped = stop.wait(5)
    assert stopped


def test_a_mailbox_gives_up_on_an_awaited_key_and_hands_over_the_rest():
    mailbox = Mailbox()
    mailbox.put("depth", 1)
    began_s = time.monotonic()
    assert mailbox.take(0.02, {"depth", "segmentation"}) == [1]
    assert time.monotonic() - began_s >= 0.02
