"""The perception nodes: one camera's frames in, evidence out."""

import numpy as np
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Image

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import (
    DepthEvidence,
    Evidence,
    MotionEvidence,
    RoughnessEvidence,
    SemanticEvidence,
)
from slz_landing.nodes import messages, px4_link
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.ingest import Feed
from slz_landing.nodes.mailbox import Mailbox
from slz_landing.pipeline import CAMERA_OF, Stage
from slz_landing.px4.protocol import VISION_TO_PX4
from slz_landing.px4.vision import external_vision

_PICTURES = {"segmentation": "slz/ground", "depth": "slz/landable", "roughness": "slz/roughness"}
_WHITE_RELIEF_M = 2.55


class StageNode(ConfiguredNode):
    def __init__(self, name: str, stage: Stage, feed: Feed, outbox: Mailbox[Evidence]) -> None:
        super().__init__("depth_landability" if name == "depth" else name)
        self._name, self._stage, self._feed, self._outbox = name, stage, feed, outbox
        self._frames = feed.reader()
        self._advertise()

    def work(self) -> None:
        with self._feed.noting_refusals():
            for frame in self._frames.take():
                if evidence := self._stage(frame):
                    self._outbox.put(self._name, evidence)
                    self._publish(evidence)

    def _advertise(self) -> None:
        self._pictures = self.create_publisher(Image, _PICTURES[self._name], 1)

    def _publish(self, evidence: Evidence) -> None:
        if self._pictures.get_subscription_count() and (share := _shade(evidence)) is not None:
            grey = (255 * np.clip(share, 0, 1)).astype(np.uint8)
            self._pictures.publish(
                messages.image(grey, "mono8", evidence.view.stamp_s, CAMERA_OF[self._name])
            )


class MotionNode(StageNode):
    def _advertise(self) -> None:
        self._odometry = self.create_publisher(Odometry, "slz/odometry", 1)
        self._drift = self.create_publisher(Odometry, messages.DRIFT, 1)
        px4 = self.config.px4
        self._px4 = (
            px4_link.Sender(self, px4.namespace, VISION_TO_PX4) if px4.external_vision else None
        )

    def _publish(self, evidence: Evidence) -> None:
        assert isinstance(evidence, MotionEvidence)
        self._drift.publish(messages.drift_message(evidence.drift))
        if self._px4:
            self._px4.send(external_vision(evidence.motion))
        if self._odometry.get_subscription_count():
            self._odometry.publish(messages.odometry(evidence.motion))


def _shade(evidence: Evidence) -> Array | None:
    if isinstance(evidence, DepthEvidence):
        return evidence.landable
    if isinstance(evidence, SemanticEvidence):
        return np.asarray(evidence.meanings[0])
    if isinstance(evidence, RoughnessEvidence) and evidence.roughness:
        return evidence.roughness.relief_m[::-1] / _WHITE_RELIEF_M
    return None
