"""The segmentation and depth landability nodes: one camera's frames in, evidence out."""

import numpy as np
from sensor_msgs.msg import Image

from slz_landing.core.evidence import DepthEvidence, Evidence
from slz_landing.nodes import messages
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.ingest import Feed
from slz_landing.nodes.mailbox import Mailbox
from slz_landing.pipeline import Stage

_NAMES = {"colour": ("segmentation", "slz/ground"), "depth": ("depth_landability", "slz/landable")}


class StageNode(ConfiguredNode):
    def __init__(self, camera: str, stage: Stage, feed: Feed, outbox: Mailbox[Evidence]) -> None:
        name, topic = _NAMES[camera]
        super().__init__(name)
        self._camera, self._stage, self._feed, self._outbox = camera, stage, feed, outbox
        self._pictures = self.create_publisher(Image, topic, 1)

    def work(self) -> None:
        with self._feed.noting_refusals():
            if frame := self._feed.next_frame():
                evidence = self._stage(frame)
                self._outbox.put(self._camera, evidence)
                if self._pictures.get_subscription_count():
                    self._show(evidence)

    def _show(self, evidence: Evidence) -> None:
        share = evidence.landable if isinstance(evidence, DepthEvidence) else evidence.meanings[0]
        grey = (255 * np.clip(share, 0, 1)).astype(np.uint8)
        self._pictures.publish(messages.image(grey, "mono8", evidence.view.stamp_s, self._camera))
