"""slz train-depth"""

from argparse import Namespace

from slz_landing.cli.output import emit
from slz_landing.core.errors import InputError
from slz_landing.perception.depth.network import save_networks
from slz_landing.sim.scene import load_scene
from slz_landing.training.accessibility import train_networks


def run(arguments: Namespace) -> None:
    if arguments.out.suffix != ".npz":
        raise InputError(f"{arguments.out}: --out must end in .npz")
    if not (arguments.scenes or arguments.generated):
        raise InputError("there is nothing to train on")
    scenes = [load_scene(folder) for folder in arguments.scenes]
    save_networks(train_networks(scenes, arguments.generated, arguments.views), arguments.out)
    emit(arguments, {"model": str(arguments.out)}, f"trained: {arguments.out}")
