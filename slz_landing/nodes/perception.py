"""The perception process. Its nodes share memory, so a frame is decoded once and never copied."""

import gc
import threading
from functools import partial

import cv2

from slz_landing.core.jit_start import numba_starting
from slz_landing.nodes import px4_link
from slz_landing.nodes.display import DisplayNode
from slz_landing.nodes.ingest import IngestNode
from slz_landing.nodes.processes import LOADED
from slz_landing.nodes.running import repeat_together, run_process, spinning_aside
from slz_landing.nodes.selector import SelectorNode
from slz_landing.nodes.stage import MotionNode, StageNode
from slz_landing.perception.roughness.stage import RoughnessEstimator
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.pipeline import CAMERA_OF, Stage, perception_stages, warm_up


def _run(stop: threading.Event) -> None:
    cv2.setNumThreads(1)
    ingest, selector = IngestNode(), SelectorNode()
    with numba_starting():
        stages = perception_stages(ingest.config, lambda: not px4_link.is_armed(ingest))
    warm_up(ingest.config, stages)
    nodes = [_stage_node(name, stage, ingest, selector) for name, stage in stages.items()]
    display = DisplayNode(ingest, nodes, selector)
    gc.freeze()  # A collection that walked every imported module would delay several frames.
    print(LOADED, flush=True)
    # Ingest stamps the poses, so its simulated clock must not wait behind the others'.
    with spinning_aside(ingest, stop=stop), spinning_aside(selector, display, *nodes, stop=stop):
        repeat_together(
            stop,
            *(node.loop.turn for node in (ingest, selector, display)),
            *(
                partial(feed.work, lambda: selector.landing_context)
                for feed in ingest.feeds.values()
            ),
            *(node.work for node in nodes),
            selector.work,
        )
    if isinstance(roughness := stages.get("roughness"), RoughnessEstimator):
        roughness.save()


def _stage_node(name: str, stage: Stage, ingest: IngestNode, selector: SelectorNode) -> StageNode:
    kind = MotionNode if name == "motion" else StageNode
    node = kind(name, stage, ingest.feeds[CAMERA_OF[name]], selector.inbox)
    if not isinstance(stage, Segmenter):
        node.get_logger().info("ready")
    elif stage.model.fallback:
        node.get_logger().warning(f"ready: {stage.model.description}")
    else:
        node.get_logger().info(f"ready: {stage.model.description}")
    return node


def main() -> None:
    run_process(_run)


if __name__ == "__main__":
    main()
