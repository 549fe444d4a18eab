"""slz evaluate --depth"""

from argparse import Namespace

import numpy as np

from slz_landing.cli.output import emit, progress_bar
from slz_landing.core.errors import InputError
from slz_landing.perception.depth.network import load_network
from slz_landing.perception.depth.paper import paper_zones
from slz_landing.perception.depth.stage import DepthAnalyser, model_path
from slz_landing.perception.depth.still import ACCEPTED, LIDAR, SAFE_LIMITS, Still
from slz_landing.report.depth_scores import DepthScores
from slz_landing.sim.depth_views import depth_views
from slz_landing.sim.scene import load_scene

_HEIGHTS_M = (10.0, 60.0)


def run(arguments: Namespace) -> None:
    scenes = [load_scene(folder) for folder in arguments.data]
    for folder, scene in zip(arguments.data, scenes, strict=True):
        if scene.labels is None:
            raise InputError(f"{folder}: scoring needs labels.png")
    sensor = LIDAR.model_copy(update={"model": arguments.model})
    analyser = DepthAnalyser(sensor, SAFE_LIMITS)
    paper_network = load_network(model_path(sensor), "paper")
    methods = {
        "shipped": DepthScores(ACCEPTED),
        "paper": DepthScores(0.5),
        "flatness alone": DepthScores(0.5),
    }
    rng = np.random.default_rng(arguments.seed)
    views = (v for s in scenes for v in depth_views(s, rng, arguments.views, _HEIGHTS_M, 0.0))
    with progress_bar(len(scenes) * arguments.views, "view") as bar:
        for seen in views:
            depth_m = seen.frame.pixels
            still, paper = Still.of(seen.frame, analyser), paper_zones(seen.frame)
            points_m = seen.frame.view.points(depth_m)
            methods["shipped"].add(seen, points_m, still.per_pixel(still.score, depth_m))
            methods["paper"].add(
                seen, points_m, (paper_network(paper.features) * paper.flat)[paper.superpixels]
            )
            methods["flatness alone"].add(seen, points_m, still.per_pixel(still.level, depth_m))
            bar.update()
    summaries = {name: scores.summary() for name, scores in methods.items()}
    emit(arguments, None, _table(summaries))
    for name, summary in summaries.items():
        emit(arguments, {"method": name, **summary}, None)


def _table(summaries: dict[str, dict[str, float | None]]) -> str:
    lines = [" " * 16 + "".join(f"{name:>16}" for name in summaries)]
    for measure in summaries["shipped"]:
        values = ("-" if s[measure] is None else f"{s[measure]:.3f}" for s in summaries.values())
        lines.append(f"{measure.replace('_', ' '):16}" + "".join(f"{v:>16}" for v in values))
    return "\n".join(lines)
