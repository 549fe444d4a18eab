"""Where the shipped models and configuration are, in a checkout and when installed."""

from pathlib import Path

from slz_landing.core.errors import InputError


def shipped_file(relative: str) -> Path:
    package = Path(__file__).resolve().parents[1]
    for root in (package.parent, *(prefix / "share" / package.name for prefix in package.parents)):
        if (root / "package.xml").exists() and (root / relative).exists():
            return root / relative
    raise InputError(f"{relative} is missing from this installation of {package.name}")
