"""New evidence counts for more the sharper it is beside the old."""

from slz_landing.core.jit import kernel

AGEING = 1.05
"""With each new view, the best earlier one counts as this much coarser."""
_STEADY_GAIN = 0.3


@kernel
def sharpness_gain(old_blur: float, new_blur: float) -> float:
    """The weight of new evidence: all where there was none, little if it is the coarser."""
    ratio = (new_blur / old_blur) ** 2
    return _STEADY_GAIN / (_STEADY_GAIN + (1.0 - _STEADY_GAIN) * ratio)
