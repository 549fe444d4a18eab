"""slz depth"""

import json
import math
from argparse import Namespace

import numpy as np

from slz_landing.cli.output import emit, output_paths, progress_bar
from slz_landing.core.arrays import Array
from slz_landing.core.camera import Pinhole, View
from slz_landing.core.evidence import Frame
from slz_landing.perception.depth.stage import DepthAnalyser, Zones
from slz_landing.perception.depth.still import ACCEPTED, LIDAR, SAFE_LIMITS, Still
from slz_landing.recordings.files import read_depth, write_picture


def run(arguments: Namespace) -> None:
    outputs = output_paths(arguments.files, arguments.out, (".png", ".zones.json"))
    analyser = DepthAnalyser(LIDAR.model_copy(update={"model": arguments.model}), SAFE_LIMITS)
    with progress_bar(len(outputs), "picture") as bar:
        for path, (mask_path, zones_path) in outputs.items():
            depth_m = read_depth(path)
            camera = Pinhole.from_hfov(depth_m.shape[1], depth_m.shape[0], arguments.hfov)
            still = Still.of(Frame(View.level(camera, math.nan), depth_m), analyser)
            landable = still.per_pixel(still.score, depth_m) > ACCEPTED
            write_picture(mask_path, landable.view(np.uint8) * np.uint8(255))
            centroids_m = _centroids_m(still.zones, still.score > ACCEPTED).round(2)
            zones = {"format_version": 1, "centroids_enu_m": centroids_m.tolist()}
            zones_path.write_text(json.dumps(zones) + "\n")
            emit(arguments, None, f"{path}: {landable.mean():.0%} is landable")
            bar.update()


def _centroids_m(zones: Zones, landable: Array) -> Array:
    """Of each zone that is mostly landable, from the camera."""
    counts = np.bincount(zones.superpixels[landable], minlength=len(zones.planes.count))
    return zones.planes.centroid_m[2 * counts > zones.planes.count]
