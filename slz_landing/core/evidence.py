"""What passes from the cameras to perception, and from perception to the ground map."""

from dataclasses import dataclass

from slz_landing.core.arrays import Array
from slz_landing.core.camera import View

# Closer than this the view is smaller than a site, and frames say nothing of use.
BLIND_HEIGHT_M = 1.2


@dataclass(frozen=True)
class Frame:
    view: View
    pixels: Array
    """Undistorted: (H, W, 3) uint8 RGB, or (H, W) float32 metres with 0 or NaN for no return."""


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


Evidence = SemanticEvidence | DepthEvidence
