"""The commander's stand-in for a replay. It has no publisher to PX4, and no service."""

import threading

from diagnostic_msgs.msg import DiagnosticArray

from slz_landing.core.history import TURNED_BACK_S
from slz_landing.landing.shadow import Shadow
from slz_landing.landing.status import Status
from slz_landing.nodes import messages
from slz_landing.nodes.deciding import DecidingNode
from slz_landing.nodes.loop import Inlet
from slz_landing.nodes.running import repeat_until, run_process, spinning_aside


class ShadowNode(DecidingNode):
    def __init__(self) -> None:
        super().__init__("landing_shadow")
        self.commander: Shadow = Shadow(self.config)
        self._ticked_s = 0.0
        self.loop.wake_for(
            Inlet(
                self, DiagnosticArray, messages.RECORDED_STATUS, self._on_recorded, messages.STREAM
            )
        )

    def tick(self) -> None:
        now_s = self.now_s()
        if now_s < self._ticked_s - TURNED_BACK_S:  # The bag has looped.
            self.commander = Shadow(self.config)
        self._ticked_s = now_s
        super().tick()

    def _on_recorded(self, message: DiagnosticArray) -> None:
        self.commander.hear(Status.of(message).phase)


def _run(stop: threading.Event) -> None:
    with spinning_aside(node := ShadowNode(), stop=stop):
        repeat_until(node.loop.turn, stop.is_set)


def main() -> None:
    run_process(_run)


if __name__ == "__main__":
    main()
