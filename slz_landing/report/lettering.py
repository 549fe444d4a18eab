"""Words on pictures."""

from slz_landing.core.drawing import write

__all__ = ["write"]
