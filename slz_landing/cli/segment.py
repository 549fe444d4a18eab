"""slz segment"""

from argparse import Namespace

import numpy as np

from slz_landing.cli.output import emit, output_paths, progress_bar
from slz_landing.core.config import SegmentationConfig
from slz_landing.landing.masks import accepted_by_colour, with_people_marked
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.recordings.files import read_rgb, stored_size, write_picture


def run(arguments: Namespace) -> None:
    outputs = output_paths(arguments.images, arguments.out, (".png", ".safe.png"))
    stored_size(arguments.images[0])  # If that is no picture, say so before the model loads.
    segmenter = Segmenter(SegmentationConfig(model=arguments.model, threads=2))
    with progress_bar(len(outputs), "photo") as bar:
        for image, (classes_path, safe_path) in outputs.items():
            classes, meanings = segmenter.photo(read_rgb(image), arguments.metres_per_pixel)
            safe = accepted_by_colour(meanings)
            write_picture(classes_path, with_people_marked(classes, meanings))
            write_picture(safe_path, safe.astype(np.uint8) * 255)
            emit(
                arguments, None, f"{image}: {safe.mean():.0%} is ground that a flight would accept"
            )
            bar.update()
