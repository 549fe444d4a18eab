"""One HTML file that holds all that it needs. Its policy forbids it to load anything else."""

import base64
import hashlib
import html
import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

import cv2

from slz_landing.core.arrays import Array
from slz_landing.core.saving import replacing

_ENCODINGS = {"jpeg": (cv2.IMWRITE_JPEG_QUALITY, 65), "png": (cv2.IMWRITE_PNG_COMPRESSION, 4)}


def asset(name: str) -> str:
    return (files("slz_landing.report") / "web" / name).read_text(encoding="utf-8")


def data_uri(rgb: Array, form: str = "jpeg") -> str:
    encoded = cv2.imencode(f".{form}", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), _ENCODINGS[form])[1]
    return f"data:image/{form};base64,{base64.b64encode(encoded.tobytes()).decode()}"


def write_page(
    path: Path, title: str, body: str, scripts: Sequence[str] = (), data: object = None
) -> None:
    """`body` is markup, and `title` text. The named scripts find `data` in the element #data."""
    style, script = asset("style.css"), "\n".join(map(asset, scripts))
    page = Template(asset("page.html")).substitute(
        title=html.escape(title),
        body=body,
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        # With no "<" in it, nothing in the data can end its element.
        data=json.dumps(data, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c"),
    )
    with replacing(path) as partial:
        partial.write_text(page, encoding="utf-8", errors="replace")  # A path need not be Unicode.


def _hash(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
