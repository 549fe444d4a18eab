"""The papers' methods on stock parts, at the frame's full size, and a peer network."""

import importlib.util
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from slz_landing.cli.bench.timed import best_ms
from slz_landing.core.arrays import Array
from slz_landing.core.camera import Lens
from slz_landing.core.config import Config, SegmentationConfig
from slz_landing.core.evidence import Frame
from slz_landing.perception.pacing import enough_m_per_px
from slz_landing.perception.segmentation.stage import Segmenter

Work = Callable[[], object]
_LOOP = "the papers' methods: eager torch, scikit-image and full-frame Farnebäck"


def baselines(colour: Frame, depth: Frame, lens: Lens) -> dict[str, tuple[str, float]]:
    """Each one's name and time, for the stages whose baselines' libraries are installed."""
    undistort = partial(_undistort, lens, colour.pixels, depth.pixels)
    flow = partial(_flow, colour.pixels)
    found = {"ingest": ("cv2.undistort", best_ms(undistort))}
    flow_ms = ("one full-frame Farnebäck call", best_ms(flow))
    found |= dict.fromkeys(("motion", "roughness", "textons"), flow_ms)
    superpixels = partial(_superpixels, depth.pixels)
    if importlib.util.find_spec("skimage"):
        found["depth"] = (
            "scikit-image's QuickShift, as the paper sets it",
            best_ms(superpixels, 1),
        )
    if importlib.util.find_spec("torch"):
        from slz_landing.training.stock import eager_kdpnet

        network = partial(eager_kdpnet(), colour.pixels)
        found["segmentation"] = ("KDP-Net in eager torch, on the whole frame", best_ms(network))
        if "depth" in found:
            jobs: list[Work] = [superpixels, undistort, network, flow]
            found["loop"] = (_LOOP, best_ms(partial(_on_two_threads, jobs), 1))
        found["network"] = ("LR-ASPP, on the same runtime and frame", _peer_ms(colour))
    return found


def _on_two_threads(jobs: list[Work]) -> None:
    """As many as our own loop has."""
    with ThreadPoolExecutor(2) as threads:
        for running in [threads.submit(job) for job in jobs]:
            running.result()


def _undistort(lens: Lens, *pictures: Array) -> object:
    return [cv2.undistort(x, lens.camera.matrix, np.array(lens.distortion)) for x in pictures]


def _flow(rgb: Array) -> object:
    """With the settings of OpenCV's own example."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    return cv2.calcOpticalFlowFarneback(grey, np.roll(grey, 3, 1), None, 0.5, 3, 15, 3, 5, 1.2, 0)


def _superpixels(depth_m: Array) -> object:
    from skimage.segmentation import quickshift

    values = depth_m[..., None].astype(float)
    return quickshift(values, kernel_size=3, max_dist=6, convert2lab=False)


def _peer_ms(frame: Frame) -> float:
    from slz_landing.training.stock import export_untrained

    with tempfile.TemporaryDirectory() as folder:
        export_untrained("lraspp", path := Path(folder, "lraspp.onnx"))
        config = SegmentationConfig(model=str(path))
        segmenter = Segmenter(config, enough_m_per_px=partial(enough_m_per_px, Config()))
    return best_ms(partial(segmenter, frame), 5)
