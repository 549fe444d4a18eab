"""Our topics, and our types as standard ROS messages.

rclpy serialises a NumPy scalar or an int in a float field as garbage, hence each `float()`.
"""

import array
from dataclasses import dataclass

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from nav_msgs.msg import Odometry
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image, PointCloud2, PointField
from std_msgs.msg import Header

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import Motion
from slz_landing.core.sites import Chosen, Context, Drift, SiteList
from slz_landing.landing.states import RESTING, Phase
from slz_landing.recordings.site_cloud import POINT, pack_sites

SITES, STATUS, LAND, CANCEL = "slz/sites", "slz/status", "slz/land", "slz/cancel"
DRIFT = "slz/drift"
WORLD_FRAME, GROUND_FRAME = "odom", "slz_ground"
_UNKNOWN_VARIANCE = 1e6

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
    data = pack_sites(sites)
    return PointCloud2(
        header=header(sites.stamp_s),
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


def drift_message(drift: Drift) -> Odometry:
    offset_m, rate_mps = (np.append(x, 0.0) for x in (drift.offset_en_m, drift.rate_en_mps))
    return _moving(header(drift.stamp_s), "slz_map", offset_m, rate_mps)


def drift_of(message: Odometry) -> Drift:
    offset, rate = message.pose.pose.position, message.twist.twist.linear
    return Drift(
        seconds(message.header.stamp), np.array([offset.x, offset.y]), np.array([rate.x, rate.y])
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


@dataclass(frozen=True)
class Status:
    """What the commander says of itself."""

    phase: Phase
    reason: str
    waiting_for: str
    """At rest, what a trigger would be refused for."""
    context: Context
    lost_camera: str = ""

    def message(self, now_s: float) -> DiagnosticArray:
        context = self.context
        values: dict[str, object] = {
            "phase": self.phase.name,
            "waiting_for": self.waiting_for,
            "forced": context.forced,
            "lost_camera": self.lost_camera,
        }
        places_m = {"fence_centre_enu_m": context.fence_centre_enu_m}
        if site := context.site:
            values["site_id"] = site.id
            places_m |= {"site_enu_m": site.position_enu_m, "drift_en_m": site.drift_en_m}
        for name, numbers in places_m.items():
            if numbers is not None:
                values[name] = " ".join(f"{x:.3f}" for x in numbers)
        good = not (self.waiting_for or context.forced or self.lost_camera)
        status = diagnostic("commander", good, self.reason, **values)
        return DiagnosticArray(header=header(now_s), status=[status])

    @classmethod
    def of(cls, message: DiagnosticArray) -> "Status":
        status = message.status[0]
        values = {pair.key: pair.value for pair in status.values}
        places_m = {k: np.array(v.split(), float) for k, v in values.items() if k.endswith("_m")}
        phase, site = Phase[values["phase"]], None
        if "site_id" in values:
            site = Chosen(int(values["site_id"]), places_m["site_enu_m"], places_m["drift_en_m"])
        context = Context(
            phase not in RESTING,
            site,
            values["forced"] == "True",
            places_m.get("fence_centre_enu_m"),
        )
        return cls(phase, status.message, values["waiting_for"], context, values["lost_camera"])
