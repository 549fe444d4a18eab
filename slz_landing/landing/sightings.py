"""Where each cue shows something that may be moving: (N, 2) points in the map's steady frame."""

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import SemanticEvidence
from slz_landing.landing.ground_map import GroundMap
from slz_landing.landing.layers import Layer, appeared_cells
from slz_landing.landing.scrolling_map import CELLS

_PERSON, _NOT_GROUND = 0.3, 0.3
_WAIST_M = 0.8
_LARGEST_M2 = 40.0
_DEPTH_REACH_M = 25.0
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def named(ground: GroundMap, evidence: SemanticEvidence) -> Array:
    """People and dogs, by the network's word."""
    return on_open_ground(ground, _blobs_m(ground, evidence, evidence.meanings[2] > _PERSON))


def unmasked(ground: GroundMap, evidence: SemanticEvidence) -> Array:
    """Holes in this frame's mask of the ground, where earlier masks were whole."""
    return on_open_ground(ground, _blobs_m(ground, evidence, evidence.meanings[0] < _NOT_GROUND))


def risen(ground: GroundMap, stamp_s: float) -> Array:
    """What the latest depth frame shows standing where there was nothing."""
    rows, columns = ground.window(ground.vehicle_m, _DEPTH_REACH_M)
    layers = ground.layers[:, rows, columns]
    just_seen = layers[Layer.DEPTH_TIME] >= np.float32(stamp_s - ground.epoch_s)
    standing = appeared_cells(layers) & just_seen
    if not standing.any():
        return np.empty((0, 2))
    cells = cv2.connectedComponentsWithStats(cv2.dilate(standing.view(np.uint8), _NEIGHBOURS))[3]
    return ground.centre_m(cells[1:] + (columns.start, rows.start))


def on_open_ground(ground: GroundMap, points_m: Array) -> Array:
    columns, rows = np.clip(ground.cell(points_m), 0, CELLS - 1).T
    return np.asarray(points_m[ground.layers[Layer.OPEN, rows, columns] > 0, :2])


def _blobs_m(ground: GroundMap, evidence: SemanticEvidence, mask: Array) -> Array:
    """The centres of those that the picture shows whole."""
    view, drop_m = evidence.view, ground.vehicle_m[2] - ground.level_m - _WAIST_M
    _, _, boxes, centres_px = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    whole = (boxes[:, :2] > 0).all(1) & (boxes[:, :2] + boxes[:, 2:4] < mask.shape[::-1]).all(1)
    whole &= boxes[:, cv2.CC_STAT_AREA] * (drop_m / view.camera.fx) ** 2 < _LARGEST_M2
    whole[0] = False
    rays = np.pad(centres_px[whole], ((0, 0), (0, 1)), constant_values=1) @ view.ray_from_pixel.T
    rays = rays[rays[:, 2] < -0.1]
    return np.asarray(ground.vehicle_m[:2] - drop_m * rays[:, :2] / rays[:, 2:])
