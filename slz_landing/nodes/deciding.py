"""What the commander node and its shadow share: hearing PX4 and the sites, and the status."""

import math

from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from sensor_msgs.msg import PointCloud2

from slz_landing.core.vehicle import Orders
from slz_landing.landing.commander import TICK_S, Commander
from slz_landing.landing.states import RESTING
from slz_landing.landing.status import Status
from slz_landing.nodes import messages, px4_link
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.loop import Inlet, set_period
from slz_landing.px4.protocol import FROM_PX4
from slz_landing.recordings.sensors import stamp_s
from slz_landing.recordings.site_cloud import unpack_sites

_RESTING_TICK_S = 0.1


class DecidingNode(ConfiguredNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.commander = Commander(self.config)
        self.telemetry = px4_link.LiveTelemetry(self, self.config, FROM_PX4, self.now_s)
        self._status = self.create_publisher(DiagnosticArray, messages.STATUS, 10)
        self._logged, self._sites_stamp_s = "", math.nan
        self._drift = Inlet(self, Odometry, messages.DRIFT, self._on_drift, messages.LATEST)
        self.loop.wake_for(
            Inlet(self, PointCloud2, messages.SITES, self._on_sites, messages.LATEST)
        )
        self._timer = self.every(TICK_S, self.tick)

    def obey(self, orders: Orders) -> None:
        """By default they go nowhere."""

    def tick(self) -> None:
        self.telemetry.read()
        self._drift.read()
        now_s, commander = self.now_s(), self.commander
        autopilot = self.telemetry.autopilot(now_s)
        self.obey(commander.step(autopilot, now_s))
        set_period(self._timer, _RESTING_TICK_S if commander.phase in RESTING else TICK_S)
        status = Status.of_commander(commander, commander.objection(autopilot, now_s))
        frame = self.config.frames.world
        self._status.publish(messages.status_message(status, now_s, frame, self._sites_stamp_s))
        if str(status) != self._logged:
            self._logged = str(status)
            self.get_logger().info(self._logged)

    def _on_sites(self, cloud: PointCloud2) -> None:
        listed = unpack_sites(cloud.data, stamp_s(cloud))
        self.commander.receive(listed)
        is_newer, self._sites_stamp_s = listed.stamp_s != self._sites_stamp_s, listed.stamp_s
        # One camera's word does not move the stamp, but may be that someone is on the site.
        is_dropped = (chosen := self.commander.site) and all(
            s.id != chosen.id for s in listed.sites
        )
        if is_dropped or (is_newer and self.commander.phase not in RESTING):
            self._timer.reset()
            self.tick()

    def _on_drift(self, message: Odometry) -> None:
        self.commander.receive_drift(messages.drift_of(message))
