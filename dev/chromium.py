"""A headless Chromium for the report pages: for their tests, and for the README's animation."""

import os
import shutil

from selenium import webdriver

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--hide-scrollbars",
)


def start_chromium() -> webdriver.Chrome:
    """FileNotFoundError if it is not installed: Selenium is never left to download one."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (browser and driver):
        raise FileNotFoundError(
            "needs chromium and chromedriver on PATH (Debian: chromium, chromium-driver)"
        )
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in _FLAGS:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # As root it will not start otherwise.
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(options=options, service=webdriver.ChromeService(driver))


def set_screen(browser: webdriver.Chrome, width: int, height: int, scheme: str = "light") -> None:
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


def scrub(browser: webdriver.Chrome, seconds: float) -> None:
    """Move a flight page's slider, and wait for its pictures."""
    browser.execute_script(
        """const slider = document.getElementById("scrubber");
        slider.value = arguments[0];
        slider.dispatchEvent(new Event("input"));
        const shown = document.querySelectorAll("img[src], image[href]");
        return Promise.all([...shown].map((image) => image.decode()));""",
        seconds,
    )
