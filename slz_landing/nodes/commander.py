"""The commander node, alone in its process so that nothing can stall the setpoint stream."""

import gc
import threading
import time

from std_srvs.srv import Trigger

from slz_landing.core.vehicle import Orders
from slz_landing.landing.states import Phase
from slz_landing.nodes import messages, px4_link
from slz_landing.nodes.deciding import DecidingNode
from slz_landing.nodes.running import hurry, repeat_until, run_process, spinning_aside
from slz_landing.px4.offboard import encode
from slz_landing.px4.protocol import ORDERS_TO_PX4

_LAST_WORD_S = 4.0
_STILL_ASKING = (Phase.RELEASING, Phase.HANDOVER)


class CommanderNode(DecidingNode):
    def __init__(self) -> None:
        super().__init__("landing_commander")
        self._px4 = px4_link.Sender(self, self.config.px4.namespace, ORDERS_TO_PX4)
        self.loop.serve(Trigger, messages.LAND, self._on_land)
        self.loop.serve(Trigger, messages.CANCEL, self._on_cancel)

    def obey(self, orders: Orders) -> None:
        self._px4.send(encode(orders, self.config.px4.system_id))

    def _on_land(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self.telemetry.read()
        now_s = self.now_s()
        refusal = self.commander.trigger(self.telemetry.autopilot(now_s), now_s)
        response.success, response.message = refusal is None, refusal or "landing"
        if response.success:
            self.tick()  # PX4's wait for the heartbeat is counted from now.
        return response

    def _on_cancel(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        refusal = self.commander.cancel()
        response.success, response.message = refusal is None, refusal or "cancelled"
        return response


def _run(stop: threading.Event) -> None:
    node = CommanderNode()
    gc.freeze()  # A collection that walked every imported module would delay a tick.
    with spinning_aside(node, stop=stop):
        repeat_until(node.loop.turn, stop.is_set)
        # On default parameters PX4 sinks when the stream just stops, so leave it in Hold.
        node.commander.cancel()
        deadline_s = time.monotonic() + _LAST_WORD_S
        repeat_until(
            node.loop.turn,
            lambda: node.commander.phase not in _STILL_ASKING or time.monotonic() > deadline_s,
        )


def main() -> None:
    hurry()
    run_process(_run)


if __name__ == "__main__":
    main()
