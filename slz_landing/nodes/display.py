"""The display node: what people watch. It reads the others' latest results, in its own thread."""

import array
from collections.abc import Callable, Sequence
from functools import partial

import cv2
from sensor_msgs.msg import CompressedImage

from slz_landing.core.arrays import Array
from slz_landing.core.evidence import DepthEvidence, MotionEvidence, SemanticEvidence
from slz_landing.core.sites import Context
from slz_landing.nodes import messages, topics
from slz_landing.nodes.base import ConfiguredNode
from slz_landing.nodes.diagnostics import SILENT, Diagnostics
from slz_landing.nodes.ingest import IngestNode
from slz_landing.nodes.markers import markers
from slz_landing.nodes.overlay import blank, captioned, overlay
from slz_landing.nodes.selector import SelectorNode
from slz_landing.nodes.shown import Spot, spots
from slz_landing.nodes.stage import StageNode
from slz_landing.nodes.transforms import transforms
from slz_landing.pipeline import CAMERA_OF

_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 80)


class DisplayNode(ConfiguredNode):
    def __init__(
        self, ingest: IngestNode, stages: Sequence[StageNode], selector: SelectorNode
    ) -> None:
        super().__init__("landing_display")
        self._ingest, self._selector = ingest, selector
        self._stages = {node.stage_name: node for node in stages}
        self._diagnostics = Diagnostics(ingest, stages, selector)
        names = (topics.MARKERS, topics.OVERLAY, topics.OVERLAY_JPEG)
        self._out = {name: topics.advertise(self, name) for name in names}
        self._out |= {
            name: topics.advertise(self, name, 10) for name in (topics.TF, topics.DIAGNOSTICS)
        }
        for period_s, show in (
            (1.0, self._show_diagnostics),
            (0.1, self._show_frames),
            (0.2, self._show_markers),
            (0.2, self._show_overlay),
        ):
            self.every(period_s, partial(self._try, show))

    def _try(self, show: Callable[[], None]) -> None:
        """A picture that fails must not end the process that a landing depends on."""
        try:
            show()
        except Exception as error:
            self.get_logger().error(f"{show.__name__} failed: {error!r}", throttle_duration_sec=5)

    def _is_watched(self, name: str) -> bool:
        return self._out[name].get_subscription_count() > 0

    def _show_diagnostics(self) -> None:
        self._out[topics.DIAGNOSTICS].publish(self._diagnostics.message(self.now_s()))

    def _show_frames(self) -> None:
        if self._is_watched(topics.TF) and (pose := self._ingest.poses.at(self.now_s())):
            latest = self._stages["motion"].latest if "motion" in self._stages else None
            motion = latest[1].motion if latest and isinstance(latest[1], MotionEvidence) else None
            self._out[topics.TF].publish(transforms(self.config, pose, motion))

    def _show_markers(self) -> None:
        if not self._is_watched(topics.MARKERS):
            return
        now_s, (shown, context, caption) = self.now_s(), self._state()
        pose = self._ingest.poses.at(now_s)
        header = messages.header(now_s, self.config.frames.world)
        places_m = context.fence_centre_enu_m, pose.position_enu_m if pose else None
        self._out[topics.MARKERS].publish(markers(header, self.config, shown, *places_m, caption))

    def _show_overlay(self) -> None:
        raw, packed = self._is_watched(topics.OVERLAY), self._is_watched(topics.OVERLAY_JPEG)
        if not (raw or packed):
            return
        picture, stamp_s, frame = self._drawn()
        if raw:
            self._out[topics.OVERLAY].publish(messages.image(picture, "rgb8", stamp_s, frame))
        if packed:
            jpeg = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), _JPEG)[1]
            self._out[topics.OVERLAY_JPEG].publish(
                CompressedImage(
                    header=messages.header(stamp_s, frame),
                    format="jpeg",
                    data=array.array("B", jpeg.tobytes()),
                )
            )

    def _drawn(self) -> tuple[Array, float, str]:
        """With its stamp and frame. It is by colour, else by depth, else says why it is blank."""
        shown, _, caption = self._state()
        for name in (name for name in ("segmentation", "depth") if name in self._stages):
            if latest := self._stages[name].latest:
                frame, evidence = latest
                assert isinstance(evidence, SemanticEvidence | DepthEvidence)
                picture = overlay(frame, evidence, shown, self.config.site_radius_m, caption)
                return picture, frame.view.stamp_s, messages.camera_frame(CAMERA_OF[name])
        faults = (f"{name}: {feed.condition}" for name, feed in self._ingest.feeds.items())
        picture = captioned(blank(), "; ".join([caption, *faults]))
        return picture, self.now_s(), self.config.frames.world

    def _state(self) -> tuple[list[Spot], Context, str]:
        status = self._selector.status
        context = status.context if status else Context()
        return list(spots(self._selector.sites, context)), context, str(status or SILENT)
