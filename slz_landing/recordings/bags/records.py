"""What a bag holds, whatever its format."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    name: str
    kind: str
    """Such as sensor_msgs/msg/Image."""
    definition: str = ""
    """Empty if the bag does not hold it."""


Record = tuple[Topic, int, bytes]
"""With its time of arrival in nanoseconds."""
