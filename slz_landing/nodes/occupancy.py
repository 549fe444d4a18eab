"""The selector's verdict as an OccupancyGrid, which must never show a hazard as free."""

import array

import numpy as np
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import Header

from slz_landing.landing.kinds import Kind, cell_kinds
from slz_landing.landing.layers import CELL_M
from slz_landing.landing.scrolling_map import CELLS
from slz_landing.landing.selector import Selector

_OCCUPANCY = {Kind.UNSEEN: -1, Kind.GOOD: 0, Kind.LAST_RESORT: 50}
_BY_KIND = np.array([_OCCUPANCY.get(kind, 100) for kind in Kind], np.int8)


def occupancy_grid(selector: Selector, header: Header) -> OccupancyGrid:
    ground = selector.ground
    cells = _BY_KIND.take(cell_kinds(ground.layers))
    grid = OccupancyGrid(header=header, data=array.array("b", cells.tobytes()))
    grid.info.resolution, (grid.info.height, grid.info.width) = CELL_M, (CELLS, CELLS)
    corner_m = np.append(ground.corner * CELL_M, np.nan_to_num(ground.level_m))
    origin = grid.info.origin.position
    origin.x, origin.y, origin.z = (corner_m + ground.shift_enu_m).tolist()
    return grid
