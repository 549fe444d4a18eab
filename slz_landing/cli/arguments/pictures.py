"""The arguments of the commands that work on pictures."""

from pathlib import Path

from slz_landing.cli.arguments.common import CONFIG, HEIGHT, HFOV, MODEL, SCALE, Command, within


def declare(command: Command) -> None:
    add = command("assess", "Rank the landing sites in a downward photo, or in each of a folder's")
    add("image", type=Path, metavar="IMAGE", help="a JPEG, PNG or TIFF, or a folder of them")
    tagged = " (default: from the photo's tags)"
    add("--height", type=HEIGHT, metavar="M", help=f"above ground{tagged}")
    add("--hfov", type=HFOV, metavar="DEG", help=f"field of view across{tagged}")
    add(
        "--heading",
        type=within(float, -360, 360),
        metavar="DEG",
        help=f"of the picture's top, clockwise from true north{tagged}",
    )
    add("--nadir", action="store_true", help="it looks straight down, whatever its gimbal tags say")
    add("--depth", type=Path, metavar="FILE", help="the same view's depth, as for slz depth")
    add("--config", type=Path, metavar="FILE", help=CONFIG)
    add("--out", type=Path, default=Path(), metavar="DIR", help="for the overlays and GeoJSON")

    add = command("segment", "Write each photo's classes and the ground that a flight would accept")
    add("images", nargs="+", type=Path, metavar="IMAGE")
    add("--out", type=Path, required=True, metavar="DIR")
    add("--metres-per-pixel", type=SCALE, metavar="M", help="the photos' scale, if known")
    add("--model", default="", metavar="FILE", help=MODEL)

    add = command("depth", "Write where each depth picture is landable")
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="float .npy or TIFF (m), 16-bit PNG (mm)",
    )
    add("--hfov", type=HFOV, required=True, metavar="DEG", help="field of view across")
    add("--out", type=Path, required=True, metavar="DIR")
    add("--model", default="", metavar="FILE", help=MODEL)

    add = command("track", "Follow a downward camera's position and velocity through its frames")
    add("folder", type=Path, metavar="FOLDER", help="the frames, and flight.csv")
    add("--hfov", type=HFOV, required=True, metavar="DEG", help="field of view across")

    add = command(
        "roughness", "Learn roughness from a survey of a scene, then judge spots in hover"
    )
    add("scene", type=Path, metavar="SCENE")
    add("--at", action="append", required=True, metavar="E,N", help="a spot; repeatable")
    add("--load", type=Path, metavar="FILE", help="what was learned before, in place of a survey")
    add("--save", type=Path, metavar="FILE", help="write what was learned")
