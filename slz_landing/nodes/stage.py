"""The perception nodes: one camera's frames in, evidence out."""

import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import (
    DepthEvidence,
    Evidence,
    Frame,
    MotionEvidence,
    RoughnessEvidence,
    SemanticEvidence,
)
from slz_landing.nodes import messages, px4_link, topics
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.ingest import Feed
from slz_landing.nodes.mailbox import Mailbox
from slz_landing.nodes.meter import Meter
from slz_landing.pipeline import CAMERA_OF, Stage
from slz_landing.px4.protocol import VISION_TO_PX4
from slz_landing.px4.vision import external_vision


class StageNode(ConfiguredNode):
    def __init__(self, name: str, stage: Stage, feed: Feed, outbox: Mailbox[Evidence]) -> None:
        super().__init__("depth_landability" if name == "depth" else name)
        self.stage_name, self._stage, self._feed, self._outbox = name, stage, feed, outbox
        self._frames, self.meter = feed.reader(), Meter()
        self._latest: tuple[Frame, Evidence] | None = None
        self._advertise()

    @property
    def latest(self) -> tuple[Frame, Evidence] | None:
        """The last evidence with its frame, unless the stage has fallen silent."""
        return None if self.meter.is_silent(self.now_s()) else self._latest

    def work(self) -> None:
        with self._feed.noting_refusals():
            for frame in self._frames.take():
                if evidence := self._stage(frame):
                    self._outbox.put(self.stage_name, evidence)
                    self._latest = frame, evidence
                    self._publish(evidence)
                self.meter.note(frame.view.stamp_s, self.now_s())

    def _advertise(self) -> None:
        self._pictures = topics.advertise(self, topics.PICTURES[self.stage_name])

    def _publish(self, evidence: Evidence) -> None:
        if self._pictures.get_subscription_count() and (share := _shade(evidence)) is not None:
            grey = (255 * np.clip(share, 0, 1)).astype(np.uint8)
            frame = (
                self.config.frames.world
                if isinstance(evidence, RoughnessEvidence)
                else messages.camera_frame(CAMERA_OF[self.stage_name])
            )
            self._pictures.publish(messages.image(grey, "mono8", evidence.view.stamp_s, frame))


class MotionNode(StageNode):
    def _advertise(self) -> None:
        self._odometry = topics.advertise(self, topics.ODOMETRY)
        self._drift = topics.advertise(self, messages.DRIFT)
        px4 = self.config.px4
        self._px4 = (
            px4_link.Sender(self, px4.namespace, VISION_TO_PX4) if px4.external_vision else None
        )

    def _publish(self, evidence: Evidence) -> None:
        assert isinstance(evidence, MotionEvidence)
        self._drift.publish(messages.drift_message(evidence.drift, self.config.frames.world))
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
        return evidence.roughness.relief_m[::-1] / topics.WHITE_RELIEF_M
    return None
