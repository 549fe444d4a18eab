"""Networks to time ours against. They are untrained, which makes no difference to their speed."""

from collections.abc import Callable
from pathlib import Path

import torch

from slz_landing.core.arrays import Array
from slz_landing.perception.segmentation.facts import SIDE_MULTIPLE_PX
from slz_landing.training.checkpoints import Checkpoint
from slz_landing.training.export import export
from slz_landing.training.recipe import Recipe


def eager_kdpnet() -> Callable[[Array], object]:
    """For (H, W, 3) RGB, on one thread."""
    network = Recipe().build().eval()
    torch.set_num_threads(1)

    @torch.inference_mode()
    def infer(rgb: Array) -> object:
        rows, columns = (side - side % SIDE_MULTIPLE_PX for side in rgb.shape[:2])
        return network(torch.from_numpy(rgb[None, :rows, :columns]))[0].softmax(dim=1)

    return infer


def export_untrained(network: str, path: Path) -> None:
    recipe = Recipe.model_validate({"network": network})
    export(Checkpoint.of_weights(recipe, recipe.build()), path)
