"""Times the real nodes from outside, by their messages."""

import math

import numpy as np

_TOGETHER_S = 0.1


class Stopwatch:
    def __init__(self) -> None:
        self._exposures_s: list[float] = []
        self._lists_s: dict[float, float] = {}
        self._setpoints_s: list[float] = []
        self._stops_s: list[float] = []
        self._drops_s: list[float] = []
        self._was_descending = False

    def exposure(self, stamp_s: float) -> None:
        self._exposures_s.append(stamp_s)

    def sites(self, now_s: float, stamp_s: float) -> None:
        self._lists_s.setdefault(stamp_s, now_s)

    def setpoint(self, now_s: float, descending: bool) -> None:
        self._setpoints_s.append(now_s)
        if self._was_descending and not descending:
            self._stops_s.append(now_s)
        self._was_descending = descending

    def site_dropped(self, now_s: float) -> None:
        self._drops_s.append(now_s)

    def figures(self, intruded_s: float | None) -> dict[str, float]:
        """Those that the flight gave enough to measure."""
        figures: dict[str, float] = {}
        if len(self._lists_s) > 1:
            stamps_s, arrivals_s = np.array(list(self._lists_s.items())).T
            figures["loop_hz"] = (len(arrivals_s) - 1) / np.ptp(arrivals_s)
            figures["image_to_sites_p95_ms"] = 1e3 * np.percentile(arrivals_s - stamps_s, 95)
        if len(self._setpoints_s) > 1:
            figures["longest_setpoint_gap_ms"] = 1e3 * np.diff(self._setpoints_s).max()
        if intruded_s is not None:
            # Only a stop that goes with giving up the site is a reaction.
            seen_s = next((at_s for at_s in self._exposures_s if at_s > intruded_s), math.inf)
            dropped_s = next((at_s for at_s in self._drops_s if at_s > seen_s), math.inf)
            for stop_s in self._stops_s:
                if stop_s > seen_s and abs(stop_s - dropped_s) < _TOGETHER_S:
                    figures["reaction_ms"] = 1e3 * (stop_s - seen_s)
        return {name: round(float(value), 1) for name, value in figures.items()}
