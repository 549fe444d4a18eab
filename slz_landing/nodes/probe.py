"""Listens to a vehicle on the bench, as the stack would. It sends PX4 nothing."""

import math
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy
from sensor_msgs import msg as sensor_msgs

from slz_landing.core.checks import Check
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.nodes import px4_link
from slz_landing.nodes.loop import Inlet, Loop
from slz_landing.nodes.messages import STREAM
from slz_landing.perception.ingest import Ingest
from slz_landing.px4.protocol import FROM_PX4, ORDERS_TO_PX4
from slz_landing.recordings.pictures import decode_picture, message_type
from slz_landing.recordings.sensors import stamp_s

_DISCOVERY_S = 2.0
_LEAST_HZ = {
    "VehicleLocalPosition": 10.0,
    "VehicleAttitude": 10.0,
    "VehicleStatus": 1.0,
    "BatteryStatus": 0.1,
    "FailsafeFlags": 0.1,
}
_LEAST_SENSOR_HZ, _OLDEST_S, _CLOCK_SLACK_S = 5.0, 0.2, 0.02
_AGENT = "start the Micro XRCE-DDS Agent here, and check px4.namespace and ROS_DOMAIN_ID"
_DRIVER = "start its driver, with FASTRTPS_DEFAULT_PROFILES_FILE set, and check the topic's name"


class Probe(Node):
    def __init__(self, config: Config) -> None:
        super().__init__("landing_doctor")
        self._config, self._loop = config, Loop(self)
        self._telemetry = px4_link.LiveTelemetry(self, config, FROM_PX4, time.time)
        self._loop.every(px4_link.READ_EVERY_S, self._telemetry.read, self.get_clock())
        self._ages_s: dict[str, list[float]] = defaultdict(list)
        self._latest: dict[str, Any] = {}
        self._seconds = 0.0
        for kind in FROM_PX4:
            px4_type, name = px4_link.type_and_topic(config.px4.namespace, kind)
            self._loop.wake_for(Inlet(self, px4_type, name, partial(self._on_px4, name), STREAM))
        kinds = {config.range.topic: "Range"} if config.range.topic else {}
        for camera in config.cameras.values():
            kinds |= {camera.topic: message_type(camera), camera.info_topic: "CameraInfo"}
        for name, kind in kinds.items():
            hear = partial(self._on_sensor, name)
            self._loop.wake_for(Inlet(self, getattr(sensor_msgs, kind), name, hear, STREAM))

    @property
    def is_armed(self) -> bool:
        return self._telemetry.autopilot(time.time()).armed

    def listen(self, seconds: float) -> None:
        for span_s in (_DISCOVERY_S, seconds):
            self._ages_s.clear()
            began_s = time.monotonic()
            while time.monotonic() < began_s + span_s:
                self._loop.turn()
            self._seconds = time.monotonic() - began_s

    def checks(self) -> Iterator[Check]:
        yield from self._px4_checks()
        range_topic = self._config.range.topic
        if self._ages_s[range_topic]:
            yield from self._stream_checks("rangefinder", range_topic)
        if (pose := self._telemetry.autopilot(time.time()).pose) is not None:
            height_m = self._telemetry.altimeter.height_m(pose, by_depth=False)
            found = "none from a rangefinder" if math.isnan(height_m) else f"{height_m:.2f} m"
            fix = "check range.topic, or PX4's own rangefinder, and lift the vehicle into its range"
            yield Check("height", not math.isnan(height_m), found, fix)
        for name, camera in self._config.cameras.items():
            yield from self._stream_checks(name, camera.topic)
            if camera.topic in self._latest:
                yield self._picture_check(name)

    def _on_px4(self, name: str, _: Any) -> None:
        """Only its rate counts, since PX4's clock need not agree with ours."""
        self._ages_s[name].append(0.0)

    def _on_sensor(self, name: str, message: Any) -> None:
        self._ages_s[name].append(time.time() - stamp_s(message))
        self._latest[name] = message

    def _px4_checks(self) -> Iterator[Check]:
        known = [name for name, _ in self.get_topic_names_and_types()]
        # PX4 v1.15 has no land detector to offer: disarming then ends the landing.
        for kind in (*(k for k in FROM_PX4 if k != "VehicleLandDetected"), *ORDERS_TO_PX4):
            name = px4_link.type_and_topic(self._config.px4.namespace, kind)[1]
            versions = re.escape(re.sub(r"_v\d+$", "", name)) + r"(_v\d+)?"
            others = [n for n in known if n != name and re.fullmatch(versions, n)]
            outgoing = kind in ORDERS_TO_PX4
            ends = (
                self.get_subscriptions_info_by_topic
                if outgoing
                else self.get_publishers_info_by_topic
            )(name)
            ends = [end for end in ends if end.node_name != "flight_recorder"]
            if others and not ends:
                fix = "build the px4_msgs branch that matches the firmware"
                yield Check(name, False, f"PX4 has {others[0]} instead", fix)
            elif not ends:
                fix = f"{_AGENT}; if other topics are there, add this one to PX4's dds_topics.yaml"
                yield Check(name, False, "not bridged", fix)
            elif outgoing:
                heard = any(
                    e.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT for e in ends
                )
                found = "PX4 listens" if heard else "only a reliable subscriber listens"
                yield Check(name, heard, found, _AGENT)
            else:
                fix = "px4_msgs may differ from the firmware, or the link may be too slow"
                yield self._rate_check(name, _LEAST_HZ.get(kind, 0.0), fix)

    def _rate_check(self, name: str, least_hz: float, fix: str) -> Check:
        rate_hz = len(self._ages_s[name]) / self._seconds
        found = f"{rate_hz:.1f} Hz" + f", of {least_hz:g} needed" * (rate_hz < least_hz)
        return Check(name, rate_hz >= least_hz, found, fix)

    def _stream_checks(self, sensor: str, name: str) -> Iterator[Check]:
        slow = "raise its rate, or give its driver the shipped DDS profile, which has room for it"
        yield self._rate_check(name, _LEAST_SENSOR_HZ, slow if self._ages_s[name] else _DRIVER)
        if self._ages_s[name]:
            age_s = statistics.median(self._ages_s[name])
            found = f"stamps are {1e3 * age_s:.0f} ms old on arrival"
            fix = "have its driver stamp with this computer's ROS time, at exposure"
            yield Check(f"{sensor} clock", -_CLOCK_SLACK_S < age_s < _OLDEST_S, found, fix)

    def _picture_check(self, name: str) -> Check:
        camera, telemetry = self._config.cameras[name], self._telemetry
        message, fix = (
            self._latest[camera.topic],
            "put that right, and hold the vehicle level, 1 to 2 m above a lit floor",
        )
        try:
            picture = decode_picture(message, self._latest.get(camera.info_topic), camera)
            view = (
                Ingest(camera, telemetry.poses, telemetry.altimeter)
                .frame(stamp_s(message), *picture)
                .view
            )
        except InputError as refusal:
            return Check(f"{name} picture", False, str(refusal), fix)
        found = f"{picture[0].shape[1]}x{picture[0].shape[0]}, calibrated, {view.height_m:.1f} m up"
        return Check(f"{name} picture", True, found, fix)
