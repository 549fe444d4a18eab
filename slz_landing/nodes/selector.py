"""The selector node: evidence in, ranked sites and the ground map out."""

import math

from diagnostic_msgs.msg import DiagnosticArray

from slz_landing.core.evidence import Evidence
from slz_landing.core.sites import Context, Site
from slz_landing.landing.selector import Selector
from slz_landing.landing.status import Status
from slz_landing.nodes import messages, topics
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.loop import Inlet
from slz_landing.nodes.mailbox import Mailbox
from slz_landing.nodes.meter import Meter
from slz_landing.nodes.occupancy import occupancy_grid
from slz_landing.recordings.sensors import stamp_s

_MAP_EVERY_S = 0.18
# It adds to the age of the evidence, past which the commander refuses a trigger.
_PATIENCE_S = 0.04
_VIEWER_OF = {"colour": "segmentation", "depth": "depth"}


class SelectorNode(ConfiguredNode):
    def __init__(self) -> None:
        super().__init__("site_selector")
        self.inbox: Mailbox[Evidence] = Mailbox()
        self.landing_context = Context()
        self.meter, self.status_meter = Meter(), Meter()
        self._selector = Selector(self.config)
        self._viewers = frozenset(_VIEWER_OF[camera] for camera in self.config.cameras)
        self._mapped_s = -math.inf
        self._listed: tuple[Site, ...] = ()
        self._status: Status | None = None
        self._sites = topics.advertise(self, messages.SITES)
        self._map = topics.advertise(self, topics.MAP)
        self.loop.wake_for(
            Inlet(self, DiagnosticArray, messages.STATUS, self._on_status, messages.LATEST)
        )

    @property
    def sites(self) -> tuple[Site, ...]:
        """The latest, while they are fresh."""
        return () if self.meter.is_silent(self.now_s()) else self._listed

    @property
    def status(self) -> Status | None:
        """The commander's, unless it has fallen silent."""
        return None if self.status_meter.is_silent(self.now_s()) else self._status

    def work(self) -> None:
        # In a landing each camera's word goes out at once. At rest, one ranking does for both.
        awaited = frozenset() if self.landing_context.landing else self._viewers
        for evidence in self.inbox.take(_PATIENCE_S, awaited):
            self._selector.add(evidence)
        context, frame = self.landing_context, self.config.frames.world
        if sites := self._selector.select(context):
            self._sites.publish(messages.site_cloud(sites, frame))
            self._listed = sites.sites
            self.meter.note(sites.stamp_s, self.now_s())
            is_due = abs(sites.stamp_s - self._mapped_s) > _MAP_EVERY_S
            if is_due and self._map.get_subscription_count():
                self._mapped_s = sites.stamp_s
                header = messages.header(sites.stamp_s, frame)
                self._map.publish(occupancy_grid(self._selector, header))

    def _on_status(self, message: DiagnosticArray) -> None:
        self._status = Status.of(message)
        self.landing_context = self._status.context
        self.status_meter.note(stamp_s(message), self.now_s())
