"""A node's parameters, as `ros2 param` is told of them."""

import os
from contextlib import contextmanager

import pytest
import rclpy

from slz_landing.core.config import Config
from slz_landing.core.dotted import parameters
from slz_landing.core.errors import InputError
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.processes import environment


@contextmanager
def started(*settings):
    os.environ.update(environment())
    rclpy.init(args=["--ros-args", *(word for setting in settings for word in ("-p", setting))])
    try:
        yield
    finally:
        rclpy.shutdown()


def test_every_parameter_is_described_with_its_range_and_every_quantity_with_its_unit():
    with started("flight.cruise_speed_mps:=2"):
        node = ConfiguredNode("described")
        for name, value, _ in parameters(Config()):
            about = node.describe_parameter(name)
            assert about.description, name
            if not isinstance(value, str):
                assert (
                    about.floating_point_range
                    or about.integer_range
                    or about.additional_constraints
                ), name
            assert about.description.endswith("]") == isinstance(value, float | list), name
        speed = node.describe_parameter("flight.cruise_speed_mps")
        assert speed.description.endswith("[m/s]")
        assert speed.floating_point_range[0].to_value == 5.0
        assert node.get_parameter("flight.cruise_speed_mps").value == 2.0
        assert "tensorrt" in node.describe_parameter("segmentation.runtime").additional_constraints
        node.destroy_node()


@pytest.mark.parametrize(
    "setting", ["colour.topic:=/my-camera", "depth.info_topic:=''", "px4.namespace:=/1st"]
)
def test_an_impossible_topic_is_refused_by_its_key(setting):
    with started(setting), pytest.raises(InputError, match=setting.partition(":")[0]):
        ConfiguredNode("refusing")
