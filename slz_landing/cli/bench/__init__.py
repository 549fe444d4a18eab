"""slz bench: each stage and the whole loop through one landing, beside their baselines."""

from argparse import Namespace
from functools import partial

import cv2
import numpy as np

from slz_landing.cli.bench import stock
from slz_landing.cli.bench.timed import TimedPipeline, best_ms, lockstep_ms_per_s, textons_ms
from slz_landing.cli.output import emit, progress_bar
from slz_landing.core.camera import Lens, Pinhole
from slz_landing.core.config import Config, FlightConfig
from slz_landing.sim import lockstep
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.world import Trial

_START_ENH_M = np.array([36.0, 36.0, 19.0])
_CONFIG = Config(flight=FlightConfig(time_limit_s=60.0))
# Slight enough not to spoil the flight; undoing it costs what any distortion does.
_DISTORTION = (1e-3, 0.0, 0.0, 0.0, 0.0)


def run(arguments: Namespace) -> None:
    cv2.setNumThreads(1)
    width, height = arguments.width, arguments.height or arguments.width * 3 // 4
    camera, scene = Pinhole.from_hfov(width, height, 90.0), generate_scene(arguments.seed)
    trial = Trial(scene, _CONFIG, _START_ENH_M, arguments.seed, camera=camera)
    lens = Lens(camera, _DISTORTION)
    with progress_bar(None, "tick") as bar:
        lockstep.fly(trial, lambda _: bar.update(), stack=(stack := TimedPipeline(_CONFIG, lens)))
        ours_ms = stack.stage_ms | {
            "textons": textons_ms(scene, colour := stack.sample["colour"]),
            "network": best_ms(partial(stack.untimed_stages["segmentation"], colour), 5),
            "loop": float(np.mean(stack.frame_ms)),
            "loop-p95": float(np.percentile(stack.frame_ms, 95)),
            "lockstep": lockstep_ms_per_s(trial, lambda _: bar.update()),
        }
        baselines = stock.baselines(colour, stack.sample["depth"], lens) | {
            "lockstep": ("real time", 1000.0)
        }
    title = f"{width}x{height} colour and depth: ms a frame over {len(stack.frame_ms)} frames"
    emit(arguments, None, f"{title}, and for lockstep, ms a simulated second")
    for stage, ms in ours_ms.items():
        _report(arguments, stage, ms, *baselines.get(stage, (None, None)))


def _report(
    arguments: Namespace, stage: str, ms: float, baseline: str | None, baseline_ms: float | None
) -> None:
    beside = f"{baseline_ms:9.2f}  {baseline} ({baseline_ms / ms:.1f}x)" if baseline_ms else ""
    record = {
        "stage": stage,
        "ms": round(ms, 2),
        "baseline": baseline,
        "baseline_ms": baseline_ms and round(baseline_ms, 2),
    }
    emit(arguments, record, f"{stage:13}{ms:8.2f}{beside}")
