"""The training mixture, drawn as seeded batches."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.errors import InputError
from slz_landing.core.label_sets import is_coarse
from slz_landing.recordings.labelled import LabelledPhotos
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.photo import scene_from_photo
from slz_landing.sim.scene import is_scene, load_scene
from slz_landing.training import augment
from slz_landing.training.sources import FINE_M_PER_PX, Crop, Flights, Photos, Source

# Far from the seeds that people fly, so that no demo or test scene was trained on.
FIRST_SCENE_SEED = 1 << 40
_PIXELS_A_PASTED_PERSON = 150_000


class Mixture:
    """Draws from photo folders, scene folders and `generated` made-up scenes."""

    def __init__(self, folders: list[Path], generated: int) -> None:
        scenes = [load_scene(folder) for folder in folders if is_scene(folder)]
        if any(scene.ortho is None for scene in scenes):
            raise InputError("a training scene needs an ortho.jpg")
        sets = [LabelledPhotos(folder) for folder in folders if not is_scene(folder)]
        fine = [Photos(photos) for photos in sets if not is_coarse(photos.class_names)]
        coarse = [Photos(photos) for photos in sets if is_coarse(photos.class_names)]
        pairs = [pair for photos in fine for pair in photos.pairs]
        made = [generate_scene(FIRST_SCENE_SEED + i) for i in range(generated)]
        raised = [scene_from_photo(*pair, FINE_M_PER_PX) for pair in pairs[::2]]
        shares: list[tuple[Source, float]] = [(photos, 0.54 / len(fine)) for photos in fine]
        shares += [(photos, 0.12 / len(coarse)) for photos in coarse]
        flights = ((scenes, 0.17), (made, 0.09), (raised, 0.08))
        shares += [(Flights(places), share) for places, share in flights if places]
        if not shares:
            raise InputError("there is nothing to train on")
        self._sources = [source for source, _ in shares]
        self._odds = np.array([share for _, share in shares]) / sum(share for _, share in shares)
        self._people = augment.cut_out_people(pairs)

    def crop(self, rng: np.random.Generator, side_px: int) -> Crop:
        source = self._sources[rng.choice(len(self._sources), p=self._odds)]
        crop = source.crop(rng, side_px)
        sample = crop.rgb, crop.codes
        if isinstance(source, Photos) and rng.random() < 0.15:
            sample = augment.coarsen(rng, sample)
        for _ in range(rng.poisson(side_px**2 / _PIXELS_A_PASTED_PERSON) if self._people else 0):
            augment.paste_person(rng, sample, self._people[rng.integers(len(self._people))])
        rgb, codes = (np.fliplr(layer) for layer in sample) if rng.random() < 0.5 else sample
        return Crop(augment.recolour(rng, np.ascontiguousarray(rgb)), codes, crop.metres_per_pixel)


@dataclass(frozen=True)
class Batches:
    """Each step's batch is a function of the series and the step, so a run resumes exactly."""

    mixture: Mixture
    crop_px: int
    size: int
    series: int

    def __getitem__(self, step: int) -> tuple[Array, Array, Array, Array]:
        """RGB crops; at half their size the label codes and their Canny edges; each one's scale."""
        rng = np.random.default_rng([step, self.series])
        crops = [self.mixture.crop(rng, self.crop_px) for _ in range(self.size)]
        labels = [np.ascontiguousarray(crop.codes[::2, ::2]) for crop in crops]
        edges = [cv2.dilate(cv2.Canny(x, 0, 0), np.ones((3, 3), np.uint8)) > 0 for x in labels]
        scales = np.array([crop.metres_per_pixel for crop in crops], np.float32)
        return np.stack([crop.rgb for crop in crops]), np.stack(labels), np.stack(edges), scales
