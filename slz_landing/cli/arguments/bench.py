"""The arguments of the command that times the stack."""

from slz_landing.cli.arguments.common import SEED, Command, within

_SIDE = within(int, 120, 4096)


def declare(command: Command) -> None:
    add = command("bench", "Time each stage, and the whole loop, beside its baseline")
    add("--width", type=_SIDE, default=640, metavar="PX", help="of the cameras' frames")
    add("--height", type=_SIDE, metavar="PX", help="default: 3/4 of the width")
    add("--seed", type=SEED, default=0, metavar="N", help="which generated place")
