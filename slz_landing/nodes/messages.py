"""Our topics, and our types as standard ROS messages.

rclpy serialises a NumPy scalar or an int in a float field as garbage, hence each `float()`.
"""

import array
import math

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from nav_msgs.msg import Odometry
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image, PointCloud2, PointField
from std_msgs.msg import Header

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import Motion
from slz_landing.core.sites import Drift, SiteList
from slz_landing.landing.status import Status
from slz_landing.recordings import sensors
from slz_landing.recordings.site_cloud import POINT, pack_sites

SITES, STATUS, LAND, CANCEL = "slz/sites", "slz/status", "slz/land", "slz/cancel"
DRIFT, RECORDED_STATUS = "slz/drift", "recorded/status"
WORLD_FRAME, GROUND_FRAME = "odom", "slz_ground"
SITES_STAMP = "sites_stamp_s"
_UNKNOWN_VARIANCE = 1e6

# Best effort hears reliable publishers too, and a depth of one keeps old images from queueing.
LATEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
STREAM = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
BACKLOG = QoSProfile(depth=30, reliability=ReliabilityPolicy.BEST_EFFORT)


def camera_frame(camera: str) -> str:
    return f"slz_{camera}_optical"


def header(stamp_s: float, frame: str = WORLD_FRAME) -> Header:
    return Header(stamp=Time(**sensors.stamp_fields(stamp_s)), frame_id=frame)


def image(pixels: Array, encoding: str, stamp_s: float, frame: str) -> Image:
    return Image(
        header=header(stamp_s, frame),
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        step=pixels[0].nbytes,
        data=array.array("B", pixels.tobytes()),
    )


def site_cloud(sites: SiteList, frame: str = WORLD_FRAME) -> PointCloud2:
    types = {"f": PointField.FLOAT32, "u": PointField.UINT32}
    data = pack_sites(sites)
    return PointCloud2(
        header=header(sites.stamp_s, frame),
        height=1,
        width=len(data) // POINT.itemsize,
        fields=[
            PointField(name=name, offset=layout[1], datatype=types[layout[0].kind], count=1)
            for name, layout in (POINT.fields or {}).items()
        ],
        point_step=POINT.itemsize,
        row_step=len(data),
        data=array.array("B", data),
        is_dense=bool(sites.sites) or not data,
    )


def odometry(motion: Motion) -> Odometry:
    """Of a level frame at the camera that faces east. What is invalid has a vast variance."""
    view = motion.view
    position_m = view.position_enu_m - view.origin.shift_enu_m + np.append(motion.error_en_m, 0.0)
    message = _moving(
        header(view.stamp_s, GROUND_FRAME),
        "slz_camera_level",
        position_m,
        np.nan_to_num(motion.velocity_enu_mps),
    )
    for part, sigma in ((message.pose, motion.sigma_m), (message.twist, motion.velocity_sigma_mps)):
        variances = [min(sigma**2, _UNKNOWN_VARIANCE)] * 3 + [_UNKNOWN_VARIANCE] * 3
        part.covariance = np.diag(variances).ravel()
    message.pose.covariance[14] = _UNKNOWN_VARIANCE  # The height is PX4's, not a measurement.
    return message


def drift_message(drift: Drift, frame: str = WORLD_FRAME) -> Odometry:
    offset_m, rate_mps = (np.append(x, 0.0) for x in (drift.offset_en_m, drift.rate_en_mps))
    return _moving(header(drift.stamp_s, frame), "slz_map", offset_m, rate_mps)


def drift_of(message: Odometry) -> Drift:
    offset, rate = message.pose.pose.position, message.twist.twist.linear
    return Drift(
        sensors.stamp_s(message), np.array([offset.x, offset.y]), np.array([rate.x, rate.y])
    )


def _moving(stamp: Header, child: str, position_m: Array, velocity_mps: Array) -> Odometry:
    message = Odometry(header=stamp, child_frame_id=child)
    place, speed = message.pose.pose.position, message.twist.twist.linear
    place.x, place.y, place.z = position_m.tolist()
    speed.x, speed.y, speed.z = velocity_mps.tolist()
    return message


def diagnostic(name: str, good: bool, message: str, **values: object) -> DiagnosticStatus:
    return DiagnosticStatus(
        level=DiagnosticStatus.OK if good else DiagnosticStatus.WARN,
        name=f"slz_landing: {name}",
        message=message,
        values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
    )


def status_message(
    status: Status, now_s: float, frame: str = WORLD_FRAME, sites_stamp_s: float = math.nan
) -> DiagnosticArray:
    """`sites_stamp_s` is that of the list from which this tick's orders were made."""
    values = status.values | {SITES_STAMP: f"{sites_stamp_s:.6f}"}
    entry = diagnostic("commander", status.is_good, status.reason, **values)
    return DiagnosticArray(header=header(now_s, frame), status=[entry])
