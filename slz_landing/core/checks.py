"""One finding of `slz doctor`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    found: str
    fix: str
    """What to do if it is not ok."""
