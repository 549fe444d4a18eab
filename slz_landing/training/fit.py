"""The training loop. It keeps one checkpoint, from which it resumes after a kill."""

import math
from pathlib import Path
from typing import Literal

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import trange

from slz_landing.core.errors import InputError
from slz_landing.training.batches import Mixture
from slz_landing.training.kdpnet import KdpNet
from slz_landing.training.loss import HybridLoss

_FORMAT_VERSION = "1"
_AVERAGE = "average.module."
_BATCH = 12
_LEARNING_RATE = 2.5e-3
_BACKBONE_SHARE = 0.3
_WARM_UP_STEPS = 150
_SAVE_EVERY_STEPS = 200


def fit(
    mixture: Mixture, checkpoint: Path, steps: int, start: Path | Literal["imagenet", "scratch"]
) -> None:
    """Train until step `steps`, from `checkpoint` if it exists and else from `start`."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(0)
    network, loss_of = KdpNet(), HybridLoss().to(device)
    if isinstance(start, Path):
        network = trained_network(start).train()
    elif start == "imagenet" and not checkpoint.exists():
        network.backbone.load_imagenet()
    if start != "scratch":
        network.backbone.freeze_early_layers()
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.995), use_buffers=True)
    own = [p for name, p in network.named_parameters() if not name.startswith("backbone.")]
    inherited = [p for p in network.backbone.parameters() if p.requires_grad]
    groups = [{"params": own}, {"params": inherited}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
    first = _restore(checkpoint, network, average, optimiser) if checkpoint.exists() else 0

    progress = trange(first, steps, initial=first, total=steps, unit="step", mininterval=2)
    for step in progress:
        rate = _LEARNING_RATE * min((step + 1) / _WARM_UP_STEPS, (1 - step / steps) ** 0.9)
        for group, share in zip(optimiser.param_groups, (1.0, _BACKBONE_SHARE), strict=True):
            group["lr"] = rate * share
        rgb, labels, edges = (torch.from_numpy(x).to(device) for x in mixture.batch(step, _BATCH))
        with torch.autocast(device.type, torch.bfloat16):
            logits, auxiliary = network(rgb)
        loss = loss_of(logits, auxiliary, labels.long(), edges)
        optimiser.zero_grad()
        loss.backward()
        if math.isfinite(torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)):
            optimiser.step()
        average.update_parameters(network)
        progress.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
        if (step + 1) % _SAVE_EVERY_STEPS == 0 or step + 1 == steps:
            _save(checkpoint, step + 1, network, average, optimiser)


def trained_network(checkpoint: Path) -> KdpNet:
    """The running average of the weights, ready for inference."""
    network = KdpNet()
    network.load_state_dict(_under(_AVERAGE, _read(checkpoint)[1]))
    return network.eval()


def save_weights(network: KdpNet, path: Path) -> None:
    """A small checkpoint, from which one can fine-tune or export but not resume."""
    tensors = {
        name: tensor.contiguous() for name, tensor in network.state_dict(prefix=_AVERAGE).items()
    }
    save_file(tensors, path, {"format_version": _FORMAT_VERSION, "step": "0"})


def _save(
    path: Path, step: int, network: KdpNet, average: AveragedModel, optimiser: torch.optim.Optimizer
) -> None:
    tensors = {**network.state_dict(prefix="network."), **average.state_dict(prefix="average.")}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser.{index}.{name}": value for name, value in state.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    stored = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    save_file(stored, partial, {"format_version": _FORMAT_VERSION, "step": str(step)})
    partial.replace(path)


def _restore(
    path: Path, network: KdpNet, average: AveragedModel, optimiser: torch.optim.Optimizer
) -> int:
    step, tensors = _read(path)
    if not _under("optimiser.", tensors):
        raise InputError(f"{path}: holds weights only: pass it to --fine-tune")
    network.load_state_dict(_under("network.", tensors))
    average.load_state_dict(_under("average.", tensors))
    state = optimiser.state_dict()
    parameters = [p for group in optimiser.param_groups for p in group["params"]]
    # A parameter's number counts only those being trained, so the two runs must agree on them.
    if len({name.split(".")[0] for name in _under("optimiser.", tensors)}) != len(parameters):
        raise InputError(f"{path}: resume it with the options that began it")
    for index, parameter in enumerate(parameters):
        # The fused optimiser needs each moment in the memory layout of its parameter.
        state["state"][index] = {
            name: torch.empty_like(parameter).copy_(value) if value.ndim else value
            for name, value in _under(f"optimiser.{index}.", tensors).items()
        }
    optimiser.load_state_dict(state)
    return step


def _read(path: Path) -> tuple[int, dict[str, torch.Tensor]]:
    try:
        with safe_open(path, "pt") as stored:
            about = stored.metadata() or {}
            if about.get("format_version") != _FORMAT_VERSION:
                raise InputError(f"{path}: not a checkpoint of format {_FORMAT_VERSION}")
            names = stored.keys()
            return int(about["step"]), {name: stored.get_tensor(name) for name in names}
    except (OSError, SafetensorError) as error:
        raise InputError(f"{path}: not a readable checkpoint: {error}") from error


def _under(prefix: str, tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}
