"""slz assess"""

from argparse import Namespace
from typing import Any

from slz_landing.cli.output import emit, output_paths
from slz_landing.core.camera import Pinhole, View
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.core.sites import Context, Site
from slz_landing.landing.selector import Selector
from slz_landing.perception.depth.stage import DepthAnalyser
from slz_landing.perception.depth.still import LIDAR
from slz_landing.perception.ingest import check_depth
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.recordings.files import read_depth, read_rgb, write_picture
from slz_landing.report.overlay import site_overlay


def run(arguments: Namespace) -> None:
    pictures = {"colour": read_rgb(arguments.image)}
    if arguments.depth:
        pictures["depth"] = read_depth(arguments.depth)
    cameras = {
        name: Pinhole.from_hfov(p.shape[1], p.shape[0], arguments.hfov)
        for name, p in pictures.items()
    }
    aspects = [camera.width / camera.height for camera in cameras.values()]
    if max(aspects) > 1.02 * min(aspects):
        raise InputError(
            f"{arguments.depth}: must show the same view as the photo, but differs in shape"
        )
    config = Config().model_copy(
        update={"depth": LIDAR.model_copy(update={"enabled": "depth" in pictures})}
    )
    views = {name: View.level(camera, arguments.height) for name, camera in cameras.items()}
    if "depth" in pictures:
        check_depth(pictures["depth"], arguments.height, config.depth)
    selector = Selector(config)
    if "depth" in pictures:
        selector.add(
            DepthAnalyser(config.depth, config.vehicle)(Frame(views["depth"], pictures["depth"]))
        )
        selector.ground.refuse_unmeasured()
    selector.add(Segmenter(config.segmentation)(Frame(views["colour"], pictures["colour"])))
    listed = selector.select(Context())
    sites = sorted(listed.sites if listed else (), key=lambda site: site.risk)
    records = [_record(site, views["colour"]) for site in sites]
    emit(
        arguments,
        {"sites": records},
        "\n".join(map(_in_words, records)) or "no safe site in this photo",
    )
    ((path,),) = output_paths([arguments.image], arguments.out, (".sites.png",)).values()
    write_picture(path, site_overlay(pictures["colour"], views["colour"], sites))
    emit(arguments, None, f"picture: {path}")


def _record(site: Site, view: View) -> dict[str, Any]:
    east_m, north_m, _ = site.position_enu_m.round(2).tolist()
    return {
        "east_m": east_m,
        "north_m": north_m,
        "pixel": [round(at) for at in view.project(site.position_enu_m)[:2]],
        "clearance_m": round(site.clearance_m, 2),
        "risk": round(site.risk, 3),
    }


def _in_words(record: dict[str, Any]) -> str:
    return (
        "E {east_m:+.1f} m, N {north_m:+.1f} m: {clearance_m:.1f} m clear, risk {risk:.2f}".format(
            **record
        )
    )
