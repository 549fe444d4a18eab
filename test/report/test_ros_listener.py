import array
import os
import time

import numpy as np
import pytest
import rclpy
from nav_msgs.msg import OccupancyGrid
from pages import decoded, map_colour
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2

from slz_landing.cli.ros_listener import Listener
from slz_landing.core.config import Config
from slz_landing.core.sites import Context, Drift, Site, SiteList, Standing
from slz_landing.landing.states import Phase
from slz_landing.landing.status import Status
from slz_landing.nodes import messages
from slz_landing.nodes.processes import environment
from slz_landing.nodes.running import spinning_aside
from slz_landing.report.journal import Journal
from slz_landing.report.map_picture import GOOD, HAZARD

NAMESPACE = f"/report_{os.getpid()}"


@pytest.fixture
def node(monkeypatch):
    for name, value in environment().items():
        monkeypatch.setenv(name, value)
    rclpy.init(args=[])
    yield (node := Node("stack", namespace=NAMESPACE))
    node.destroy_node()
    rclpy.shutdown()


def test_the_topics_become_a_journal_on_a_simulated_clock_and_without_the_drift(node):
    cells, ground = np.full((50, 50), 100, np.int8), np.zeros((6, 8), np.uint8)
    cells[:10, :10], ground[:, :4] = 0, 255
    grid = OccupancyGrid(header=messages.header(7.0), data=array.array("b", cells.tobytes()))
    grid.info.width = grid.info.height = 50
    grid.info.origin.position.x = 23.0
    site = Site(1, np.array([24.0, 1.0, 0.0]), Standing.CANDIDATE, 0.1, 1.0, 9.0, 0.0, 0.0)
    status = Status(Phase.SURVEY, "looking", "", Context(True))
    sent = {
        messages.STATUS: messages.status_message(status, 7.0),
        messages.DRIFT: messages.drift_message(Drift(7.0, np.array([3.0, 0.0]))),
        "colour": messages.image(np.full((60, 80, 3), 128, np.uint8), "rgb8", 7.0, "colour"),
        "slz/ground": messages.image(ground, "mono8", 7.0, "colour"),
        "slz/map": grid,
    }
    publishers = {name: node.create_publisher(type(one), name, 1) for name, one in sent.items()}
    sites = node.create_publisher(PointCloud2, messages.SITES, 1)
    journal, config = Journal(), Config(colour={"topic": f"{NAMESPACE}/colour"})
    with spinning_aside(Listener(journal, config, NAMESPACE, lambda: 7.25)):
        deadline_s, rounds = time.monotonic() + 30, 0
        # Until the listener has answered several rounds since it first heard every topic.
        while rounds < 5 and time.monotonic() < deadline_s:
            heard = len(journal.latencies.samples)
            for name, message in sent.items():
                publishers[name].publish(message)
            stamp_s = 7.0 + 1e-4 * heard
            sites.publish(messages.site_cloud(SiteList(stamp_s, 0, (site,))))
            time.sleep(0.05)
            matched = all(one.get_subscription_count() for one in publishers.values())
            rounds += matched and len(journal.latencies.samples) > heard
    (moment,) = journal.moments()
    assert (moment.at_s, moment.decision.reason) == (7.25, "looking")
    assert journal.latencies.samples[0] == pytest.approx((7.25, 250))
    assert moment.sites[0].position_enu_m[:2] == pytest.approx((21, 1))
    picture = moment.pictures["map"]
    assert [map_colour(picture.uri, picture.box_m, (e, 1)) for e in (21, 24)] == [GOOD, HAZARD]
    assert decoded(moment.pictures["segmentation"].uri)[30, 20::40].argmax(1).tolist() == [1, 0]
