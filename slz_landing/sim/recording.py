"""A lockstep flight as a bag, with the topics that the recorder node would have heard."""

from pathlib import Path

from slz_landing.landing.status import Status
from slz_landing.px4.protocol import Message, topic
from slz_landing.recordings.sensors import stamp_fields
from slz_landing.sim.wire import sensor_messages
from slz_landing.sim.world import Readings, World


class Recording:
    def __init__(self, path: Path) -> None:
        # Here, so that a flight that is not recorded does not load rosbags.
        from slz_landing.recordings.bags import types, writer

        self._bag, self._px4_version = writer.BagWriter(path), types.px4_version

    def close(self) -> None:
        self._bag.close()

    def add_readings(self, world: World, readings: Readings) -> None:
        self.add_px4(world, readings.px4)
        for name, kind, stamp_s, fields in sensor_messages(world, readings):
            header = {"header": {"stamp": stamp_fields(stamp_s)}}
            if name:  # A player takes only full names, and a rangefinder's may be empty.
                full_name = f"/{name.removeprefix('/')}"
                self._bag.write(full_name, f"sensor_msgs/msg/{kind}", world.now_s, header | fields)

    def add_px4(self, world: World, messages: list[Message]) -> None:
        for kind, fields in messages:
            name = topic(world.trial.config.px4.namespace, kind, self._px4_version(kind))
            self._bag.write(name, f"px4_msgs/msg/{kind}", world.now_s, vars(fields))

    def add_status(self, world: World, status: Status) -> None:
        values = [{"key": key, "value": value} for key, value in status.values.items()]
        entry = {"level": not status.is_good, "message": status.reason, "values": values}
        fields = {"header": {"stamp": stamp_fields(world.now_s)}, "status": [entry]}
        self._bag.write("/slz/status", "diagnostic_msgs/msg/DiagnosticArray", world.now_s, fields)
