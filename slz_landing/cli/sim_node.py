"""The simulated world as a ROS node: it stands where PX4 and the camera drivers would."""

import array
import time
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosgraph_msgs.msg import Clock
from sensor_msgs import msg as sensor_msgs
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, Range
from std_srvs.srv import Trigger

from slz_landing.landing.states import Phase
from slz_landing.landing.status import Status
from slz_landing.nodes import messages, px4_link
from slz_landing.px4.protocol import FROM_PX4, TO_PX4
from slz_landing.recordings import sensors
from slz_landing.sim.flight import Flight
from slz_landing.sim.stopwatch import Stopwatch
from slz_landing.sim.wire import sensor_messages
from slz_landing.sim.world import STEP_S, Readings, World

PX4_OUTPUT = QoSProfile(
    depth=1, reliability=ReliabilityPolicy.BEST_EFFORT, durability=DurabilityPolicy.TRANSIENT_LOCAL
)
_LATE_S = 0.1
_EVENTS_PER_STEP = 4


class SimNode(Node):
    def __init__(self, world: World, namespace: str, px4: bool) -> None:
        """With `px4`, PX4's topics are left to PX4."""
        super().__init__("simulator", namespace=namespace)
        self.world = world
        self.world.warm_up()
        self.flight = Flight(self.world)
        self.waiting_for = "the commander has not started"
        config = world.trial.config
        told, heard = ((), ()) if px4 else ((*FROM_PX4, "VehicleCommandAck"), TO_PX4)
        self._px4 = px4_link.Sender(self, config.px4.namespace, told, PX4_OUTPUT)
        px4_link.subscribe(self, config.px4.namespace, heard, self._on_px4)
        self._clock_out = self.create_publisher(Clock, "clock", 1) if world.keeps_own_time else None
        self._frames = {camera.topic: name for name, camera in config.cameras.items()}
        self._frames |= {camera.info_topic: name for name, camera in config.cameras.items()}
        self._sensors = {
            config.range.topic: self.create_publisher(Range, config.range.topic, messages.STREAM)
        }
        for camera in config.cameras.values():
            for kind, name in ((Image, camera.topic), (CameraInfo, camera.info_topic)):
                self._sensors[name] = self.create_publisher(kind, name, messages.LATEST)
        self.create_subscription(DiagnosticArray, messages.STATUS, self._on_status, 10)
        self.create_subscription(PointCloud2, messages.SITES, self._on_sites, messages.STREAM)
        self._land = self.create_client(Trigger, messages.LAND)
        self._call: Any = None
        self.stopwatch = Stopwatch()
        self._spinner = SingleThreadedExecutor()
        self._spinner.add_node(self)
        if not world.keeps_own_time:
            world.start_s = time.time()

    def advance(self) -> None:
        """Handle messages until the world's next step is due, then take that step."""
        if self._clock_out:
            for _ in range(_EVENTS_PER_STEP):
                self._spinner.spin_once(timeout_sec=0.0)
            self._publish(self.world.step())
            self._clock_out.publish(Clock(clock=messages.header(self.world.now_s).stamp))
            return
        self._spinner.spin_once(timeout_sec=0.0)
        while (wait_s := self.world.now_s + STEP_S - time.time()) > 0:
            self._spinner.spin_once(timeout_sec=wait_s)
        self._publish(self.world.step(expose=wait_s > -_LATE_S))

    def now_s(self) -> float:
        """On the clock that the nodes follow."""
        return self.world.now_s if self.world.keeps_own_time else time.time()

    def trigger_when_ready(self) -> None:
        if (
            not self.waiting_for
            and self._land.service_is_ready()
            and (self._call is None or self._call.done())
        ):
            self._call = self._land.call_async(Trigger.Request())

    def _on_px4(self, kind: str, message: Any) -> None:
        self.world.receive(kind, message)

    def _on_status(self, message: DiagnosticArray) -> None:
        status = Status.of(message)
        self.waiting_for = self.world.autopilot.waiting_for or status.waiting_for
        if self.flight.began_s is None and status.phase is not Phase.IDLE:
            self.flight.begin()
        if status.phase is Phase.SURVEY:
            self.stopwatch.site_dropped(sensors.stamp_s(message))
        self.flight.watch(status.phase, status.reason, status.context)

    def _on_sites(self, cloud: PointCloud2) -> None:
        if self.flight.began_s is not None:
            self.stopwatch.sites(self.now_s(), sensors.stamp_s(cloud))

    def _publish(self, readings: Readings) -> None:
        self._px4.send(readings.px4)
        for name, kind, stamp_s, fields in sensor_messages(self.world, readings):
            if kind == "Image":
                fields["data"] = array.array("B", fields["data"].tobytes())
                self.stopwatch.exposure(stamp_s)
            header = messages.header(stamp_s, self._frames.get(name, "rangefinder"))
            self._sensors[name].publish(getattr(sensor_msgs, kind)(header=header, **fields))
