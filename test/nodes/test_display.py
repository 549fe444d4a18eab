"""The display and a stage's picture, in this process, with no sensors."""

import os
import time
from unittest.mock import Mock

import numpy as np
import pytest
import rclpy
from builders import view

from slz_landing.core.evidence import Frame, Roughness, RoughnessEvidence
from slz_landing.core.grid import Grid
from slz_landing.nodes import display, topics
from slz_landing.nodes.ingest import IngestNode
from slz_landing.nodes.loop import Inlet
from slz_landing.nodes.mailbox import Mailbox
from slz_landing.nodes.messages import STREAM
from slz_landing.nodes.processes import environment
from slz_landing.nodes.running import repeat_until
from slz_landing.nodes.selector import SelectorNode
from slz_landing.nodes.stage import StageNode


@pytest.fixture
def ingest():
    os.environ.update(environment())
    rclpy.init(args=["--ros-args", "-r", f"__ns:=/test_{os.getpid()}"])
    yield IngestNode()
    rclpy.shutdown()


def listen(node, name):
    heard = []
    node.loop.wake_for(Inlet(node, topics.TOPICS[name].kind, name, heard.append, STREAM))
    return heard


def wait(job, done):
    deadline_s = time.monotonic() + 60
    repeat_until(job, lambda: done() or time.monotonic() > deadline_s)
    assert done()


def test_nothing_is_drawn_for_nobody_and_a_drawing_that_fails_stops_nothing(ingest, monkeypatch):
    monkeypatch.setattr(display, "markers", Mock(side_effect=ValueError))
    monkeypatch.setattr(display, "captioned", Mock(wraps=display.captioned))
    node = display.DisplayNode(ingest, [], SelectorNode())
    reports = listen(node, topics.DIAGNOSTICS)
    wait(node.loop.turn, lambda: len(reports) > 1)
    assert not display.markers.called
    assert not display.captioned.called
    listen(node, topics.MARKERS)
    pictures = listen(node, topics.OVERLAY)
    wait(node.loop.turn, lambda: display.markers.call_count > 1 and pictures)
    assert "colour: no images on /camera/color/image_raw" in display.captioned.call_args.args[1]


def test_roughness_is_published_in_centimetres_with_north_up(ingest):
    seen, frames = view((0, 0, 10)), Mailbox()
    relief_m = np.array([[0.0, 0.0], [0.0, 0.505]])
    roughness = Roughness(Grid(np.zeros(3), 1.0, 2), relief_m, np.ones((2, 2), bool))
    feed = ingest.feeds["colour"]
    feed.reader = lambda: frames
    node = StageNode(
        "roughness", lambda _: RoughnessEvidence(seen, None, roughness), feed, Mailbox()
    )
    pictures = listen(node, topics.PICTURES["roughness"])

    def step():
        frames.put("frame", Frame(seen, np.zeros((1, 1, 3))))
        node.work()
        node.loop.turn()

    wait(step, lambda: pictures)
    assert list(pictures[0].data) == [0, 50, 0, 0]
