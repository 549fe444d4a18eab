"""The training mixture, drawn as seeded batches."""

from pathlib import Path

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.recordings.labelled import class_names
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.photo import scene_from_photo
from slz_landing.sim.scene import load_scene
from slz_landing.training import augment
from slz_landing.training.sources import Flights, Photos, Source

# Far from the seeds that people fly, so that no demo or test scene was trained on.
FIRST_SCENE_SEED = 1 << 40
_PHOTO_M_PER_PX = 0.03


class Mixture:
    """Draws from photo folders, scene folders and `generated` made-up scenes."""

    def __init__(self, folders: list[Path], generated: int) -> None:
        scenes = [load_scene(f) for f in folders if (f / "scene.json").exists()]
        if any(scene.ortho is None for scene in scenes):
            raise InputError("a training scene needs an ortho.jpg")
        fine, coarse = [], []
        for folder in (f for f in folders if not (f / "scene.json").exists()):
            if "ground" in class_names(folder).values():
                coarse.append(Photos(folder, zoom=(0.6, 3.5)))
            else:
                fine.append(Photos(folder, zoom=(0.3, 1.4)))
        pairs = [pair for photos in fine for pair in photos.pairs]
        made = [generate_scene(FIRST_SCENE_SEED + i) for i in range(generated)]
        raised = [scene_from_photo(*pair, _PHOTO_M_PER_PX) for pair in pairs[::2]]
        shares: list[tuple[Source, float]] = [(photos, 0.54 / len(fine)) for photos in fine]
        shares += [(photos, 0.12 / len(coarse)) for photos in coarse]
        flights = ((scenes, 0.17), (made, 0.09), (raised, 0.08))
        shares += [(Flights(places), share) for places, share in flights if places]
        if not shares:
            raise InputError("there is nothing to train on")
        self._sources = [source for source, _ in shares]
        self._odds = np.array([share for _, share in shares]) / sum(share for _, share in shares)
        self._people = augment.cut_out_people(pairs)

    def batch(self, seed: int, size: int) -> tuple[Array, Array, Array]:
        """RGB crops, and at half their size the label codes and the labels' Canny edges."""
        rng = np.random.default_rng(seed)
        images, labels, edges = [], [], []
        for index in rng.choice(len(self._sources), size, p=self._odds):
            source = self._sources[index]
            sample = source.sample(rng)
            if isinstance(source, Photos) and rng.random() < 0.15:
                sample = augment.coarsen(rng, sample)
            if self._people and rng.random() < 0.3:
                augment.paste_person(rng, sample, self._people[rng.integers(len(self._people))])
            rgb, codes = (np.fliplr(layer) for layer in sample) if rng.random() < 0.5 else sample
            images.append(augment.recolour(rng, np.ascontiguousarray(rgb)))
            labels.append(np.ascontiguousarray(codes[::2, ::2]))
            edges.append(cv2.dilate(cv2.Canny(labels[-1], 0, 0), np.ones((3, 3), np.uint8)) > 0)
        return np.stack(images), np.stack(labels), np.stack(edges)
