"""The commander node, alone in its process so that nothing can stall the setpoint stream."""

import threading
import time

from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from sensor_msgs.msg import PointCloud2
from std_srvs.srv import Trigger

from slz_landing.landing.commander import TICK_S, Commander
from slz_landing.landing.states import RESTING, Phase
from slz_landing.nodes import messages, px4_link
from slz_landing.nodes.base import ConfiguredNode, run_process, spinner
from slz_landing.px4.offboard import encode
from slz_landing.px4.protocol import FROM_PX4, ORDERS_TO_PX4
from slz_landing.recordings.site_cloud import unpack_sites

_LAST_WORD_S = 4.0


class CommanderNode(ConfiguredNode):
    def __init__(self) -> None:
        super().__init__("landing_commander")
        self.commander = Commander(self.config)
        self._telemetry = px4_link.listen(self, FROM_PX4)
        self._px4 = px4_link.Sender(self, self.config.px4.namespace, ORDERS_TO_PX4)
        self._status = self.create_publisher(DiagnosticArray, messages.STATUS, 10)
        self._logged = ""
        self.create_subscription(PointCloud2, messages.SITES, self._on_sites, messages.LATEST)
        self.create_subscription(Odometry, messages.DRIFT, self._on_drift, messages.LATEST)
        self.create_service(Trigger, messages.LAND, self._on_land)
        self.create_service(Trigger, messages.CANCEL, self._on_cancel)
        self.every(TICK_S, self._tick)

    def _on_sites(self, cloud: PointCloud2) -> None:
        listed = unpack_sites(cloud.data, messages.seconds(cloud.header.stamp))
        self.commander.receive(listed)
        if (chosen := self.commander.site) and all(s.id != chosen.id for s in listed.sites):
            self._tick()  # Someone may be on the site: that cannot wait for the timer.

    def _on_drift(self, message: Odometry) -> None:
        self.commander.receive_drift(messages.drift_of(message))

    def _on_land(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        now_s = self.now_s()
        refusal = self.commander.trigger(self._telemetry.autopilot(now_s), now_s)
        response.success, response.message = refusal is None, refusal or "landing"
        return response

    def _on_cancel(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        refusal = self.commander.cancel()
        response.success, response.message = refusal is None, refusal or "cancelled"
        return response

    def _tick(self) -> None:
        now_s, commander = self.now_s(), self.commander
        autopilot = self._telemetry.autopilot(now_s)
        self._px4.send(encode(commander.step(autopilot, now_s), self.config.px4.system_id))
        waiting_for = (commander.phase in RESTING and commander.objection(autopilot, now_s)) or ""
        self._status.publish(
            messages.Status(
                commander.phase,
                commander.reason,
                waiting_for,
                commander.context,
                commander.lost_camera,
            ).message(now_s)
        )
        line = f"{commander.phase.name}: {commander.reason}" + (
            f"; not ready: {waiting_for}" if waiting_for else ""
        )
        line += f"; without the {commander.lost_camera} camera" * bool(commander.lost_camera)
        if line != self._logged:
            self._logged = line
            self.get_logger().info(line)


def _run(stop: threading.Event) -> None:
    node = CommanderNode()
    spin = spinner(node)
    while not stop.is_set():
        spin()
    # On default parameters PX4 sinks when the stream just stops, so leave it in Hold.
    node.commander.cancel()
    deadline_s = time.monotonic() + _LAST_WORD_S
    while (
        node.commander.phase in (Phase.RELEASING, Phase.HANDOVER) and time.monotonic() < deadline_s
    ):
        spin()


def main() -> None:
    run_process(_run)


if __name__ == "__main__":
    main()
