"""Fills a journal from the topics that the real nodes publish."""

from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.node import Node
from sensor_msgs.msg import Image, PointCloud2

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.core.sites import Drift
from slz_landing.landing.states import Phase
from slz_landing.landing.status import Status
from slz_landing.nodes import messages, px4_link, topics
from slz_landing.px4.protocol import POSE_FROM_PX4
from slz_landing.recordings.images import decode_colour, decode_depth
from slz_landing.recordings.sensors import stamp_s
from slz_landing.recordings.site_cloud import unpack_sites
from slz_landing.report import panels
from slz_landing.report.journal import Journal
from slz_landing.report.map_picture import MapCells
from slz_landing.report.watching import TEXTONS, follow

_TICK_S = 0.1
_FRAMES_KEPT = 10
_RELIEF_M_PER_GREY = topics.WHITE_RELIEF_M / 255


class Listener(Node):
    """It publishes nothing. The journal begins when the landing does.

    `clock` gives the nodes' time, which may be simulated.
    """

    def __init__(
        self, journal: Journal, config: Config, namespace: str, clock: Callable[[], float]
    ) -> None:
        super().__init__("report", namespace=namespace)
        self._journal, self._now_s = journal, clock
        self._telemetry = px4_link.LiveTelemetry(self, config, POSE_FROM_PX4, clock)
        self._drift, self._has_begun = Drift(), False
        self._frames = {name: deque[Image](maxlen=_FRAMES_KEPT) for name in ("colour", "depth")}
        heard: list[tuple[type, str, Callable[..., None]]] = [
            (Image, topics.PICTURES["segmentation"], self._on_ground),
            (Image, topics.PICTURES["depth"], self._on_landable),
            (Image, topics.PICTURES["roughness"], self._on_roughness),
            (OccupancyGrid, topics.MAP, self._on_map),
            (PointCloud2, messages.SITES, self._on_sites),
            (Odometry, messages.DRIFT, self._on_drift),
            *((Image, c.topic, partial(self._on_image, n)) for n, c in config.cameras.items()),
        ]
        for kind, topic, receive in heard:
            self.create_subscription(kind, topic, receive, messages.LATEST)
        self.create_subscription(DiagnosticArray, messages.STATUS, self._on_status, 10)
        self.create_timer(px4_link.READ_EVERY_S, self._telemetry.read)
        # The status ticks the journal too, but the commander may crash.
        self.create_timer(_TICK_S, self._tick)

    def _tick(self) -> None:
        if self._has_begun:
            now_s = self._now_s()
            autopilot = self._telemetry.autopilot(now_s)
            follow(self._journal, now_s, autopilot, self._drift.offset_at(now_s))

    def _on_status(self, message: DiagnosticArray) -> None:
        status, journal = Status.of(message), self._journal
        if status.phase is Phase.IDLE:
            return
        self._has_begun, count = True, journal.decision_count
        journal.remark({}, status.lost_camera)
        journal.decide(self._now_s(), status.phase.name, status.reason, status.context.site_id)
        if journal.decision_count > count:
            self._tick()

    def _on_drift(self, message: Odometry) -> None:
        self._drift = messages.drift_of(message)

    def _on_image(self, camera: str, image: Image) -> None:
        self._frames[camera].append(image)
        if camera == "colour":
            self._show("camera", lambda: panels.camera_panel(decode_colour(image)))

    def _on_ground(self, ground: Image) -> None:
        if image := self._source("colour", ground):
            self._show(
                "segmentation",
                lambda: panels.segmentation_panel(decode_colour(image), _grey(ground) / 255),
            )

    def _on_landable(self, zones: Image) -> None:
        if image := self._source("depth", zones):
            self._show("depth", lambda: panels.depth_panel(decode_depth(image), _grey(zones) > 0))

    def _on_roughness(self, relief: Image) -> None:
        self._show(
            "roughness", lambda: panels.roughness_panel(_RELIEF_M_PER_GREY * _grey(relief)), TEXTONS
        )

    def _on_sites(self, cloud: PointCloud2) -> None:
        now_s, listed = self._now_s(), unpack_sites(cloud.data, stamp_s(cloud))
        self._journal.rank(listed.sites, self._shift_m(listed.stamp_s))
        if self._has_begun:
            self._journal.time_sites(now_s, listed.stamp_s)

    def _on_map(self, grid: OccupancyGrid) -> None:
        cells = np.frombuffer(grid.data, np.int8).reshape(grid.info.height, grid.info.width)
        origin = grid.info.origin.position
        corner_m = np.array([origin.x, origin.y]) - self._shift_m(stamp_s(grid))[:2]
        self._journal.show_map(self._now_s(), MapCells(corner_m, cells >= 0, cells == 0))

    def _show(self, panel: str, paint: Callable[[], Array], note: str = "") -> None:
        self._journal.show(self._now_s(), panel, paint, note)

    def _source(self, camera: str, result: Image) -> Image | None:
        """The frame from which a stage made that picture."""
        frames = self._frames[camera]
        return next((f for f in frames if abs(stamp_s(f) - stamp_s(result)) < 1e-3), None)

    def _shift_m(self, at_s: float) -> Array:
        """From the steady frame to the estimator's, as it was then."""
        pose = self._telemetry.poses.at(at_s) or self._telemetry.autopilot(self._now_s()).pose
        jumps_m = pose.origin.shift_enu_m if pose else np.zeros(3)
        return jumps_m + np.append(self._drift.offset_at(at_s), 0.0)


def _grey(image: Image) -> Array:
    return decode_colour(image)[..., 0]
