"""Words on pictures."""

import cv2

from slz_landing.core.arrays import Array


def write(
    picture: Array, text: str, at: tuple[int, int], colour: tuple[int, ...], scale: float = 0.48
) -> None:
    """`at` is the left end of the baseline."""
    cv2.putText(picture, text, at, cv2.FONT_HERSHEY_SIMPLEX, scale, colour, 1, cv2.LINE_AA)
