"""What the selector tells the commander, and the little that flows back."""

import math
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from slz_landing.core.arrays import Array

_COASTING_S = 2.0
_LEAP_M = 0.45
_RISK_PER_M_FLOWN = 0.007
LOOKOUT_IDS = 1 << 30
"""Ids from here up are those of lookouts."""


def cost(risk: Array | float, distance_m: Array | float) -> Array | float:
    """What sites are ranked by."""
    return risk + _RISK_PER_M_FLOWN * distance_m


class Standing(IntEnum):
    LOOKOUT = 0
    """No place to land, but one from which to see new ground."""
    CANDIDATE = 1
    """Nothing speaks against it, but it has not been seen closely enough."""
    CONFIRMED = 2
    """Every working sensor has just cleared it from close by."""


@dataclass(frozen=True)
class Site:
    id: int
    position_enu_m: Array
    standing: Standing
    risk: float
    """From 0 to 1. It ranks sites, and is not a probability."""
    clearance_m: float
    """To the nearest hazard or unseen ground."""
    person_distance_m: float
    transit_up_m: float
    """The lowest level at which the straight way from the vehicle to the site is clear."""
    age_s: float
    """Of the evidence on the site, at the list's stamp."""
    drift_en_m: Array = field(default_factory=lambda: np.zeros(2))
    """The drift that its position allows for."""

    @property
    def chosen(self) -> "Chosen":
        return Chosen(self.id, self.position_enu_m, self.drift_en_m)

    def after(self, drift_en_m: Array) -> "Site":
        """Where its ground is now. A leap is no drift: the camera's count has begun again."""
        position_m = self.position_enu_m.astype(float)
        if math.hypot(*(moved_m := drift_en_m - self.drift_en_m).tolist()) < _LEAP_M:
            position_m[:2] += moved_m
        return replace(self, position_enu_m=position_m, drift_en_m=drift_en_m)


@dataclass(frozen=True)
class SiteList:
    stamp_s: float
    """The latest time up to which every working camera has been heard."""
    resets: int
    sites: tuple[Site, ...]
    """Best first."""
    lost_camera: str = ""
    """The name of a fitted camera that has fallen silent."""


@dataclass(frozen=True)
class Drift:
    """How far a fixed piece of ground has moved in the estimator's frame, jumps apart."""

    stamp_s: float = -math.inf
    offset_en_m: Array = field(default_factory=lambda: np.zeros(2))
    rate_en_mps: Array = field(default_factory=lambda: np.zeros(2))

    def offset_at(self, now_s: float) -> Array:
        """Without news it coasts smoothly to a stop."""
        return self.offset_en_m + _COASTING_S * (self.rate_en_mps - self.rate_at(now_s))

    def rate_at(self, now_s: float) -> Array:
        return self.rate_en_mps * math.exp(-max(now_s - self.stamp_s, 0.0) / _COASTING_S)


@dataclass(frozen=True)
class Chosen:
    """The site that the commander is flying to, as of now."""

    id: int
    position_enu_m: Array
    drift_en_m: Array


@dataclass(frozen=True)
class Context:
    landing: bool = False
    site: Chosen | None = None
    forced: bool = False
    """Time has run out, so the least harmful ground will do."""
    fence_centre_enu_m: Array | None = None

    @property
    def is_forced_landing(self) -> bool:
        """`forced` outlasts the landing, to tell how it ended."""
        return self.forced and self.landing

    @property
    def site_id(self) -> int | None:
        return self.site.id if self.site else None
