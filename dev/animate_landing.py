"""Make the README's animation: fly a generated landing, and film its page in Chromium."""

import io
import tempfile
from pathlib import Path

import numpy as np
from chromium import scrub, set_screen, start_chromium
from PIL import Image

from slz_landing.cli.main import main as slz

TARGET = Path(__file__).parents[1] / "docs" / "landing.webp"
SEED, WIDTH_PX, MAX_BYTES = 3, 900, 1_500_000
STEP_S, FRAME_MS, LAST_FRAME_MS = 0.4, 160, 1500


def film(page: Path) -> list[Image.Image]:
    """The slider, the map and the pictures, at each step of the flight."""
    with start_chromium() as browser:
        set_screen(browser, WIDTH_PX, WIDTH_PX)
        browser.get(page.as_uri())
        first, last = (browser.find_element("id", name).rect for name in ("transport", "ground"))
        box = (8, first["y"] - 10, WIDTH_PX - 8, last["y"] + last["height"] + 10)
        end_s = float(browser.execute_script("return document.getElementById('scrubber').max"))
        frames = []
        for seconds in (*np.arange(STEP_S, end_s, STEP_S).tolist(), end_s):
            scrub(browser, seconds)
            screen = Image.open(io.BytesIO(browser.get_screenshot_as_png()))
            frames.append(screen.convert("RGB").crop(box))
        return frames


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if status := slz(["sim", "--seed", str(SEED), "--fault", "walker", "--report", folder]):
            raise SystemExit(status)
        first, *rest = film(Path(folder, f"flight-{SEED}.html"))
    durations_ms, movie = [FRAME_MS] * len(rest) + [LAST_FRAME_MS], io.BytesIO()
    first.save(movie, "webp", save_all=True, append_images=rest, duration=durations_ms, quality=60)
    if movie.tell() > MAX_BYTES:
        raise SystemExit(f"{movie.tell()} bytes are too many for the README: raise STEP_S")
    TARGET.write_bytes(movie.getvalue())
    print(f"{TARGET}: {movie.tell()} bytes")


if __name__ == "__main__":
    main()
