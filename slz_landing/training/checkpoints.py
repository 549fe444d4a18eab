"""Checkpoints, as safetensors. A whole one resumes a run; one with only weights starts another."""

from dataclasses import dataclass
from pathlib import Path

import torch
from pydantic import BaseModel, Json, NonNegativeInt
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from slz_landing.core.errors import InputError
from slz_landing.core.saving import replacing
from slz_landing.core.validation import validated
from slz_landing.training.networks.layers import Network
from slz_landing.training.recipe import Recipe

_FORMAT_VERSION = "1"
_AVERAGE = "average.module."


class _About(BaseModel):
    step: NonNegativeInt
    recipe: Json[Recipe] = Recipe()


@dataclass(frozen=True)
class Checkpoint:
    recipe: Recipe
    step: int
    tensors: dict[str, torch.Tensor]

    @classmethod
    def of_weights(cls, recipe: Recipe, network: Network) -> "Checkpoint":
        return cls(recipe, 0, network.state_dict(prefix=_AVERAGE))

    @classmethod
    def read(cls, path: Path) -> "Checkpoint":
        try:
            with safe_open(path, "pt") as stored:
                metadata, names = stored.metadata() or {}, stored.keys()
                if metadata.get("format_version") != _FORMAT_VERSION:
                    raise InputError(f"{path}: not a checkpoint of format {_FORMAT_VERSION}")
                about = validated(_About, metadata, path)
                return cls(about.recipe, about.step, {n: stored.get_tensor(n) for n in names})
        except (OSError, SafetensorError) as error:
            raise InputError(f"{path}: not a readable checkpoint: {error}") from error

    def write(self, path: Path) -> None:
        stored = {name: tensor.detach().cpu().contiguous() for name, tensor in self.tensors.items()}
        about = {"step": str(self.step), "recipe": self.recipe.model_dump_json()}
        with replacing(path) as partial:
            save_file(stored, partial, {"format_version": _FORMAT_VERSION, **about})

    def under(self, prefix: str) -> dict[str, torch.Tensor]:
        return {k.removeprefix(prefix): v for k, v in self.tensors.items() if k.startswith(prefix)}

    def network(self) -> Network:
        """With the running average of the weights, ready for inference."""
        network = self.recipe.build()
        try:
            network.load_state_dict(self.under(_AVERAGE))
        except RuntimeError as error:
            raise InputError(
                f"the checkpoint's weights are not those of a {self.recipe.network}"
            ) from error
        return network.eval()
