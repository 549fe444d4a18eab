"""slz export"""

from argparse import Namespace

from slz_landing.cli.output import emit
from slz_landing.core.errors import InputError
from slz_landing.training.export import export
from slz_landing.training.fit import trained_network


def run(arguments: Namespace) -> None:
    if arguments.out.suffix != ".onnx":
        raise InputError(f"{arguments.out}: --out must end in .onnx")
    export(trained_network(arguments.checkpoint), arguments.out)
    emit(arguments, {"model": str(arguments.out)}, f"exported: {arguments.out}")
