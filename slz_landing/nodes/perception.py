"""The perception process. Its nodes share memory, so a frame is decoded once and never copied."""

import gc
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2

from slz_landing.nodes import px4_link
from slz_landing.nodes.base import repeat_until, run_process, spinning_aside
from slz_landing.nodes.display import DisplayNode
from slz_landing.nodes.ingest import IngestNode
from slz_landing.nodes.selector import SelectorNode
from slz_landing.nodes.stage import MotionNode, StageNode
from slz_landing.perception.roughness.stage import RoughnessEstimator
from slz_landing.perception.segmentation.stage import Segmenter
from slz_landing.pipeline import CAMERA_OF, perception_stages, warm_up


def _run(stop: threading.Event) -> None:
    cv2.setNumThreads(1)
    ingest, selector = IngestNode(), SelectorNode()
    stages = perception_stages(ingest.config, lambda: not px4_link.is_armed(ingest))
    warm_up(ingest.config, stages)
    nodes = [
        (MotionNode if name == "motion" else StageNode)(
            name, stage, ingest.feeds[CAMERA_OF[name]], selector.inbox
        )
        for name, stage in stages.items()
    ]
    for node, stage in zip(nodes, stages.values(), strict=True):
        if not isinstance(stage, Segmenter):
            node.get_logger().info("ready")
        elif stage.model.fallback:
            node.get_logger().warning(f"ready: {stage.model.description}")
        else:
            node.get_logger().info(f"ready: {stage.model.description}")

    def repeat(job: Callable[[], None]) -> None:
        try:
            repeat_until(job, stop.is_set)
        finally:
            stop.set()  # One dead thread ends the process, which the launch file then restarts.

    display = DisplayNode(ingest, nodes, selector)
    jobs: list[Callable[[], None]] = [
        *(node.loop.turn for node in (ingest, selector, display)),
        selector.work,
        *(partial(feed.work, lambda: selector.landing_context) for feed in ingest.feeds.values()),
        *(node.work for node in nodes),
    ]
    gc.freeze()  # A collection that walked every imported module would delay several frames.
    with (
        spinning_aside(ingest, selector, display, *nodes),
        ThreadPoolExecutor(len(jobs)) as threads,
    ):
        for running in [threads.submit(repeat, job) for job in jobs]:
            running.result()
    if isinstance(roughness := stages.get("roughness"), RoughnessEstimator):
        roughness.save()


def main() -> None:
    run_process(_run)


if __name__ == "__main__":
    main()
