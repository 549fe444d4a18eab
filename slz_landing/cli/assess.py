"""slz assess"""

from argparse import Namespace
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import slz_landing
from slz_landing import Assessment, InputError, Photo, PhotoSite, read_photo
from slz_landing.cli.output import emit, progress_bar, remark
from slz_landing.core.saving import check_writable
from slz_landing.recordings.config_file import read_config
from slz_landing.recordings.files import PICTURE_ENDINGS, read_depth, write_picture
from slz_landing.report.geojson import Feature, site_features, write_geojson
from slz_landing.report.overlay import site_overlay

_OVERLAY, _GEOJSON = ".sites.png", ".sites.geojson"


def run(arguments: Namespace) -> int:
    """One bad photo does not cost a folder the rest, but the exit status tells of it."""
    in_folder = arguments.image.is_dir()
    if in_folder and arguments.depth:
        raise InputError("--depth goes with one photo, not with a folder")
    names = _names_in(arguments.image) if in_folder else {arguments.image: arguments.image.stem}
    check_writable(arguments.out / "sites.geojson")
    depth_m = read_depth(arguments.depth) if arguments.depth else None
    config = read_config(arguments.config) if arguments.config else None
    # Loading takes a second, which a photo that cannot be read need not wait for.
    load_assessor = cache(lambda: slz_landing.Assessor(config))
    located: list[list[Feature]] = []
    refused: dict[str, list[Path]] = defaultdict(list)
    cautions: dict[str, list[Path]] = defaultdict(list)
    with progress_bar(len(names), "photo") as bar:
        for path, name in names.items():
            bar.update()
            try:
                photo = _read(arguments, path)
            except InputError as error:
                refused[str(error).removeprefix(f"{path}: ")].append(path)
                continue
            assessor = load_assessor()  # A bad model is not this photo's fault.
            try:
                assessment = assessor.assess(photo, depth_m)
            except InputError as error:
                refused[str(error)].append(path)
                continue
            written = [arguments.out / f"{name}{_OVERLAY}"]
            write_picture(written[0], site_overlay(photo, assessment))
            if photo.lat_lon_deg:
                located.append(site_features(path.name, photo.lat_lon_deg, assessment))
                written.append(arguments.out / f"{name}{_GEOJSON}")
                write_geojson(written[1], located[-1])
            record = {"file": path.name} if in_folder else {}
            record |= _record(arguments, photo, assessment)
            emit(arguments, record, _in_words(path, photo, assessment, written))
            for caution in _cautions(arguments, photo, assessment):
                cautions[f"note: {caution}"].append(path)
    if in_folder and located:
        write_geojson(arguments.out / "sites.geojson", [one for own in located for one in own])
        emit(arguments, None, f"all sites: {arguments.out / 'sites.geojson'}")
    for words, (first, *others) in (cautions | refused).items():
        more = f" and {len(others)} more" if others else ""
        remark(f"{first}{more}: {words}")
    return 2 if refused else 0


def _names_in(folder: Path) -> dict[Path, str]:
    """Each photo, and what its results are called. An earlier run's overlays are no photos."""
    paths = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in PICTURE_ENDINGS
        and not (path.name.startswith(".") or path.name.endswith(_OVERLAY))
    ]
    if not paths:
        raise InputError(f"{folder}: holds no JPEG, PNG or TIFF photo")
    uses = Counter(name.casefold() for path in paths for name in (path.stem, path.name))
    return {path: path.stem if uses[path.stem.casefold()] == 1 else path.name for path in paths}


def _read(arguments: Namespace, path: Path) -> Photo:
    return read_photo(
        path,
        height_m=arguments.height,
        hfov_deg=arguments.hfov,
        heading_deg=arguments.heading,
        nadir=arguments.nadir,
    )


def _record(arguments: Namespace, photo: Photo, assessment: Assessment) -> dict[str, Any]:
    from_tags = {
        name: round(value, 2)
        for name, value, given in (
            ("height_m", photo.height_m, arguments.height),
            ("hfov_deg", photo.hfov_deg, arguments.hfov),
            ("heading_deg", photo.heading_deg, arguments.heading),
        )
        if given is None and value is not None
    }
    sites = [
        {name: value for name, value in vars(site).items() if value is not None}
        for site in assessment.sites
    ]
    return {"sites": sites} | ({"from_tags": from_tags} if from_tags else {})


def _in_words(path: Path, photo: Photo, assessment: Assessment, written: list[Path]) -> str:
    heading = "unknown" if photo.heading_deg is None else f"{photo.heading_deg:.0f} degrees"
    sites = [f"{rank}. {_site_in_words(site)}" for rank, site in enumerate(assessment.sites, 1)]
    return "\n  ".join(
        [
            f"{path}: {photo.height_m:g} m up, {photo.hfov_deg:.0f} degrees across, "
            f"heading {heading}",
            *(sites or ["no safe site in this photo"]),
            f"wrote {' and '.join(map(str, written))}",
        ]
    )


def _site_in_words(site: PhotoSite) -> str:
    place = ", at {:.6f}, {:.6f}".format(*site.lat_lon_deg) if site.lat_lon_deg else ""
    return (
        f"risk {site.risk:.2f}, {site.clearance_m:.1f} m clear: "
        f"{abs(site.east_m):.1f} m {'left' if site.east_m < 0 else 'right'} of the centre "
        f"and {abs(site.north_m):.1f} m {'below' if site.north_m < 0 else 'above'} it{place}"
    )


def _cautions(arguments: Namespace, photo: Photo, assessment: Assessment) -> list[str]:
    cautions = list(assessment.cautions)
    if arguments.height is None:
        cautions.append(
            "the height is above take-off: pass --height if this ground is not level with that"
        )
    if arguments.hfov is None:
        cautions.append("the field of view is the camera's: pass --hfov if the photo was cropped")
    if photo.lat_lon_deg and photo.heading_deg is None:
        cautions.append(
            "the heading is unknown, so the GeoJSON shows each site as a circle that it lies on: "
            "pass --heading"
        )
    return cautions
