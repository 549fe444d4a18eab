"""The arguments of the commands that make and score models."""

from pathlib import Path

from slz_landing.cli.arguments.common import MODEL, SEED, VIEWS, Command, within


def declare(command: Command) -> None:
    add = command("train", "Train a segmentation network; run it again to resume")
    add(
        "data",
        nargs="*",
        type=Path,
        metavar="FOLDER",
        help="labelled photos, or scenes with colour",
    )
    add("--checkpoint", type=Path, required=True, metavar="FILE")
    add("--steps", type=within(int, 1, 10**8), default=16_000, metavar="N")
    add(
        "--generated",
        type=within(int, 0, 200),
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
    add("--crop", type=within(int, 128, 1024), default=256, metavar="PX", help="a multiple of 32")
    add("--batch", type=within(int, 1, 512), default=12, metavar="N", help="crops in a step")

    add = command("export", "Write a checkpoint as an ONNX model")
    add("checkpoint", type=Path, metavar="CHECKPOINT")
    add("--calibrate", nargs="+", type=Path, metavar="FOLDER", help="data as for slz train")
    add("--crops", type=VIEWS, default=400, metavar="N", help="how many to calibrate on")
    add("--out", type=Path, required=True, metavar="FILE")

    add = command("train-depth", "Train the depth stage's accessibility network")
    add("scenes", nargs="*", type=Path, metavar="SCENE")
    add("--out", type=Path, required=True, metavar="FILE")
    add("--generated", type=within(int, 0, 200), default=4, metavar="N", help="generated scenes")
    add("--views", type=VIEWS, default=80, metavar="N", help="views of each scene")

    add = command("evaluate", "Score a model on labelled photos, or on labelled scenes")
    add("data", nargs="+", type=Path, metavar="FOLDER")
    add("--model", default="", metavar="FILE", help=MODEL)
    add(
        "--depth",
        action="store_const",
        dest="command",
        const="evaluate-depth",
        default="evaluate",
        help="score the depth stage, not segmentation",
    )
    add("--one-scale", action="store_true", help="leave out the scores from 2 and 4 times as high")
    add("--views", type=VIEWS, default=40, metavar="N", help="with --depth: views of each scene")
    add("--seed", type=SEED, default=0, metavar="N", help="with --depth: which views")
