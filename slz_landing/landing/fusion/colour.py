"""Semantic evidence into the map. Bad news counts for more than good."""

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.jit import kernel
from slz_landing.landing.fusion.weights import AGEING, sharpness_gain
from slz_landing.landing.layers import CELL_M, SURE_PERSON, Layer

_PERSON_RISE, _PERSON_FADE_PER_S, _SOMEONE = 0.5, 0.7, 0.1
_PERSON_VISIBLE_M_PER_PX = 0.065
_ALARM, _ALARM_GAIN = 0.1, 0.1
_HIDDEN_AFTER_S = 0.5


@kernel
def paint_semantics(
    layers: Array,
    box: Array,
    meanings: Array,
    pixel_from_ray: Array,
    camera_m: Array,
    level_m: float,
    pixel_rad: float,
    trust: float,
    depth_range_m: float,
    time_s: float,
) -> None:
    """Look each cell up in the picture, at its measured level or else at `level_m`.

    `box` holds the first column and row that it might show, and those after the last.
    `trust`, from 0 to 1, scales the picture's say, except on a sure person or a sure hazard.
    """
    elevation_m, ceiling_m = layers[Layer.ELEVATION.value], layers[Layer.CEILING.value]
    ground, unpaved = layers[Layer.GROUND.value], layers[Layer.UNPAVED.value]
    person, pixel_m = layers[Layer.PERSON.value], layers[Layer.PIXEL.value]
    _, height, width = meanings.shape
    m = pixel_from_ray
    for row in range(box[0, 1], box[1, 1]):
        north_m = (row + 0.5) * CELL_M - camera_m[1]
        for column in range(box[0, 0], box[1, 0]):
            east_m, surface_m = (column + 0.5) * CELL_M - camera_m[0], elevation_m[row, column]
            guess_m = min(level_m, ceiling_m[row, column])
            up_m = (guess_m if np.isnan(surface_m) else surface_m) - camera_m[2]
            depth_m = m[2, 0] * east_m + m[2, 1] * north_m + m[2, 2] * up_m
            u = m[0, 0] * east_m + m[0, 1] * north_m + m[0, 2] * up_m + 0.5 * depth_m
            v = m[1, 0] * east_m + m[1, 1] * north_m + m[1, 2] * up_m + 0.5 * depth_m
            if not (depth_m > 0.5 and 0.0 <= u < width * depth_m and 0.0 <= v < height * depth_m):
                continue
            x, y, blur_m = (
                min(int(u / depth_m), width - 1),
                min(int(v / depth_m), height - 1),
                depth_m * pixel_rad,
            )
            someone = meanings[2, y, x] * (1.0 if meanings[2, y, x] > SURE_PERSON else trust)
            gain, news = sharpness_gain(pixel_m[row, column], blur_m), someone - person[row, column]
            person[row, column] += max(gain, _PERSON_RISE) * max(news, 0.0)
            # What the depth camera once saw, and should see now but does not, is behind something.
            unseen_s = time_s - layers[Layer.DEPTH_TIME.value, row, column]
            if not np.isnan(surface_m) and depth_m < depth_range_m and unseen_s > _HIDDEN_AFTER_S:
                continue
            if blur_m < max(_PERSON_VISIBLE_M_PER_PX, 1.5 * pixel_m[row, column]):
                watched_s = min(
                    max(time_s - layers[Layer.COLOUR_TIME.value, row, column], 0.0), 0.2
                )
                person[row, column] += _PERSON_FADE_PER_S * watched_s * trust * min(news, 0.0)
            if gain < 1.0:
                gain = max(gain * trust, min(gain, _ALARM_GAIN) * (meanings[0, y, x] < _ALARM))
            ground[row, column] += gain * (meanings[0, y, x] - ground[row, column])
            unpaved[row, column] += gain * (meanings[1, y, x] - unpaved[row, column])
            # Where someone was seen, only a view about as sharp may ever say that they have gone.
            ageing = 1.0 if person[row, column] > _SOMEONE else AGEING
            pixel_m[row, column] = min(pixel_m[row, column] * ageing, blur_m)
            layers[Layer.COLOUR_TIME.value, row, column] = time_s
