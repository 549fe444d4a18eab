"""The selector node: evidence in, ranked sites and the ground map out."""

import array

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import PointCloud2

from slz_landing.core.evidence import Evidence
from slz_landing.core.sites import Context
from slz_landing.landing.layers import CELL_M, seen_cells
from slz_landing.landing.selector import Selector
from slz_landing.landing.status import Status
from slz_landing.nodes import messages
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.mailbox import Mailbox


class SelectorNode(ConfiguredNode):
    def __init__(self) -> None:
        super().__init__("site_selector")
        self.inbox: Mailbox[Evidence] = Mailbox()
        self.landing_context = Context()
        self._selector = Selector(self.config)
        self._sites = self.create_publisher(PointCloud2, messages.SITES, 1)
        self._map = self.create_publisher(OccupancyGrid, "slz/map", 1)
        self.create_subscription(DiagnosticArray, messages.STATUS, self._on_status, messages.LATEST)

    def work(self) -> None:
        for evidence in self.inbox.take():
            self._selector.add(evidence)
        if sites := self._selector.select(self.landing_context):
            self._sites.publish(messages.site_cloud(sites))
            if self._map.get_subscription_count():
                self._map.publish(self._grid(sites.stamp_s))

    def _on_status(self, message: DiagnosticArray) -> None:
        self.landing_context = Status.of(message).context

    def _grid(self, stamp_s: float) -> OccupancyGrid:
        ground = self._selector.ground
        cells = np.where(
            seen_cells(ground.layers), 100 * (self._selector.clearance_m <= 0), -1
        ).astype(np.int8)
        grid = OccupancyGrid(
            header=messages.header(stamp_s), data=array.array("b", cells.tobytes())
        )
        grid.info.resolution, (grid.info.height, grid.info.width) = CELL_M, cells.shape
        corner_m = (
            np.append(ground.corner * CELL_M, np.nan_to_num(ground.level_m)) + ground.shift_enu_m
        )
        origin = grid.info.origin.position
        origin.x, origin.y, origin.z = corner_m.tolist()
        return grid
