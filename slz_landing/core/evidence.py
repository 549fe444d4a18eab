"""What passes from the cameras to perception, and from perception to the ground map."""

import math
from dataclasses import dataclass

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View
from slz_landing.core.grid import Grid
from slz_landing.core.sites import Context, Drift

# Closer than this the view is smaller than a site, and frames say nothing of use.
BLIND_HEIGHT_M = 1.2


@dataclass(frozen=True)
class Frame:
    view: View
    pixels: Array
    """Undistorted: (H, W, 3) uint8 RGB, or (H, W) float32 metres with 0 or NaN for no return."""
    context: Context = Context()


@dataclass(frozen=True)
class SemanticEvidence:
    view: View
    """Its camera has the size of `meanings`."""
    meanings: Array
    """(3, h, w) probabilities, in the order of `surfaces.MEANINGS`."""
    metres_per_pixel: float
    """Of the picture that the network saw."""


@dataclass(frozen=True)
class DepthEvidence:
    """One point for each block of depth pixels."""

    view: View
    """Its camera has one pixel a block."""
    points_enu_m: Array
    """(h, w, 3); NaN without a return."""
    sigma_m: Array
    """(h, w) standard deviation of each point's height."""
    landable: Array
    """(h, w): part of a level, smooth patch."""
    range_m: float
    """Where a wide area has no return, nothing is nearer than this."""


@dataclass(frozen=True)
class Motion:
    """A deviation is infinite when its estimate is not valid."""

    view: View
    error_en_m: Array
    """Add it to the view's position, less the estimator's jumps, to get one fixed to the ground."""
    sigma_m: float
    chain: int
    """It rises when the track is lost: errors compare only within one chain."""
    on_site: bool
    """It was measured against the chosen site."""
    velocity_enu_mps: Array
    velocity_sigma_mps: float

    @property
    def valid(self) -> bool:
        return math.isfinite(self.sigma_m)


@dataclass(frozen=True)
class MotionEvidence:
    motion: Motion
    drift: Drift
    stirred_enu_m: Array | None = None
    """(N, 3) places where the picture has changed more than the camera's motion explains."""

    @property
    def view(self) -> View:
        return self.motion.view


@dataclass(frozen=True)
class Parallax:
    """Rasters on a grid from which the estimator's jumps have been taken out."""

    grid: Grid
    height_m: Array
    """Above the ground's plane; NaN where the two views could not be matched."""
    sigma_m: Array
    """What the two views' geometry allows; infinite outside either."""


@dataclass(frozen=True)
class Roughness:
    """The relief that textons predict within 2 m of each cell, on a grid as for parallax."""

    grid: Grid
    relief_m: Array
    familiar: Array
    """Elsewhere the prediction is a guess, and no evidence."""


@dataclass(frozen=True)
class RoughnessEvidence:
    view: View
    parallax: Parallax | None
    roughness: Roughness | None


Evidence = SemanticEvidence | DepthEvidence | MotionEvidence | RoughnessEvidence
