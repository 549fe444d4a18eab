"""slz segment"""

from argparse import Namespace
from collections import Counter

import numpy as np

from slz_landing.cli.output import emit, progress_bar
from slz_landing.core.config import SegmentationConfig
from slz_landing.core.errors import InputError
from slz_landing.landing.hazards import accepted_by_colour
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.recordings.files import read_rgb, write_picture


def run(arguments: Namespace) -> None:
    outputs = {
        image: [arguments.out / f"{image.stem}{end}" for end in (".png", ".safe.png")]
        for image in arguments.images
    }
    paths = Counter(path.resolve() for image, pair in outputs.items() for path in (image, *pair))
    for path in (path for path, count in paths.items() if count > 1):
        raise InputError(
            f"{path}: would overwrite a photo or another result; use another --out, or other names"
        )
    segmenter = Segmenter(SegmentationConfig(model=arguments.model, threads=2))
    with progress_bar(len(outputs), "photo") as bar:
        for image, (classes_path, safe_path) in outputs.items():
            classes, meanings = segmenter.photo(read_rgb(image), arguments.metres_per_pixel)
            safe = accepted_by_colour(meanings)
            write_picture(classes_path, classes)
            write_picture(safe_path, safe.astype(np.uint8) * 255)
            emit(
                arguments, None, f"{image}: {safe.mean():.0%} is ground that a flight would accept"
            )
            bar.update()
