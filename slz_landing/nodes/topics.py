"""What the stack offers: the source of perception's publishers, and of the docs' table."""

from typing import Any, NamedTuple

from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.node import Node
from rclpy.publisher import Publisher
from sensor_msgs.msg import CompressedImage, Image, PointCloud2
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage  # type: ignore[attr-defined]
from visualization_msgs.msg import MarkerArray

from slz_landing.nodes.messages import CANCEL, DRIFT, LAND, SITES, STATUS

MAP, MARKERS, ODOMETRY = "slz/map", "slz/markers", "slz/odometry"
OVERLAY, OVERLAY_JPEG = "slz/overlay", "slz/overlay/compressed"
PICTURES = {"segmentation": "slz/ground", "depth": "slz/landable", "roughness": "slz/roughness"}
WHITE_RELIEF_M = 2.55
DIAGNOSTICS = "/diagnostics"
TF = "tf"
"""Relative, so that a rehearsal or a replay cannot move a real vehicle's frames."""


class Offer(NamedTuple):
    kind: Any
    content: str
    on_demand: bool = True
    """Nothing is made for it while nobody subscribes."""


SERVICES = {
    LAND: Offer(
        Trigger,
        "Begins a landing, or says why not. The vehicle must be flying, and not in offboard",
    ),
    CANCEL: Offer(Trigger, "Asks PX4 for Hold. Refused after the hand-over to Land"),
}
TOPICS = {
    STATUS: Offer(
        DiagnosticArray,
        "The reason for the phase; `phase`, `waiting_for`, `forced`, `lost_camera`, "
        "`fence_centre_enu_m`, `site_id`, `site_enu_m`, `drift_en_m`, and the `sites_stamp_s` of "
        "the list that this tick acted on",
        on_demand=False,
    ),
    SITES: Offer(PointCloud2, "[Sites](#sites), best first", on_demand=False),
    DRIFT: Offer(
        Odometry, "How far, and how fast, the ground has moved in `odom`", on_demand=False
    ),
    DIAGNOSTICS: Offer(
        DiagnosticArray,
        "Each camera, each stage and the commander, [once a second](#diagnostics)",
        on_demand=False,
    ),
    TF: Offer(TFMessage, "[Frames](#frames), 10 times a second"),
    OVERLAY: Offer(Image, "The camera's picture with hazards, sites and the status drawn on it"),
    OVERLAY_JPEG: Offer(CompressedImage, "The same as JPEG, for a radio link"),
    MARKERS: Offer(MarkerArray, "Ranked sites, the chosen one, the geofence and the status"),
    MAP: Offer(
        OccupancyGrid,
        "0 where nothing speaks against the ground, 100 for a hazard or a person, -1 for unseen. "
        "In a forced landing, 50 wherever it might come down",
    ),
    ODOMETRY: Offer(
        Odometry,
        "The camera's position in `slz_ground`, and its velocity. A variance of 10⁶ means invalid",
    ),
    PICTURES["segmentation"]: Offer(Image, "The probability of ground by colour, from 0 to 255"),
    PICTURES["depth"]: Offer(Image, "255 where depth shows a level, smooth patch"),
    PICTURES["roughness"]: Offer(Image, "Relief by texture, in centimetres, north up"),
}


def advertise(node: Node, name: str, depth: int = 1) -> Publisher:
    return node.create_publisher(TOPICS[name].kind, name, depth)
