"""The training loop. It keeps one checkpoint, from which it resumes after a kill."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch
from torch.optim.swa_utils import AveragedModel
from torch.utils.data import DataLoader
from tqdm import tqdm

from slz_landing.core.errors import InputError
from slz_landing.training.batches import Batches, Mixture
from slz_landing.training.checkpoints import Checkpoint
from slz_landing.training.loss import HybridLoss
from slz_landing.training.networks.backbone import Backbone
from slz_landing.training.networks.layers import Network
from slz_landing.training.recipe import Recipe

_LEARNING_RATE, _TUNING_RATE = 2.5e-3, 7e-4
_BACKBONE_SHARE = 0.3
_WARM_UP_STEPS = 150
_AVERAGED_STEPS = 200
_SAVE_EVERY_STEPS = 100
_MAX_WORKERS = 14
_Tensors = tuple[torch.Tensor, ...] | list[torch.Tensor]


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    start: Checkpoint | Literal["imagenet", "scratch"]
    steps: int
    crop_px: int
    batch: int


def fit(mixture: Mixture, path: Path, plan: Plan) -> None:
    """Train to the plan's last step, from the checkpoint at `path` if there is one."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network, loss_of = _network(plan, path.exists()), HybridLoss(plan.recipe).to(device)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    average = AveragedModel(network, multi_avg_fn=_blend, use_buffers=True)
    learning = [(name, p) for name, p in network.named_parameters() if p.requires_grad]
    groups = [
        {"params": [p for name, p in learning if name.startswith("backbone.") == inherited]}
        for inherited in (False, True)
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
    first = _restore(path, plan.recipe, network, average, optimiser) if path.exists() else 0

    tuning = isinstance(plan.start, Checkpoint)
    # Fine-tuning draws other crops than the run that it starts from did.
    batches = Batches(mixture, plan.crop_px, plan.batch, series=int(tuning))
    workers = min(torch.get_num_threads(), _MAX_WORKERS) if device.type == "cuda" else 0
    steps = range(first, plan.steps)
    loader = DataLoader(batches, batch_size=None, sampler=steps, num_workers=workers)  # type: ignore[arg-type,var-annotated]
    progress = tqdm(loader, initial=first, total=plan.steps, unit="step", mininterval=2)
    for step, batch in zip(steps, progress, strict=True):
        rate = _TUNING_RATE if tuning else _LEARNING_RATE
        rate *= min((step + 1) / _WARM_UP_STEPS, (1 - step / plan.steps) ** 0.9)
        for group, share in zip(optimiser.param_groups, (1.0, _BACKBONE_SHARE), strict=True):
            group["lr"] = rate * share
        rgb, labels, edges, scale = (x.to(device) for x in batch)
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            logits, auxiliary = network(rgb)
        loss = loss_of(logits, auxiliary, labels.long(), edges, scale)
        optimiser.zero_grad()
        loss.backward()
        if math.isfinite(torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)):
            optimiser.step()
        average.update_parameters(network)
        progress.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
        if (step + 1) % _SAVE_EVERY_STEPS == 0 or step + 1 == plan.steps:
            Checkpoint(plan.recipe, step + 1, _state(network, average, optimiser)).write(path)


def _network(plan: Plan, resuming: bool) -> Network:
    torch.manual_seed(0)
    # Fine-tuning keeps the normalisation's statistics, so a batch can be a few large crops.
    network = plan.start.network() if isinstance(plan.start, Checkpoint) else plan.recipe.build()
    for backbone in (part for part in network.children() if isinstance(part, Backbone)):
        if plan.start == "imagenet" and not resuming:
            backbone.load_imagenet()
        if plan.start != "scratch":
            backbone.freeze_early_layers()
    return network


def _has_bfloat16(device: torch.device) -> bool:
    """Where it is only emulated, it is many times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def _blend(means: _Tensors, latest: _Tensors, count: torch.Tensor | int) -> None:
    """A running average that forgets its start quickly, so that short runs get one too."""
    if means[0].is_floating_point():
        torch._foreach_lerp_(means, latest, max(1 / _AVERAGED_STEPS, 9 / (10 + int(count))))


def _state(
    network: Network, average: AveragedModel, optimiser: torch.optim.Optimizer
) -> dict[str, torch.Tensor]:
    tensors = {**network.state_dict(prefix="network."), **average.state_dict(prefix="average.")}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser.{index}.{name}": value for name, value in state.items()}
    return tensors


def _restore(
    path: Path,
    recipe: Recipe,
    network: Network,
    average: AveragedModel,
    optimiser: torch.optim.Optimizer,
) -> int:
    stored = Checkpoint.read(path)
    if not stored.under("optimiser."):
        raise InputError(f"{path}: holds weights only: pass it to --fine-tune")
    parameters = [p for group in optimiser.param_groups for p in group["params"]]
    # A parameter's number counts only those being trained, so the two runs must agree on them.
    numbers = {name.split(".")[0] for name in stored.under("optimiser.")}
    if stored.recipe != recipe or len(numbers) != len(parameters):
        raise InputError(f"{path}: resume it with the options that began it")
    network.load_state_dict(stored.under("network."))
    average.load_state_dict(stored.under("average."))
    state = optimiser.state_dict()
    for index, parameter in enumerate(parameters):
        # The fused optimiser needs each moment in the memory layout of its parameter.
        state["state"][index] = {
            name: torch.empty_like(parameter).copy_(value) if value.ndim else value
            for name, value in stored.under(f"optimiser.{index}.").items()
        }
    optimiser.load_state_dict(state)
    return stored.step
