"""slz train"""

from argparse import Namespace

from slz_landing.cli.output import emit
from slz_landing.training.batches import Mixture
from slz_landing.training.fit import fit


def run(arguments: Namespace) -> None:
    fit(
        Mixture(arguments.data, arguments.generated),
        arguments.checkpoint,
        arguments.steps,
        not arguments.from_scratch,
    )
    emit(arguments, {"checkpoint": str(arguments.checkpoint)}, f"trained: {arguments.checkpoint}")
