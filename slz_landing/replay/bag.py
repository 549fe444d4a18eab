"""A bag through the whole stack, on the bag's own clock, so the same bag gives the same result."""

import math
from collections.abc import Callable
from typing import Any

from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.core.vehicle import Pose
from slz_landing.landing.commander import TICK_S, Commander
from slz_landing.landing.shadow import Shadow
from slz_landing.landing.states import Phase
from slz_landing.landing.status import Status
from slz_landing.pipeline import Picture, Pipeline
from slz_landing.recordings import sensors
from slz_landing.recordings.bags.reader import Bag
from slz_landing.recordings.bags.topics import Inputs
from slz_landing.recordings.pictures import decode_picture
from slz_landing.replay.summary import Summary

# Ticking through a longer silence would change nothing more.
_LONGEST_SILENCE_S = 30.0
_HAIR_S = 1e-4
_POSE_LAG_S = 1.0


class BagReplay:
    def __init__(
        self, bag: Bag, inputs: Inputs, wire: Callable[[Config, Commander], Pipeline] = Pipeline
    ) -> None:
        self._bag, self._inputs, self._shadow = bag, inputs, Shadow(inputs.config)
        self.stack, self.summary = wire(inputs.config, self._shadow), Summary()
        self.unreadable = 0
        """How many messages were damaged, and skipped."""
        self._early: dict[str, Any] = {}
        self._infos: dict[str, Any] = {}
        self._pose: Pose | None = None
        self._range: tuple[float, float] | None = None
        self._start_s = self._tick_s = math.nan

    def run(self, progress: Callable[[], object]) -> Summary:
        bag, roles, cameras = self._bag, self._inputs.roles, self._inputs.config.cameras
        info_topics = {camera.info_topic for camera in cameras.values()}
        errors: dict[str, InputError] = {}
        read = set()
        for topic, time_ns, data in bag.records({*roles, *info_topics}):
            self._tick_until(now_s := time_ns * 1e-9)
            progress()
            try:
                message = bag.decode(topic, data)
            except InputError as error:
                self.unreadable += 1
                errors[topic.name] = error
                continue
            read.add(topic.name)
            if topic.name in roles:
                self._receive(roles[topic.name], message, now_s)
            else:
                self._infos[topic.name] = message
        for name in sorted(errors.keys() - read):
            raise errors[name]
        self._tick_until(self._tick_s + 2 * _HAIR_S)
        if not self.summary.frames:
            causes = "; ".join(f"{name}: {why}" for name, why in self.stack.refusals.items())
            raise InputError(f"{bag.path}: has no usable picture: {causes}")
        return self.summary

    def _receive(self, role: str, message: Any, now_s: float) -> None:
        telemetry = self.stack.telemetry
        if role in self._inputs.config.cameras:
            # A pose that was computed from the pictures arrives after them.
            posed = self._pose and self._pose.stamp_s >= sensors.stamp_s(message)
            if posed or "pose" not in self._inputs.roles.values():
                self._receive_picture(role, message)
            else:
                self._early.setdefault(role, message)
        elif role == "range":
            self._range = (sensors.stamp_s(message), sensors.decode_range(message))
            telemetry.receive_range(*self._range)
        elif role == "pose":
            self._receive_pose(message, now_s)
        elif role == "status":
            self._shadow.hear(Status.of(message).phase)
        else:
            telemetry.receive(role, message, now_s)

    def _receive_pose(self, message: Any, now_s: float) -> None:
        if (pose := sensors.decode_pose(message, self._pose)) is None:
            return
        self._pose = pose
        self.stack.telemetry.receive_pose(pose, now_s)
        if self._range:
            self.stack.telemetry.receive_range(*self._range)
        for name, picture in list(self._early.items()):
            if not 0 < sensors.stamp_s(picture) - pose.stamp_s < _POSE_LAG_S:
                self._receive_picture(name, self._early.pop(name))

    def _receive_picture(self, name: str, message: Any) -> None:
        stack, camera = self.stack, self._inputs.config.cameras[name]
        stamp_s = sensors.stamp_s(message)
        if not stack.pacers[name].wants(stamp_s):
            return
        try:
            picture = decode_picture(message, self._infos.get(camera.info_topic), camera)
        except InputError as refusal:
            stack.refusals[name] = str(refusal)
            return
        stack.receive_pictures([Picture(name, stamp_s, *picture)])
        self.summary.frames += name not in stack.refusals

    def _tick_until(self, now_s: float) -> None:
        if math.isnan(self._start_s):
            self._start_s = self._tick_s = now_s
        for _ in range(round(_LONGEST_SILENCE_S / TICK_S)):
            if self._tick_s > now_s - _HAIR_S:
                return
            self.stack.select()
            self.stack.command(self._tick_s)
            if (shadow := self._shadow).phase is not Phase.IDLE:
                seconds = self._tick_s - self._start_s
                self.summary.note(seconds, shadow.phase.name, shadow.reason, shadow.site)
            self.stack.on_tick(self._tick_s)
            self._tick_s += TICK_S
        self._tick_s = now_s
