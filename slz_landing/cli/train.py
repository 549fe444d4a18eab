"""slz train"""

from argparse import Namespace
from pathlib import Path
from typing import Literal

from slz_landing.cli.output import emit
from slz_landing.core.errors import InputError
from slz_landing.core.shipped import shipped_file
from slz_landing.training.batches import Mixture
from slz_landing.training.fit import fit


def run(arguments: Namespace) -> None:
    start: Path | Literal["imagenet", "scratch"] = (
        "scratch" if arguments.from_scratch else "imagenet"
    )
    if arguments.fine_tune is not None:
        if arguments.from_scratch:
            raise InputError("--fine-tune and --from-scratch exclude each other")
        start = Path(arguments.fine_tune or shipped_file("models/kdpnet.weights.safetensors"))
    fit(Mixture(arguments.data, arguments.generated), arguments.checkpoint, arguments.steps, start)
    emit(arguments, {"checkpoint": str(arguments.checkpoint)}, f"trained: {arguments.checkpoint}")
