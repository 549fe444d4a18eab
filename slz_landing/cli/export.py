"""slz export"""

from argparse import Namespace

from slz_landing.cli.output import emit
from slz_landing.core.errors import InputError
from slz_landing.training.export import export
from slz_landing.training.fit import save_weights, trained_network


def run(arguments: Namespace) -> None:
    if arguments.out.suffix != ".onnx":
        raise InputError(f"{arguments.out}: --out must end in .onnx")
    network = trained_network(arguments.checkpoint)
    weights = arguments.out.with_suffix(".weights.safetensors")
    export(network, arguments.out)
    if weights.resolve() != arguments.checkpoint.resolve():
        save_weights(network, weights)
    emit(arguments, {"model": str(arguments.out)}, f"exported: {arguments.out}")
