"""slz scene"""

from argparse import Namespace

from slz_landing.cli.output import check_empty, emit
from slz_landing.core.errors import InputError
from slz_landing.recordings.files import read_raster, read_rgb
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.photo import scene_from_photo
from slz_landing.sim.scene import check_sides, save_scene


def run(arguments: Namespace) -> None:
    if bool(arguments.photo) != bool(arguments.labels):
        raise InputError("--photo and --labels go together")
    check_empty(arguments.out)
    if arguments.photo:
        check_sides(arguments.photo)
        check_sides(arguments.labels)
        scene = scene_from_photo(
            read_rgb(arguments.photo), read_raster(arguments.labels), arguments.metres_per_pixel
        )
    else:
        scene = generate_scene(arguments.seed)
    save_scene(scene, arguments.out)
    size_m = scene.size_m.round(2).tolist()
    emit(
        arguments,
        {"scene": str(arguments.out), "size_m": size_m},
        f"{arguments.out}: {size_m[0]:g} x {size_m[1]:g} m",
    )
