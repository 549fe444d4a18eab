"""Places in a scene, as they are typed."""

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError

_MAX_DISTANCE_M = 100_000.0


def parse_place(option: str, form: str, text: str) -> Array:
    """`form` is E,N or E,N,H, say."""
    try:
        place_m = np.array(
            [float(word) for word, _ in zip(text.split(","), form.split(","), strict=True)]
        )
    except ValueError:
        raise InputError(f"{option} takes the numbers {form}, not '{text}'") from None
    if not (np.abs(place_m[:2]) <= _MAX_DISTANCE_M).all():
        raise InputError(f"{option}: E and N must be within {_MAX_DISTANCE_M:.0f} m")
    return place_m
