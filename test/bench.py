"""A commander on a bench."""

from dataclasses import replace

import numpy as np
from builders import pose

from slz_landing.core.config import Config
from slz_landing.core.sites import Site, SiteList, Standing
from slz_landing.core.vehicle import BRAKE, Autopilot, Mode, Origin
from slz_landing.landing.commander import TICK_S, Commander

SITE = Site(7, np.array([4.0, 0.0, 0.0]), Standing.CONFIRMED, 0.1, 3.0, 9.0, 6.0, 0.0)


class Bench:
    """A commander with an obedient autopilot, whose vehicle does exactly as it is told."""

    def __init__(self, height_m=8.0, **config):
        self.commander, self.now_s, self.lost = Commander(Config(**config)), 0.0, ""
        self.autopilot = Autopilot(
            (), pose(position=(0, 0, height_m)), height_m, Mode.HOLD, 0, True, False, False, False
        )
        self.sites, self.seeing, self.obeying = (SITE,), True, True
        self.position, self.origin, self.underfoot_m = np.array([0.0, 0.0, height_m]), Origin(), 0.0
        self.sent = []
        self.tick()

    def set(self, **changes):
        self.autopilot = replace(self.autopilot, **changes)

    def switch(self, mode):
        self.set(
            mode=mode, mode_changes=self.autopilot.mode_changes + (mode is not self.autopilot.mode)
        )

    def trigger(self):
        return self.commander.trigger(self.autopilot, self.now_s)

    def tick(self):
        self.now_s += TICK_S
        if self.autopilot.pose:
            estimate = pose(self.now_s, self.position + self.origin.shift_enu_m, origin=self.origin)
            self.set(pose=estimate, height_m=self.position[2] - self.underfoot_m)
        if self.seeing:
            shift = self.origin.shift_enu_m
            moved = [
                replace(
                    s,
                    position_enu_m=s.position_enu_m + shift,
                    transit_up_m=s.transit_up_m + shift[2],
                )
                for s in self.sites
            ]
            self.commander.receive(
                SiteList(self.now_s, self.origin.resets, tuple(moved), self.lost)
            )
        orders = self.commander.step(self.autopilot, self.now_s)
        self.sent.append(orders)
        if orders.setpoint and orders.setpoint is not BRAKE:
            self.position[:2] = orders.setpoint.position_en_m - self.origin.shift_enu_m[:2]
            self.position[2] += orders.setpoint.velocity_enu_mps[2] * TICK_S
        if orders.request and self.obeying:
            self.switch(orders.request)
        return orders

    def run(self, seconds):
        return [self.tick() for _ in range(round(seconds / TICK_S))]

    def until(self, phase):
        for _ in range(12000):
            if self.commander.phase is phase:
                return self
            self.tick()
        raise AssertionError(f"stuck in {self.commander.phase}: {self.commander.reason}")

    @property
    def requests(self):
        return [orders.request for orders in self.sent if orders.request]


def landing(phase, height_m=8.0, **config):
    bench = Bench(height_m, **config)
    assert bench.trigger() is None
    return bench.until(phase)
