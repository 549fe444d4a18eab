"""The selector's verdict as an OccupancyGrid, which must never show a hazard as free."""

import array

import numpy as np
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import Header

from slz_landing.core.sites import Context
from slz_landing.landing.ground_map import CELLS
from slz_landing.landing.hazards import PERSON_THRESHOLD
from slz_landing.landing.layers import CELL_M, Layer, appeared_cells, seen_cells
from slz_landing.landing.selector import Selector

_UNSEEN, _GOOD, _LAST_RESORT, _HAZARD = -1, 0, 50, 100


def occupancy_grid(selector: Selector, header: Header, context: Context) -> OccupancyGrid:
    ground = selector.ground
    layers = ground.layers
    cells = np.full((CELLS, CELLS), _HAZARD, np.int8)
    cells[selector.clearance_m > 0] = _LAST_RESORT if context.is_forced_landing else _GOOD
    # Clearance leaves out people, who are kept away from by a distance of their own.
    someone = (layers[Layer.PERSON] >= PERSON_THRESHOLD) | (layers[Layer.EXPECTED] > 0)
    cells[someone | appeared_cells(layers)] = _HAZARD
    cells[~seen_cells(layers)] = _UNSEEN
    grid = OccupancyGrid(header=header, data=array.array("b", cells.tobytes()))
    grid.info.resolution, (grid.info.height, grid.info.width) = CELL_M, (CELLS, CELLS)
    corner_m = np.append(ground.corner * CELL_M, np.nan_to_num(ground.level_m))
    origin = grid.info.origin.position
    origin.x, origin.y, origin.z = (corner_m + ground.shift_enu_m).tolist()
    return grid
