"""One picture of a simulated flight: the path over the scene, the height, and each decision."""

from dataclasses import replace

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Pinhole, View
from slz_landing.core.drawing import write
from slz_landing.sim.flight import Flight
from slz_landing.sim.render import Renderer

_SIDE_PX, _PANEL_PX, _LINE_PX = 720, 600, 22
_PLOT = (60, 70, 510, 170)
_MIN_SPAN_M, _FAR_ABOVE_M = 40.0, 600.0
_INK, _PAPER, _PATH, _PERSON = (30, 34, 40), (250, 250, 247), (255, 170, 0), (255, 40, 110)


def flight_picture(flight: Flight, headline: str) -> Array:
    path = np.array(flight.path)
    panel = np.full((_SIDE_PX, _PANEL_PX, 3), _PAPER, np.uint8)
    _plot_height(panel, path)
    top = _PLOT[1] + _PLOT[3] + 60
    room = (_SIDE_PX - top) // _LINE_PX
    for row, decision in enumerate(flight.decisions[-room:]):
        columns = (
            (20, f"{decision.seconds:.1f} s"),
            (80, decision.phase.name.lower()),
            (185, decision.reason),
        )
        for left, text in columns:
            write(panel, text, (left, top + row * _LINE_PX), _INK)
    banner = np.full((44, _SIDE_PX + _PANEL_PX, 3), _INK, np.uint8)
    write(banner, headline, (14, 28), _PAPER, 0.6)
    return np.vstack([banner, np.hstack([plan_picture(flight), panel])])


def plan_picture(flight: Flight) -> Array:
    """The scene from far above, north up, with the track and the people."""
    scene, crowd = flight.world.trial.scene, flight.world.crowd()
    track_m = np.array(flight.path)[:, 1:3]
    centre_m = (track_m.min(axis=0) + track_m.max(axis=0)) / 2
    pixels_per_m = _SIDE_PX / max(1.4 * float(np.ptp(track_m, axis=0).max()), _MIN_SPAN_M)
    focal, middle = pixels_per_m * _FAR_ABOVE_M, (_SIDE_PX - 1) / 2
    level = View.level(Pinhole(_SIDE_PX, _SIDE_PX, focal, focal, middle, middle), _FAR_ABOVE_M)
    above_m = np.append(centre_m, scene.surface_m(centre_m[None])[0] + _FAR_ABOVE_M)
    picture = Renderer(scene).render(replace(level, position_enu_m=above_m), crowd)
    plan = picture.rgb
    if scene.ortho is None:
        up_m = -picture.depth_m
        plan[:] = np.interp(up_m, np.percentile(up_m, (1, 99)), (50, 250))[..., None]

    def pixel(points_m: Array) -> Array:
        offsets_px = (points_m - centre_m) * (pixels_per_m, -pixels_per_m)
        return np.rint(offsets_px + middle).astype(np.int32)

    for person in crowd:
        place = pixel(np.array([person.east_m, person.north_m])).tolist()
        cv2.circle(plan, place, round(2 * pixels_per_m), _PERSON, 2, cv2.LINE_AA)
    cv2.polylines(plan, [pixel(track_m)], False, _PATH, 3, cv2.LINE_AA)
    for name, (x, y) in (
        ("start", pixel(track_m[0]).tolist()),
        ("end", pixel(track_m[-1]).tolist()),
    ):
        cv2.circle(plan, (x, y), max(round(0.5 * pixels_per_m), 4), _PAPER, 2, cv2.LINE_AA)
        write(plan, name, (x + 14, y + (-8 if name == "start" else 18)), _PAPER, 0.6)
    cv2.rectangle(plan, (0, _SIDE_PX - 30), (_SIDE_PX, _SIDE_PX), _INK, -1)
    legend = f"{_SIDE_PX / pixels_per_m:.0f} m across, north up. Pink: 2 m around a person."
    write(plan, legend, (12, _SIDE_PX - 10), _PAPER)
    return plan


def _plot_height(panel: Array, path: Array) -> None:
    left, top, width, height = _PLOT
    seconds, highest_m = max(path[-1, 0], 1.0), max(path[:, 3].max(), 1.0)
    points = np.column_stack(
        [left + width * path[:, 0] / seconds, top + height * (1 - path[:, 3] / highest_m)]
    )
    cv2.rectangle(panel, (left, top), (left + width, top + height), (190, 190, 190))
    cv2.polylines(panel, [points.astype(np.int32)], False, _PATH, 2, cv2.LINE_AA)
    write(panel, "Height above the surface below", (left, top - 18), _INK, 0.6)
    write(panel, f"{highest_m:.0f} m", (12, top + 8), _INK)
    write(panel, "0", (left - 18, top + height + 4), _INK)
    write(panel, f"{seconds:.0f} s", (left + width - 30, top + height + 20), _INK)
