"""What an airframe's IMU, compass, barometer and GPS read, as PX4's HIL messages."""

import math
from typing import Any

import numpy as np
from pymavlink.dialects.v20 import common as mavlink

from slz_landing.px4.frames import FRD_FROM_FLU, swap_ned_enu
from slz_landing.sim.avionics import Estimate
from slz_landing.sim.px4.airframe import Airframe
from slz_landing.sim.vehicle import Drift

# PX4 checks the compass against its model of the Earth's field, so place and field go together.
_LATITUDE_DEG, _LONGITUDE_DEG, _ALTITUDE_M = 47.3977, 8.5456, 488.0
_FIELD_ENU_GAUSS = np.array([0.0121, 0.2153, -0.4306])
_M_PER_DEG = math.radians(6_371_000)
_NOISE = np.array([*[0.05] * 3, *[0.002] * 3, *[0.002] * 3, 0.015])
"""Of acceleration (m/s²), rate (rad/s), field (gauss) and pressure (hPa)."""
_IMU, _COMPASS_AND_BAROMETER = 0x003F, 0x1BC0
_SLOW_EVERY, _GPS_EVERY = 4, 24
_GPS_WANDER_M, _GPS_WANDER_S, _GPS_NOISE_MPS = np.array([0.15, 0.15, 0.25]), 60.0, 0.03
_FIX_3D, _UNKNOWN = 3, 65535


class Instruments:
    def __init__(self, airframe: Airframe, estimate: Estimate, rng: np.random.Generator) -> None:
        self._airframe, self._estimate, self._rng = airframe, estimate, rng
        self._wander = Drift(rng, _GPS_WANDER_M, _GPS_WANDER_S)
        self._samples = 0

    def sample(self, dt_s: float) -> list[Any]:
        """The IMU's message comes last, since it is what advances PX4's clock."""
        self._samples += 1
        stamp_us, body = round(self._samples * dt_s * 1e6), self._airframe
        vectors_flu = [
            body.specific_force_flu_mps2,
            body.rate_flu_radps,
            _FIELD_ENU_GAUSS @ body.world_from_body,
        ]
        altitude_m = _ALTITUDE_M + body.position_enu_m[2]
        pressure_hpa = 1013.25 * (1 - 2.25577e-5 * altitude_m) ** 5.25588
        readings = np.append(vectors_flu @ FRD_FROM_FLU.T, pressure_hpa)
        readings += _NOISE * self._rng.standard_normal(len(_NOISE))
        fresh = _IMU | _COMPASS_AND_BAROMETER * (self._samples % _SLOW_EVERY == 0)
        sensors = mavlink.MAVLink_hil_sensor_message(
            stamp_us, *readings.tolist(), 0.0, altitude_m, 15.0, fresh
        )
        if self._samples % _GPS_EVERY or not self._estimate.has_gps:
            return [sensors]
        return [self._fix(stamp_us, _GPS_EVERY * dt_s), sensors]

    def _fix(self, stamp_us: int, dt_s: float) -> Any:
        body, drift_mps = self._airframe, self._estimate.drift_enu_mps
        offset_m = self._estimate.gps_offset_enu_m
        offset_m += drift_mps * dt_s
        east_m, north_m, up_m = body.position_enu_m + offset_m + self._wander.step(dt_s)
        velocity_mps = body.velocity_enu_mps + drift_mps + self._rng.normal(0, _GPS_NOISE_MPS, 3)
        north_cmps, east_cmps, down_cmps = (round(100 * v) for v in swap_ned_enu(velocity_mps))
        east_deg = east_m / _M_PER_DEG / math.cos(math.radians(_LATITUDE_DEG))
        return mavlink.MAVLink_hil_gps_message(
            time_usec=stamp_us,
            fix_type=_FIX_3D,
            lat=round(1e7 * (_LATITUDE_DEG + north_m / _M_PER_DEG)),
            lon=round(1e7 * (_LONGITUDE_DEG + east_deg)),
            alt=round(1e3 * (_ALTITUDE_M + up_m)),
            eph=70,
            epv=110,
            vel=round(math.hypot(north_cmps, east_cmps)),
            vn=north_cmps,
            ve=east_cmps,
            vd=down_cmps,
            cog=_UNKNOWN,
            satellites_visible=14,
        )
