"""What every node has: the configuration as parameters, a clock in seconds, and a loop."""

from collections.abc import Callable

from pydantic.fields import FieldInfo
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType  # type: ignore[attr-defined]
from rclpy.exceptions import InvalidTopicNameException
from rclpy.expand_topic_name import expand_topic_name
from rclpy.node import Node
from rclpy.timer import Timer
from rclpy.validate_full_topic_name import validate_full_topic_name

from slz_landing.core.config import Config
from slz_landing.core.dotted import nested, parameters
from slz_landing.core.errors import InputError
from slz_landing.core.reference import allowed, limits, unit
from slz_landing.core.validation import validated
from slz_landing.nodes.loop import Loop
from slz_landing.px4.protocol import topic


class ConfiguredNode(Node):
    """Reads the whole configuration from its parameters, and refuses unknown or unsafe ones."""

    def __init__(self, name: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        given = {key: self.get_parameter(key).value for key in self.get_parameters_by_prefix("")}
        ours = {key: value for key, value in given.items() if not key.startswith(_ROS_OWN)}
        self.config = validated(Config, nested(ours, "parameters"), "parameters")
        _check_topics(self.config)
        self.loop = Loop(self)
        for key, value, field in parameters(self.config):
            if key in ours:
                self.undeclare_parameter(key)
            self.declare_parameter(key, value, _descriptor(key, value, field), ignore_override=True)

    def now_s(self) -> float:
        return float(self.get_clock().now().nanoseconds * 1e-9)

    def every(self, period_s: float, work: Callable[[], None]) -> Timer:
        """In `loop`. A timer on the system's clock would stall when that is set back."""
        simulated = self.get_parameter("use_sim_time").value
        clock = self.get_clock() if simulated else Clock(clock_type=ClockType.STEADY_TIME)
        return self.loop.every(period_s, work, clock)


_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides.")


def _check_topics(config: Config) -> None:
    """Here and not in Config, since a bag's topics need not obey ROS 2's rules."""
    names = {"px4.namespace": topic(config.px4.namespace, "VehicleStatus", 0)}
    if config.range.topic:
        names["range.topic"] = config.range.topic
    for name, camera in config.cameras.items():
        names |= {f"{name}.topic": camera.topic, f"{name}.info_topic": camera.info_topic}
    for key, name in names.items():
        try:
            validate_full_topic_name(expand_topic_name(name, "node", "/"))
        except (InvalidTopicNameException, ValueError) as error:
            raise InputError(f"parameters: {key}: '{name}' is no valid topic name") from error


def _descriptor(key: str, value: object, field: FieldInfo) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(
        description=f"{field.description}" + f" [{unit(key)}]" * bool(unit(key)), read_only=True
    )
    bounds = limits(field)
    if bounds and isinstance(value, float):
        descriptor.floating_point_range = [
            FloatingPointRange(from_value=float(bounds[0]), to_value=float(bounds[1]))
        ]
    elif bounds:
        descriptor.integer_range = [IntegerRange(from_value=bounds[0], to_value=bounds[1], step=1)]
    else:
        descriptor.additional_constraints = allowed(field)
    return descriptor
