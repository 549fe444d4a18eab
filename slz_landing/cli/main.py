"""The `slz` command's arguments. A command's module, and all that it needs, loads only on use."""

import argparse
import importlib
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from slz_landing.core.errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _within(kind: type[int] | type[float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}, not {text}")
        return value

    return number


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="slz", description="Safe landing on unprepared ground.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> Callable[..., object]:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.add_argument("--json", action="store_true", help="print only JSON, one object a line")
        return sub.add_argument

    seed, scale = _within(int, 0, 2**32), _within(float, 0.002, 10)
    views, hfov = _within(int, 1, 10_000), _within(float, 5, 150)
    config = "a parameter file, as for the launch"
    model = "a model to use instead of the shipped one"

    add = command("sim", "Fly closed-loop landings in the simulator")
    add("scene", nargs="?", type=Path, metavar="SCENE", help="a scene folder (default: generated)")
    add("--start", metavar="E,N,H", help="metres; H is above the surface (default: over a hazard)")
    add(
        "--height",
        type=_within(float, 2, 150),
        metavar="M",
        help="of a start over a hazard (default: 15 to 30)",
    )
    add(
        "--sensors",
        metavar="rgb,depth",
        help="the cameras fitted (default: all that the scene allows)",
    )
    add("--seed", type=seed, default=0, metavar="N", help="the first run's seed")
    add("--runs", type=_within(int, 1, 100_000), default=1, metavar="N", help="how many landings")
    add(
        "--fault", action="append", default=[], metavar="NAME", help="a fault to inject; repeatable"
    )
    add("--ros", action="store_true", help="run the real nodes over DDS, in real time")
    add("--report", type=Path, metavar="DIR", help="write a picture of each flight here")
    add("--record", type=Path, metavar="BAG", help="write the flight as a new rosbag2 folder")
    add("--config", type=Path, metavar="FILE", help=config)

    add = command("replay", "Run a recording through the stack, commanding nothing")
    add("bag", type=Path, metavar="BAG", help="a bag; or photos or a video, beside flight.csv")
    add("--report", type=Path, metavar="DIR", help="write a picture of the ground map here")
    add("--config", type=Path, metavar="FILE", help=config)
    for role in ("colour", "depth", "range", "pose"):
        add(f"--{role}-topic", metavar="NAME", help="if the bag has several")
    add(
        "--px4-msgs",
        type=Path,
        metavar="DIR",
        help="for a bag without definitions (default: v1.16)",
    )
    add("--hfov", type=hfov, metavar="DEG", help="of photos or a video")

    add = command("doctor", "Check a vehicle on the bench, and give the fix for each failure")
    add("--config", type=Path, metavar="FILE", help=config)
    add(
        "--mavlink",
        metavar="ADDRESS",
        help="to read PX4's parameters: udpin:HOST:PORT or DEVICE,BAUD",
    )
    add("--px4-params", type=Path, metavar="FILE", help="or those that QGroundControl saved")
    add(
        "--seconds", type=_within(float, 1, 60), default=4.0, metavar="S", help="how long to listen"
    )
    add("--dds-profile", type=Path, metavar="FILE", help="as for the launch")

    add = command("campaign", "Fly hundreds of seeded landings, and print their table")
    add("grounds", nargs="+", type=Path, metavar="FOLDER", help="scenes, or SDD-labelled photos")
    add("--seed", type=_within(int, 0, 4000), default=0, metavar="N", help="which campaign")
    add("--share", type=_within(float, 0.001, 10), default=1.0, metavar="X", help="of each row")
    add("--only", action="append", default=[], metavar="ROW", help="fly this row; repeatable")
    add("--jobs", type=_within(int, 1, 256), metavar="N", help="landings at once (default: cores)")
    add("--out", type=Path, metavar="FILE", help="keep each result here; run it again to resume")

    add = command("scene", "Write a scene folder: generated, or from a labelled photo")
    add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add("--seed", type=seed, default=0, metavar="N", help="which generated place")
    add("--photo", type=Path, metavar="IMAGE", help="a photo taken straight down")
    add("--labels", type=Path, metavar="PNG", help="the photo's SDD class indices")
    add(
        "--metres-per-pixel",
        type=scale,
        default=0.03,
        metavar="M",
        help="the photo's scale (default: 0.03)",
    )

    add = command("assess", "Rank the landing sites in one photo, taken straight down")
    add("image", type=Path, metavar="IMAGE")
    add("--height", type=_within(float, 2, 150), required=True, metavar="M", help="above ground")
    add("--hfov", type=hfov, required=True, metavar="DEG", help="field of view across")
    add("--depth", type=Path, metavar="FILE", help="the same view's depth, as for slz depth")
    add("--out", type=Path, default=Path(), metavar="DIR", help="where the overlay goes")

    add = command("segment", "Write each photo's classes and the ground that a flight would accept")
    add("images", nargs="+", type=Path, metavar="IMAGE")
    add("--out", type=Path, required=True, metavar="DIR")
    add("--metres-per-pixel", type=scale, metavar="M", help="the photos' scale, if known")
    add("--model", default="", metavar="FILE", help=model)

    add = command("depth", "Write where each depth picture is landable")
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="float .npy or TIFF (m), 16-bit PNG (mm)",
    )
    add("--hfov", type=hfov, required=True, metavar="DEG", help="field of view across")
    add("--out", type=Path, required=True, metavar="DIR")
    add("--model", default="", metavar="FILE", help=model)

    add = command("track", "Follow a downward camera's position and velocity through its frames")
    add("folder", type=Path, metavar="FOLDER", help="the frames, and flight.csv")
    add("--hfov", type=hfov, required=True, metavar="DEG", help="field of view across")

    add = command(
        "roughness", "Learn roughness from a survey of a scene, then judge spots in hover"
    )
    add("scene", type=Path, metavar="SCENE")
    add("--at", action="append", required=True, metavar="E,N", help="a spot; repeatable")
    add("--load", type=Path, metavar="FILE", help="what was learned before, in place of a survey")
    add("--save", type=Path, metavar="FILE", help="write what was learned")

    add = command("bench", "Time each stage beside its baseline")
    add("--width", type=_within(int, 160, 4096), default=640, metavar="PX", help="of a 4:3 frame")
    add("--seed", type=seed, default=0, metavar="N", help="which generated place")

    add = command("train", "Train a segmentation network; run it again to resume")
    add(
        "data",
        nargs="*",
        type=Path,
        metavar="FOLDER",
        help="labelled photos, or scenes with colour",
    )
    add("--checkpoint", type=Path, required=True, metavar="FILE")
    add("--steps", type=_within(int, 1, 10**8), default=16_000, metavar="N")
    add(
        "--generated",
        type=_within(int, 0, 200),
        default=24,
        metavar="N",
        help="generated scenes to mix in",
    )
    add("--fine-tune", nargs="?", const="", metavar="WEIGHTS", help="default: the shipped ones")
    add("--from-scratch", action="store_true", help="do not download ImageNet weights")
    add("--network", metavar="NAME", help="kdpnet (default), lraspp, unet-1, unet-2 or unet-3")
    add(
        "--without",
        action="append",
        default=[],
        metavar="PART",
        help="kdp, bilateral, edge-loss, focal-loss, height-weights or ground-loss; repeatable",
    )
    add("--crop", type=_within(int, 128, 1024), default=256, metavar="PX", help="a multiple of 32")
    add("--batch", type=_within(int, 1, 512), default=12, metavar="N", help="crops in a step")

    add = command("export", "Write a checkpoint as an ONNX model")
    add("checkpoint", type=Path, metavar="CHECKPOINT")
    add("--calibrate", nargs="+", type=Path, metavar="FOLDER", help="data as for slz train")
    add("--crops", type=views, default=400, metavar="N", help="how many to calibrate on")
    add("--out", type=Path, required=True, metavar="FILE")

    add = command("train-depth", "Train the depth stage's accessibility network")
    add("scenes", nargs="*", type=Path, metavar="SCENE")
    add("--out", type=Path, required=True, metavar="FILE")
    add("--generated", type=_within(int, 0, 200), default=4, metavar="N", help="generated scenes")
    add("--views", type=views, default=80, metavar="N", help="views of each scene")

    add = command("evaluate", "Score a model on labelled photos, or on labelled scenes")
    add("data", nargs="+", type=Path, metavar="FOLDER")
    add("--model", default="", metavar="FILE", help=model)
    add(
        "--depth",
        action="store_const",
        dest="command",
        const="evaluate-depth",
        default="evaluate",
        help="score the depth stage, not segmentation",
    )
    add("--one-scale", action="store_true", help="leave out the scores from 2 and 4 times as high")
    add("--views", type=views, default=40, metavar="N", help="with --depth: views of each scene")
    add("--seed", type=seed, default=0, metavar="N", help="with --depth: which views")
    return parser


_EXTRAS = {
    "torch": "train",
    "onnx": "train",
    "safetensors": "train",
    "huggingface_hub": "train",
    "pymavlink": "mavlink",
    "serial": "mavlink",
}


def main(argv: list[str] | None = None) -> int:
    # Our matrices are tiny: a pool of BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = sys.argv[1:] if argv is None else argv
    # argparse would take the value in `--start -5,3,20` for an option.
    words = re.sub("--(start|at)\0", r"--\1=", "\0".join(words)).split("\0") if words else []
    try:
        arguments = _parser().parse_args(words)
        module = importlib.import_module(f"slz_landing.cli.{arguments.command.replace('-', '_')}")
        return module.run(arguments) or 0
    except InputError as error:
        return _refuse(str(error))
    except ModuleNotFoundError as error:
        extra = _EXTRAS.get(str(error.name))
        return _refuse(
            f"{error}: "
            + (
                f"install slz_landing[{extra}]"
                if extra
                else "run `make setup`, or source ROS 2 and px4_msgs"
            )
        )
    except BrokenPipeError:
        return 141
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130


def _refuse(cause: str) -> int:
    print(f"slz: {cause}", file=sys.stderr)
    return 2
