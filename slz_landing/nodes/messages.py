"""Our topics, and our types as standard ROS messages.

rclpy serialises a NumPy scalar or an int in a float field as garbage, hence each `float()`.
"""

import array
from dataclasses import dataclass

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image, PointCloud2, PointField
from std_msgs.msg import Header

from slz_landing.core.arrays import Array
from slz_landing.core.sites import SiteList
from slz_landing.landing.states import Phase
from slz_landing.recordings.site_cloud import POINT, pack_sites

SITES, STATUS, LAND, CANCEL = "slz/sites", "slz/status", "slz/land", "slz/cancel"
WORLD_FRAME = "odom"

# Best effort hears reliable publishers too, and a depth of one keeps old images from queueing.
LATEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
STREAM = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)


def seconds(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def header(stamp_s: float, frame: str = WORLD_FRAME) -> Header:
    sec, nanosec = divmod(round(stamp_s * 1e9), 10**9)
    return Header(stamp=Time(sec=sec, nanosec=nanosec), frame_id=frame)


def image(pixels: Array, encoding: str, stamp_s: float, frame: str) -> Image:
    return Image(
        header=header(stamp_s, frame),
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        step=pixels[0].nbytes,
        data=array.array("B", pixels.tobytes()),
    )


def site_cloud(sites: SiteList) -> PointCloud2:
    types = {"f": PointField.FLOAT32, "u": PointField.UINT32}
    return PointCloud2(
        header=header(sites.stamp_s),
        height=1,
        width=len(sites.sites),
        fields=[
            PointField(name=name, offset=layout[1], datatype=types[layout[0].kind], count=1)
            for name, layout in (POINT.fields or {}).items()
        ],
        point_step=POINT.itemsize,
        row_step=POINT.itemsize * len(sites.sites),
        data=array.array("B", pack_sites(sites)),
        is_dense=True,
    )


def diagnostic(name: str, good: bool, message: str, **values: object) -> DiagnosticStatus:
    return DiagnosticStatus(
        level=DiagnosticStatus.OK if good else DiagnosticStatus.WARN,
        name=f"slz_landing: {name}",
        message=message,
        values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
    )


@dataclass(frozen=True)
class Status:
    """What the commander says of itself."""

    phase: Phase
    reason: str
    waiting_for: str
    """At rest, what a trigger would be refused for."""
    site_id: int | None = None
    site_enu_m: Array | None = None

    def message(self, now_s: float) -> DiagnosticArray:
        values: dict[str, object] = {"phase": self.phase.name, "waiting_for": self.waiting_for}
        if self.site_enu_m is not None:
            values |= {
                "site_id": self.site_id,
                "site_enu_m": " ".join(f"{x:.3f}" for x in self.site_enu_m),
            }
        status = diagnostic("commander", not self.waiting_for, self.reason, **values)
        return DiagnosticArray(header=header(now_s), status=[status])

    @classmethod
    def of(cls, message: DiagnosticArray) -> "Status":
        status = message.status[0]
        values = {pair.key: pair.value for pair in status.values}
        site = (
            (int(values["site_id"]), np.array(values["site_enu_m"].split(), float))
            if "site_id" in values
            else ()
        )
        return cls(Phase[values["phase"]], status.message, values["waiting_for"], *site)
