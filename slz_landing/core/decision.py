"""A change of phase or of reason, as whoever watches a landing notes it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

PhaseOrName = TypeVar("PhaseOrName")


@dataclass(frozen=True)
class Decision(Generic[PhaseOrName]):
    seconds: float
    phase: PhaseOrName
    reason: str

    def says(self, phase: PhaseOrName, reason: str) -> bool:
        return (self.phase, self.reason) == (phase, reason)
