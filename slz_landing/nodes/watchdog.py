"""The watchdog node, in a process of its own so that it outlives the commander's."""

import threading

from diagnostic_msgs.msg import DiagnosticArray

from slz_landing.landing.status import Status
from slz_landing.landing.watchdog import TICK_S, Watchdog
from slz_landing.nodes import messages, px4_link
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.loop import Inlet
from slz_landing.nodes.running import hurry, repeat_until, run_process, spinning_aside
from slz_landing.px4.offboard import mode_request


class WatchdogNode(ConfiguredNode):
    def __init__(self) -> None:
        super().__init__("landing_watchdog")
        self._watchdog = Watchdog()
        self._telemetry = px4_link.LiveTelemetry(self, self.config, ["VehicleStatus"], self.now_s)
        self._px4 = px4_link.Sender(self, self.config.px4.namespace, ["VehicleCommand"])
        self._status = Inlet(
            self, DiagnosticArray, messages.STATUS, self._on_status, messages.LATEST
        )
        self.every(TICK_S, self._tick)

    def _on_status(self, message: DiagnosticArray) -> None:
        self._watchdog.hear(Status.of(message).phase)

    def _tick(self) -> None:
        self._telemetry.read()
        self._status.read()
        if mode := self._watchdog.step(self._telemetry.autopilot(self.now_s())):
            self._px4.send([mode_request(mode, self.config.px4.system_id)])
            self.get_logger().error(f"the commander is silent: asking PX4 for {mode.name}")


def _run(stop: threading.Event) -> None:
    with spinning_aside(node := WatchdogNode(), stop=stop):
        repeat_until(node.loop.turn, stop.is_set)


def main() -> None:
    hurry()
    run_process(_run)


if __name__ == "__main__":
    main()
