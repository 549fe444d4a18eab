"""The arguments of the commands that judge flights."""

from pathlib import Path

from slz_landing.cli.arguments.common import CONFIG, HFOV, Command, within


def declare(command: Command) -> None:
    add = command("replay", "Run a recording through the stack, commanding nothing")
    add("bag", type=Path, metavar="BAG", help="a bag; or photos or a video, beside flight.csv")
    add("--report", type=Path, metavar="DIR", help="write a page, and a picture of the map, here")
    add("--config", type=Path, metavar="FILE", help=CONFIG)
    for role in ("colour", "depth", "range", "pose"):
        add(f"--{role}-topic", metavar="NAME", help="if the bag has several")
    add(
        "--px4-msgs",
        type=Path,
        metavar="DIR",
        help="for a bag without definitions (default: v1.16)",
    )
    add("--hfov", type=HFOV, metavar="DEG", help="of photos or a video")

    add = command("campaign", "Fly hundreds of seeded landings, and print their table")
    add("grounds", nargs="+", type=Path, metavar="FOLDER", help="scenes, or SDD-labelled photos")
    add("--seed", type=within(int, 0, 4000), default=0, metavar="N", help="which campaign")
    add("--share", type=within(float, 0.001, 10), default=1.0, metavar="X", help="of each row")
    add("--only", action="append", default=[], metavar="ROW", help="fly this row; repeatable")
    add("--jobs", type=within(int, 1, 256), metavar="N", help="landings at once (default: cores)")
    add("--out", type=Path, metavar="FILE", help="keep each result here; run it again to resume")
    add("--report", type=Path, metavar="DIR", help="write a page, and one for each failure, here")
