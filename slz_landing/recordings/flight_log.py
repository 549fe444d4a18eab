"""A folder of frames with a `flight.csv` of their times, heights and attitudes."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from slz_landing.core.camera import Pinhole, View
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.core.frames import body_from_camera, rotation
from slz_landing.recordings.files import read_rgb
from slz_landing.recordings.tables import read_table


class Row(BaseModel):
    """Attitude is PX4's: yaw clockwise from north, roll right side down, pitch nose up."""

    model_config = ConfigDict(allow_inf_nan=False)

    file: str
    time_s: float
    height_m: float = Field(ge=0, le=2000)
    roll_deg: float = Field(ge=-60, le=60)
    pitch_deg: float = Field(ge=-60, le=60)
    yaw_deg: float


class FlightLog:
    def __init__(self, folder: Path) -> None:
        self._folder, path = folder, folder / "flight.csv"
        self.rows = read_table(path, Row)
        for earlier, row in zip(self.rows, self.rows[1:], strict=False):
            if row.time_s <= earlier.time_s:
                raise InputError(f"{path}: time_s does not increase at {row.file}")
        for row in (row for row in self.rows if not (folder / row.file).is_file()):
            raise InputError(f"{folder / row.file}: named in {path.name}, but missing")

    def frames(self, hfov_deg: float) -> Iterator[Frame]:
        """Each stands over the origin, since the log does not say where it was."""
        for row in self.rows:
            rgb = read_rgb(self._folder / row.file)
            angles = map(math.radians, (row.roll_deg, -row.pitch_deg, 90 - row.yaw_deg))
            view = View(
                row.time_s,
                Pinhole.from_hfov(rgb.shape[1], rgb.shape[0], hfov_deg),
                np.array([0.0, 0.0, row.height_m]),
                rotation(*angles) @ body_from_camera((0.0, 0.0, 0.0)),
                row.height_m,
            )
            yield Frame(view, rgb)
