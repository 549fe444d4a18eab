"""slz export"""

from argparse import Namespace

from slz_landing.cli.output import emit
from slz_landing.core.errors import InputError
from slz_landing.training.batches import Mixture
from slz_landing.training.calibration import best_temperature
from slz_landing.training.checkpoints import Checkpoint
from slz_landing.training.export import export


def run(arguments: Namespace) -> None:
    if arguments.out.suffix != ".onnx":
        raise InputError(f"{arguments.out}: --out must end in .onnx")
    checkpoint, temperature = Checkpoint.read(arguments.checkpoint), None
    if arguments.calibrate:
        mixture = Mixture(arguments.calibrate, generated=0)
        temperature = best_temperature(checkpoint, mixture, arguments.crops)
    export(checkpoint, arguments.out, temperature)
    weights = arguments.out.with_suffix(".weights.safetensors")
    if weights.resolve() != arguments.checkpoint.resolve():
        Checkpoint.of_weights(checkpoint.recipe, checkpoint.network()).write(weights)
    emit(
        arguments,
        {"model": str(arguments.out), "temperature": temperature},
        f"exported: {arguments.out}" + (f", at temperature {temperature}" if temperature else ""),
    )
