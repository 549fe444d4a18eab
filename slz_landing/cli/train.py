"""slz train"""

from argparse import Namespace
from pathlib import Path
from typing import Literal

from slz_landing.cli.output import emit
from slz_landing.core.errors import InputError
from slz_landing.core.shipped import shipped_file
from slz_landing.core.validation import validated
from slz_landing.training.batches import Mixture
from slz_landing.training.checkpoints import Checkpoint
from slz_landing.training.fit import Plan, fit
from slz_landing.training.recipe import NETWORK_PARTS, Recipe


def run(arguments: Namespace) -> None:
    plan = _plan(arguments)
    fit(Mixture(arguments.data, arguments.generated), arguments.checkpoint, plan)
    emit(arguments, {"checkpoint": str(arguments.checkpoint)}, f"trained: {arguments.checkpoint}")


def _plan(arguments: Namespace) -> Plan:
    if arguments.crop % 32:
        raise InputError(f"--crop must be a multiple of 32, not {arguments.crop}")
    start: Checkpoint | Literal["imagenet", "scratch"] = (
        "scratch" if arguments.from_scratch else "imagenet"
    )
    network, without = arguments.network or "kdpnet", set(arguments.without)
    if arguments.fine_tune is not None:
        if arguments.from_scratch or arguments.network or without & NETWORK_PARTS:
            raise InputError("--fine-tune keeps the network and the weights that it is given")
        weights = arguments.fine_tune or shipped_file("models/kdpnet.weights.safetensors")
        start = Checkpoint.read(Path(weights))
        network = start.recipe.network
        without |= start.recipe.without & NETWORK_PARTS
    recipe = validated(Recipe, {"network": network, "without": without}, "the options")
    return Plan(recipe, start, arguments.steps, arguments.crop, arguments.batch)
