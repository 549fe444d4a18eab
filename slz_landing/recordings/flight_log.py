"""A folder of frames, or of one video, with a `flight.csv` of times, heights and attitudes."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Pinhole, View
from slz_landing.core.errors import InputError
from slz_landing.core.evidence import Frame
from slz_landing.core.frames import body_from_camera, rotation
from slz_landing.recordings.bags import ROS1_ENDINGS, ROS2_ENDINGS
from slz_landing.recordings.files import PICTURE_ENDINGS, read_rgb
from slz_landing.recordings.tables import read_table

_TABLE = "flight.csv"
_VIDEO_ENDINGS = {".mp4", ".mov", ".avi", ".mkv"}


class Row(BaseModel):
    """Attitude is PX4's: yaw clockwise from north, roll right side down, pitch nose up."""

    model_config = ConfigDict(allow_inf_nan=False)

    file: str = ""
    time_s: float
    height_m: float = Field(ge=0, le=2000)
    roll_deg: float = Field(default=0.0, ge=-60, le=60)
    pitch_deg: float = Field(default=0.0, ge=-60, le=60)
    yaw_deg: float = 0.0


def is_footage(path: Path) -> bool:
    """Whether it is a video, or a folder of pictures, and so no bag."""
    endings = {file.suffix.lower() for file in (path.glob("*") if path.is_dir() else [path])}
    is_bag = endings & {*ROS1_ENDINGS, *ROS2_ENDINGS} and not (path / _TABLE).exists()
    return not is_bag and bool(endings & (_VIDEO_ENDINGS | PICTURE_ENDINGS))


class FlightLog:
    """Without a `file` column, `time_s` counts from the start of the video beside the table."""

    def __init__(self, source: Path, needs_attitude: bool = True) -> None:
        self._folder = source.parent if source.is_file() else source
        path = self._folder / _TABLE
        self.rows = read_table(path, Row, set(Row.model_fields) if needs_attitude else None)
        for earlier, row in zip(self.rows, self.rows[1:], strict=False):
            if row.time_s <= earlier.time_s:
                raise InputError(f"{path}: time_s does not increase at {row.file or row.time_s}")
        files = [source] if source.is_file() else sorted(source.glob("[!.]*"))
        self._videos = [file for file in files if file.suffix.lower() in _VIDEO_ENDINGS]
        if any(row.file for row in self.rows):
            for row in (row for row in self.rows if not (self._folder / row.file).is_file()):
                raise InputError(f"{self._folder / row.file}: named in {path.name}, but missing")
        elif len(self._videos) != 1:
            raise InputError(f"{path}: needs a file column, or one video beside it")

    def frames(self, hfov_deg: float) -> Iterator[Frame]:
        """Each stands over the origin, since the log does not say where it was."""
        photos = ((row, read_rgb(self._folder / row.file)) for row in self.rows)
        for row, rgb in photos if self.rows[0].file else self._stills():
            angles = map(math.radians, (row.roll_deg, -row.pitch_deg, 90 - row.yaw_deg))
            view = View(
                row.time_s,
                Pinhole.from_hfov(rgb.shape[1], rgb.shape[0], hfov_deg),
                np.array([0.0, 0.0, row.height_m]),
                rotation(*angles) @ body_from_camera((0.0, 0.0, 0.0)),
                row.height_m,
            )
            yield Frame(view, rgb)

    def _stills(self) -> Iterator[tuple[Row, Array]]:
        """The video's first frame at or after each row's time. No frame is given twice."""
        video, shown_s = cv2.VideoCapture(str(self._videos[0])), -math.inf
        for row in self.rows:
            if shown_s >= row.time_s - 1e-3:
                continue
            while shown_s < row.time_s - 1e-3:
                if not video.grab():
                    if row is self.rows[0]:
                        raise InputError(f"{self._videos[0]}: has no frame at {row.time_s:g} s")
                    return
                shown_s = video.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield row, cv2.cvtColor(video.retrieve()[1], cv2.COLOR_BGR2RGB)
