"""Ranked sites drawn on the photo in which they were found, over a legend."""

import math

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.assessment import Assessment, PhotoSite
from slz_landing.core.camera import View
from slz_landing.core.drawing import BLACK, WHITE, Rgb, ring, write, written_width_px
from slz_landing.core.photo import Photo

_MAX_WIDTH_PX = 1600
_BEST, _GROUND, _PERSON = (255, 230, 0), (0, 230, 255), (255, 40, 200)
_DIMMED = 0.55


def site_overlay(photo: Photo, assessment: Assessment) -> Array:
    """(h, w, 3) RGB, of the photo's own size unless that is over 1600 pixels wide."""
    rows, columns = photo.pixels.shape[:2]
    zoom = min(_MAX_WIDTH_PX / columns, 1.0)
    view = photo.view(round(columns * zoom), round(rows * zoom))
    size = (view.camera.width, view.camera.height)
    picture = np.ascontiguousarray(
        cv2.resize(photo.pixels, size, interpolation=cv2.INTER_AREA)[..., :3]
    )
    ground, people = (
        cv2.resize(mask.view(np.uint8), size) for mask in (assessment.ground, assessment.people)
    )
    picture = cv2.copyTo(
        picture, np.maximum(ground, people), cv2.convertScaleAbs(picture, alpha=_DIMMED)
    )
    for mask, colour, thickness in ((ground, _GROUND, 1), (people, _PERSON, 2)):
        outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(picture, outlines, -1, colour, thickness, cv2.LINE_AA)
    em = max(size[0] // 70, 10)
    _legend(picture, view, photo.heading_deg, bool(assessment.sites), em)
    ranked = [(n, site, WHITE if n > 1 else _BEST) for n, site in enumerate(assessment.sites, 1)]
    for _, site, colour in reversed(ranked):
        _clearance(picture, view, site, zoom, colour)
    for rank, site, colour in ranked:
        x, y = (round(at * zoom) for at in site.pixel)
        cv2.circle(picture, (x, y), round(0.7 * em), colour, -1, cv2.LINE_AA)
        _write(picture, str(rank), x - _width_px(str(rank), em) // 2, y, BLACK, em)
    return picture


def _clearance(picture: Array, view: View, site: PhotoSite, zoom: float, colour: Rgb) -> None:
    """A circle on the ground, which a tilted camera does not see as one."""
    centre_m, centre_px = np.array([site.east_m, site.north_m, 0.0]), np.multiply(site.pixel, zoom)
    rim_m = ring(centre_m, site.clearance_m, points=64)
    rim_px = centre_px + (view.project(rim_m) - view.project(centre_m))[:, :2]
    for ink, thickness in ((BLACK, 4), (colour, 2)):
        cv2.polylines(picture, [rim_px.round().astype(np.int32)], True, ink, thickness, cv2.LINE_AA)


def _legend(picture: Array, view: View, heading_deg: float | None, found: bool, em: int) -> None:
    """On a dark band along the bottom."""
    band = picture[-2 * em :]
    band //= 4
    bar_m = max(
        m for m in (0.01, 0.1, 0.5, 1, 2, 5, 10, 20, 50) if m / view.metres_per_pixel < 9 * em
    )
    x = em + round(bar_m / view.metres_per_pixel)
    cv2.rectangle(band, (em, em - 2), (x, em + 1), WHITE, -1)
    for words, colour in (
        (f"{bar_m:g} m", WHITE),
        ("best site" if found else "NO SAFE SITE", _BEST),
        ("accepted ground", _GROUND),
        ("maybe a person", _PERSON),
        ("heading unknown" if heading_deg is None else "N", WHITE),
    ):
        _write(band, words, x + em // 2, em, colour, em)
        x += _width_px(words, em) + 3 * em // 2
    if heading_deg is not None:
        turn = math.radians(heading_deg)
        dx, dy = (round(0.8 * em * part) for part in (math.sin(turn), math.cos(turn)))
        cv2.arrowedLine(band, (x + dx, em + dy), (x - dx, em - dy), WHITE, 2, cv2.LINE_AA, 0, 0.35)


def _type(em: int) -> tuple[float, int]:
    """The scale and thickness of letters that are `em` pixels high."""
    return em / 28, 1 + em // 20


def _width_px(words: str, em: int) -> int:
    return written_width_px(words, *_type(em))


def _write(picture: Array, words: str, left: int, middle: int, colour: Rgb, em: int) -> None:
    write(picture, words, (left, middle + round(0.36 * em)), colour, *_type(em))
