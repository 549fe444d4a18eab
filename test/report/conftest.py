import os
import runpy
from types import SimpleNamespace

import numpy as np
import pytest
from builders import CAMERA, ROOT

from slz_landing.cli.main import main
from slz_landing.cli.sim import fly_lockstep
from slz_landing.core.config import Config
from slz_landing.report.journal import Journal
from slz_landing.report.sim_page import write_sim_page
from slz_landing.sim.faults import Fault
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.scene import Scene, save_scene
from slz_landing.sim.scoring import Referee
from slz_landing.sim.world import Trial


@pytest.fixture(scope="session")
def watched(tmp_path_factory):
    """A landing by both cameras, from over a roof and through an estimator reset, and its page."""
    scene, start_m = generate_scene(3), np.array([63.7, 8.0, 7.0])
    trial = Trial(scene, Config(), start_m, 3, (Fault.ESTIMATOR_RESET,), CAMERA)
    flight = fly_lockstep(trial, lambda _: None, None, journal := Journal())
    result = flight.result(Referee(scene))
    return flight, write_sim_page(tmp_path_factory.mktemp("page"), journal, flight, result, None)


@pytest.fixture(scope="session")
def failed_campaign(tmp_path_factory):
    """One landing by depth alone on a lake, which it takes for ground. The name is hostile."""
    folder = tmp_path_factory.mktemp("campaign")
    labels = np.zeros((300, 300), np.uint8)
    labels[:25, :25] = 1
    lake = Scene(0.2, np.zeros(labels.shape, np.float32), None, labels, {0: "water", 1: "grass"})
    save_scene(lake, scene := folder / '<img src=x> "$lake" & co')
    words = [scene, "--share", 0.01, "--seed", 24, "--jobs", 1, "--out", folder / "flown.jsonl"]
    assert main(["campaign", *map(str, words), "--report", str(folder / "pages")]) == 0
    return folder, scene


@pytest.fixture(scope="session")
def chromium():
    try:
        tools = SimpleNamespace(**runpy.run_path(str(ROOT / "dev/chromium.py")))
        tools.browser = tools.start_chromium()
    except (FileNotFoundError, ModuleNotFoundError) as missing:
        (pytest.fail if os.environ.get("SLZ_REQUIRE_BROWSER") else pytest.skip)(str(missing))
    yield tools
    tools.browser.quit()
