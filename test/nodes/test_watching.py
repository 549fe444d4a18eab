"""What the running nodes offer, against the table of topics and the viewers' files."""

import json
import re
import time

import cv2
import numpy as np
import pytest
import yaml
from builders import CAMERA, ROOT, block, blotches, painted

from slz_landing.cli.ros_sim import rehearsal
from slz_landing.core.config import Config
from slz_landing.nodes import topics
from slz_landing.sim.world import Trial

RVIZ = yaml.safe_load((ROOT / "config/watch.rviz").read_text())["Visualization Manager"]
FOXGLOVE = (ROOT / "config/watch.foxglove.json").read_text()
DISPLAYED = {"Map": "OccupancyGrid"}


def test_the_viewers_name_only_our_topics_and_each_panel_has_its_settings():
    for display in (display for display in RVIZ["Displays"] if "Topic" in display):
        kind = display["Class"].removeprefix("rviz_default_plugins/")
        assert topics.TOPICS[display["Topic"]["Value"]].kind.__name__ == DISPLAYED.get(kind, kind)
    named = set(re.findall(r'"(/[\w/]+)', FOXGLOVE))
    assert {"/slz/map", "/diagnostics"} <= named <= {f"/{n.lstrip('/')}" for n in topics.TOPICS}
    layout = json.loads(FOXGLOVE)
    assert set(re.findall(r"\w+!\w+", str(layout["layout"]))) == set(layout["configById"])


def test_every_topic_in_the_table_is_published_and_no_other_and_tf_stays_in_the_namespace():
    scene = painted(block(36, 30, 2, 3.0), blotches(0))
    trial = Trial(scene, Config(), np.array([30.0, 30.0, 9.0]), 0, (), CAMERA)
    with rehearsal(trial) as (node, processes):
        heard, namespace = {}, node.get_namespace()

        def hear(name, message):
            if name != topics.DIAGNOSTICS or message.status[0].hardware_id == namespace:
                heard[name] = message

        def entries():
            return {e.name.split()[-1]: e for e in heard[topics.DIAGNOSTICS].status}

        def until(condition):
            deadline_s = time.monotonic() + 180
            while not condition():
                assert time.monotonic() < deadline_s, (set(topics.TOPICS) - set(heard), entries())
                node.advance()

        for name, offer in topics.TOPICS.items():
            node.create_subscription(offer.kind, name, lambda m, name=name: hear(name, m), 1)
        # Textons predict nothing until they have learned from a flight.
        expected = set(topics.TOPICS) - {topics.PICTURES["roughness"]}
        until(
            lambda: (
                expected <= set(heard)
                and all(entry.level == entry.OK for entry in entries().values())
                and heard[topics.OVERLAY].header.frame_id == "slz_colour_optical"
            )
        )
        offered = {
            name: kinds[0].rpartition("/")[2]
            for name, kinds in node.get_topic_names_and_types()
            if any(
                (end.node_namespace, end.node_name != node.get_name()) == (namespace, True)
                for end in node.get_publishers_info_by_topic(name)
            )
            and not re.search("/fmu/|/rosout|/parameter_events", name)
        }
        assert offered == {
            node.resolve_topic_name(name): offer.kind.__name__
            for name, offer in topics.TOPICS.items()
        }
        assert "/tf" not in offered
        assert set(entries()) == {
            *("depth", "colour", "depth_landability", "motion", "segmentation", "roughness"),
            *("site_selector", "commander"),
        }
        assert entries()["commander"].message.startswith("IDLE")
        for entry in entries().values():
            assert float(next(v.value for v in entry.values if v.key == "latency_ms")) > 0
        body = heard[topics.TF].transforms[0]
        assert body.header.frame_id == RVIZ["Global Options"]["Fixed Frame"]
        assert body.child_frame_id == RVIZ["Views"]["Current"]["Target Frame"]
        assert body.transform.rotation.x == pytest.approx(0, abs=0.2)
        jpeg = np.frombuffer(heard[topics.OVERLAY_JPEG].data, np.uint8)
        assert cv2.imdecode(jpeg, cv2.IMREAD_COLOR).shape == (480, 640, 3)
        processes["commander"].kill()
        until(lambda: entries()["commander"].level == entries()["commander"].ERROR)
