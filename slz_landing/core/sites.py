"""What the selector tells the commander, and the little that flows back."""

from dataclasses import dataclass
from enum import IntEnum

from slz_landing.core.arrays import Array


class Standing(IntEnum):
    LOOKOUT = 0
    """No place to land, but one from which to see new ground."""
    CANDIDATE = 1
    """Nothing speaks against it, but it has not been seen closely enough."""
    CONFIRMED = 2
    """Every fitted sensor has just cleared it from close by."""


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


@dataclass(frozen=True)
class SiteList:
    stamp_s: float
    """The latest time up to which every fitted camera has been heard."""
    resets: int
    sites: tuple[Site, ...]
    """Best first."""


@dataclass(frozen=True)
class Context:
    landing: bool = False
    site_id: int | None = None
