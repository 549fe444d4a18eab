"""Our airframe as PX4's external simulator. PX4's clock moves only as samples are sent to it."""

import select
import socket
from contextlib import ExitStack

import numpy as np
from pymavlink.dialects.v20 import common as mavlink

from slz_landing.core.errors import InputError
from slz_landing.sim.px4.airframe import Airframe
from slz_landing.sim.px4.instruments import Instruments

_FIRST_PORT = 4560
_CONNECT_WITHIN_S, _ANSWER_WITHIN_S = 30.0, 0.05
_IMU_HZ = 240


class Physics:
    def __init__(
        self, stack: ExitStack, instance: int, airframe: Airframe, instruments: Instruments
    ) -> None:
        """Waits for that instance of PX4 SITL to connect. The link ends with `stack`."""
        self._airframe, self._instruments = airframe, instruments
        self._codec, self._throttles, self._in_step = mavlink.MAVLink(None), np.zeros(4), False
        port = _FIRST_PORT + instance
        try:
            with socket.create_server(("127.0.0.1", port)) as server:
                server.settimeout(_CONNECT_WITHIN_S)
                self._link = stack.enter_context(server.accept()[0])
        except OSError as error:
            raise InputError(
                f"no PX4 on port {port} ({error}): start it afresh, with "
                "`PX4_UXRCE_DDS_NS=sitl make px4_sitl none_iris`"
            ) from error
        self._link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def advance(self, floor_m: float, dt_s: float) -> None:
        for _ in range(round(dt_s * _IMU_HZ)):
            self._airframe.step(self._throttles, floor_m, 1 / _IMU_HZ)
            samples = self._instruments.sample(1 / _IMU_HZ)
            try:
                self._link.sendall(b"".join(sample.pack(self._codec) for sample in samples))
                self._hear_throttles()
            except ConnectionError as error:
                raise InputError("PX4 has stopped") from error

    def _hear_throttles(self) -> None:
        """While it boots, PX4 needs time to pass and answers nothing."""
        while select.select([self._link], [], [], _ANSWER_WITHIN_S * self._in_step)[0]:
            if not (data := self._link.recv(65536)):
                raise ConnectionResetError
            heard = self._codec.parse_buffer(data) or []
            if controls := [m.controls for m in heard if m.get_type() == "HIL_ACTUATOR_CONTROLS"]:
                self._throttles, self._in_step = np.clip(controls[-1][:4], 0, 1), True
                return
