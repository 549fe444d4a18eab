"""What a model file says of itself, and what any runtime gives for it."""

from typing import Literal, Protocol

from pydantic import BaseModel, PositiveFloat, PositiveInt

from slz_landing.core.arrays import Array

METADATA_KEY = "slz_landing"
INPUT = "rgb"
SIDE_MULTIPLE_PX, MIN_SIDE_PX, OUTPUT_STRIDE = 32, 64, 4
MAX_FRAME_PIXELS = 640 * 480
"""No stage looks at more of a colour frame in flight, so ingest need keep no more."""
Output = Literal["classes", "meanings"]


class ModelFacts(BaseModel):
    format_version: Literal[1]
    classes: list[str]
    meanings: dict[str, list[int]]
    scale_range_m_per_px: tuple[PositiveFloat, PositiveFloat]
    network: str = "kdpnet"
    frame_pixels: PositiveInt = MAX_FRAME_PIXELS
    """In flight, a larger frame is shrunk to this."""
    temperature: PositiveFloat | None = None
    """By which calibration divided the logits."""


class Runtime(Protocol):
    description: str

    def infer(self, rgb: Array, output: Output) -> Array:
        """(channels, H/4, W/4) probabilities for (H, W, 3) uint8 RGB, valid until the next call."""
