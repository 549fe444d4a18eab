"""What the pictures and markers for people share."""

import math

import cv2
import numpy as np

from slz_landing.core.arrays import Array

Rgb = tuple[int, int, int]
WHITE: Rgb = (255, 255, 255)
BLACK: Rgb = (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def write(
    picture: Array,
    text: str,
    at_px: tuple[int, int],
    colour: Rgb,
    scale: float = 0.48,
    thickness_px: int = 1,
) -> None:
    """`at_px` is the left end of the baseline."""
    cv2.putText(picture, text, at_px, _FONT, scale, colour, thickness_px, cv2.LINE_AA)


def written_width_px(text: str, scale: float, thickness_px: int) -> int:
    return cv2.getTextSize(text, _FONT, scale, thickness_px)[0][0]


def ring(centre_enu_m: Array, radius_m: float, points: int = 49) -> Array:
    """(points, 3) on a closed, level circle."""
    turns_rad = np.linspace(0, math.tau, points)
    circle = np.column_stack([np.cos(turns_rad), np.sin(turns_rad), np.zeros(points)])
    return centre_enu_m + radius_m * circle
