"""The ground that a campaign flies over: one scene, or a set of labelled photos."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from slz_landing.core.errors import InputError
from slz_landing.core.surfaces import Surface
from slz_landing.recordings.labelled import LabelledPhotos
from slz_landing.sim.photo import scene_from_photo
from slz_landing.sim.rivals import Rivals
from slz_landing.sim.scene import is_scene, load_scene
from slz_landing.sim.scoring import Referee

_PHOTO_M_PER_PX = 0.03


class Ground:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_measured = is_scene(folder)
        """Heights made up from a photo's labels would flatter a flight by depth alone."""
        self.has_colour = not self.is_measured or (folder / "ortho.jpg").exists()
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder")
        self.draw(np.random.default_rng(0))

    def draw(self, rng: np.random.Generator) -> tuple[str, Referee, Rivals]:
        """A random one of its scenes that offer a safe site, with its name."""
        photos = [None] if self.is_measured else _photo_set(self.folder).photos
        for index in rng.permutation(len(photos)):
            referee, rivals = _place(self.folder, photo := photos[index])
            if referee.offers_a_site():
                return str(photo or self.folder), referee, rivals
        raise InputError(f"{self.folder}: offers no safe disc of 1.5 m radius")


def _photo_set(folder: Path) -> LabelledPhotos:
    photos = LabelledPhotos(folder)
    if any(photos.class_names.get(s) != s.label for s in (Surface.GRASS, Surface.PERSON)):
        raise InputError(f"{folder}: its labels are not the Semantic Drone Dataset's")
    return photos


@lru_cache(maxsize=16)
def _place(folder: Path, photo: Path | None) -> tuple[Referee, Rivals]:
    if photo:
        referee = Referee(scene_from_photo(*_photo_set(folder).read(photo), _PHOTO_M_PER_PX))
    else:
        referee = Referee(load_scene(folder))
    return referee, Rivals(referee)
