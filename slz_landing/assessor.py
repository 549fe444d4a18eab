"""The stages wired together for one photo."""

import math
import os

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.assessment import Assessment, PhotoSite
from slz_landing.core.camera import View
from slz_landing.core.config import Config, SegmentationConfig
from slz_landing.core.earth import stepped
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import DepthEvidence, Frame
from slz_landing.core.jit_start import numba_starting
from slz_landing.core.photo import Photo
from slz_landing.core.sites import Context, Site
from slz_landing.landing.layers import PERSON_THRESHOLD, Layer
from slz_landing.landing.scrolling_map import CELLS
from slz_landing.landing.selector import Selector
from slz_landing.perception.depth.stage import DepthAnalyser
from slz_landing.perception.depth.still import LIDAR
from slz_landing.perception.ingest import check_depth, check_exposure
from slz_landing.perception.segmentation.model import Model
from slz_landing.perception.segmentation.still import segment_photo

_THREADS = min(os.cpu_count() or 1, 4)
_SAME_SHAPE = 1.02
_PEOPLE_MISSED_M_PER_PX = 0.1


class Assessor:
    """Loads the model once, for any number of photos. Use one in each thread.

    Of `config`, it takes the sections `vehicle`, `site` and `segmentation`.
    """

    def __init__(self, config: Config | None = None) -> None:
        given = config or Config(segmentation=SegmentationConfig(threads=_THREADS))
        self._config = Config().model_copy(
            update={"vehicle": given.vehicle, "site": given.site, "depth": LIDAR}
        )
        with numba_starting():
            self._model = Model(given.segmentation)

    def assess(self, photo: Photo, depth_m: Array | None = None) -> Assessment:
        """`depth_m` is (h, w) float metres along the optical axis, of the same view at any size,
        with 0 or NaN for no return. Raises InputError if the two do not fit, or if a flight would
        refuse the photo's exposure.
        """
        check_exposure(photo.pixels[::8, ::8, :3])
        selector = Selector(self._config.without("depth" if depth_m is None else ""))
        if depth_m is not None:
            selector.add(self._measure(photo, depth_m))
            selector.ground.refuse_unmeasured()
        semantics = segment_photo(self._model, photo)
        selector.add(semantics)
        listed = selector.select(Context())
        sites = sorted(listed.sites if listed else (), key=lambda site: site.risk)
        cautions = []
        if depth_m is None:
            cautions.append("without depth, slope is unknown and a flat roof can pass for ground")
        if semantics.metres_per_pixel > _PEOPLE_MISSED_M_PER_PX:
            cautions.append("at over 10 cm a pixel, people and small obstacles can be missed")
        return Assessment(
            tuple(_in_photo(site, photo) for site in sites),
            _accepted(selector, semantics.view, depth_m),
            semantics.meanings[2] >= PERSON_THRESHOLD,
            tuple(cautions),
        )

    def _measure(self, photo: Photo, depth_m: Array) -> DepthEvidence:
        if depth_m.ndim != 2 or depth_m.dtype.kind != "f" or min(depth_m.shape) < 16:
            raise InputError("depth must be one picture of float metres, 16 pixels a side or more")
        aspects = [picture.shape[1] / picture.shape[0] for picture in (photo.pixels, depth_m)]
        if max(aspects) > _SAME_SHAPE * min(aspects):
            raise InputError("depth must show the same view as the photo, but differs in shape")
        check_depth(depth_m, photo.height_m, LIDAR)
        frame = Frame(photo.view(*depth_m.shape[::-1]), np.ascontiguousarray(depth_m, np.float32))
        return DepthAnalyser(LIDAR, self._config.vehicle)(frame)


def _in_photo(site: Site, photo: Photo) -> PhotoSite:
    view = photo.view(*photo.pixels.shape[1::-1])
    east_m, north_m, _ = site.position_enu_m.round(2).tolist()
    column, row, _ = view.project(site.position_enu_m).tolist()
    right_m, ahead_m, _ = (site.position_enu_m - view.position_enu_m).tolist()
    distance_m, lat_lon_deg = math.hypot(right_m, ahead_m), None
    if photo.lat_lon_deg and photo.heading_deg is not None:
        bearing_deg = photo.heading_deg + math.degrees(math.atan2(right_m, ahead_m))
        lat_lon_deg = stepped(photo.lat_lon_deg, bearing_deg, distance_m)
    return PhotoSite(
        east_m,
        north_m,
        (round(column), round(row)),
        round(site.clearance_m, 2),
        round(site.risk, 3),
        round(distance_m, 2),
        lat_lon_deg,
    )


def _accepted(selector: Selector, view: View, depth_m: Array | None) -> Array:
    """The map's verdict at each of the view's pixels."""
    size = (view.camera.width, view.camera.height)
    if depth_m is None:
        rays_m = view.points(np.ones(size[::-1])) - view.position_enu_m
        depth_m = view.height_m / np.maximum(-rays_m[..., 2], 1e-3)
    else:
        depth_m = cv2.resize(depth_m.astype(np.float32), size, interpolation=cv2.INTER_NEAREST)
        depth_m[~np.isfinite(depth_m)] = 0.0
    cells = selector.ground.cell(view.points(depth_m) - selector.ground.shift_enu_m)
    # The map's rim is never good ground, so it stands in for all that lies beyond.
    columns, rows = np.moveaxis(cells.clip(0, CELLS - 1), 2, 0)
    return (selector.ground.layers[Layer.GOOD, rows, columns] > 0) & (depth_m > 0)
