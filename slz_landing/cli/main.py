"""The `slz` command. A command's module, and all that it needs, loads only on use."""

import argparse
import atexit
import gc
import importlib
import os
import re
import sys
import warnings
from collections.abc import Callable
from typing import NoReturn

from slz_landing.cli.arguments import bench, flights, models, pictures, reviews
from slz_landing.core.errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="slz", description="Safe landing on unprepared ground.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> Callable[..., object]:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.add_argument("--json", action="store_true", help="print only JSON, one object a line")
        return sub.add_argument

    for group in (flights, pictures, reviews, bench, models):
        group.declare(command)
    return parser


_REMEDIES = {
    **dict.fromkeys(
        ("torch", "onnx", "safetensors", "huggingface_hub"), "install slz_landing[train]"
    ),
    **dict.fromkeys(("pymavlink", "serial"), "install slz_landing[mavlink]"),
    "gz": "run `make sitl`, which installs Gazebo and an slz that can use it",
}
_GET_ROS = "run `make setup`, or source ROS 2 and px4_msgs"


def main(argv: list[str] | None = None) -> int:
    # Our matrices are tiny: a pool of BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Else Python spends half a second, as it exits, on taking Numba's objects apart.
    atexit.register(gc.freeze)
    # Pillow warns of damaged tags and of large photos. Whatever matters is refused by name.
    warnings.filterwarnings("ignore", module="PIL")
    words = sys.argv[1:] if argv is None else argv
    # argparse would take the value in `--start -5,3,20` for an option.
    words = re.sub("--(start|at|walker)\0", r"--\1=", "\0".join(words)).split("\0") if words else []
    try:
        arguments = _parser().parse_args(words)
        module = importlib.import_module(f"slz_landing.cli.{arguments.command.replace('-', '_')}")
        return module.run(arguments) or 0
    except InputError as error:
        return _refuse(str(error))
    except ModuleNotFoundError as error:
        return _refuse(f"{error}: {_REMEDIES.get(str(error.name).partition('.')[0], _GET_ROS)}")
    except BrokenPipeError:
        return 141
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130


def _refuse(cause: str) -> int:
    print(f"slz: {cause}", file=sys.stderr)
    return 2
