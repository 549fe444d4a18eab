"""What the commands' arguments share."""

import argparse
from collections.abc import Callable

Command = Callable[[str, str], Callable[..., object]]
"""Takes a command's name and summary, and gives the function that adds an argument to it."""


def within(kind: type[int] | type[float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}, not {text}")
        return value

    return number


HEIGHT_LIMITS_M = (2, 150)
HEIGHT = within(float, *HEIGHT_LIMITS_M)
SEED, SCALE = within(int, 0, 2**32), within(float, 0.002, 10)
VIEWS, HFOV = within(int, 1, 10_000), within(float, 5, 150)
CONFIG = "a parameter file, as for the launch"
MODEL = "a model to use instead of the shipped one"
