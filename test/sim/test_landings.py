"""Whole landings in lockstep."""

import math
from dataclasses import replace

import numpy as np
import pytest
from builders import CAMERA, COLOUR_ONLY, DEPTH_ONLY, block, terrain

from slz_landing.core.config import Config
from slz_landing.core.surfaces import Surface
from slz_landing.px4.protocol import NavState
from slz_landing.sim.faults import Fault
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.lockstep import fly
from slz_landing.sim.scene import load_scene
from slz_landing.sim.scoring import Referee
from slz_landing.sim.world import Trial

HOUSE = terrain(block(30, 30, 4, 5.0))


@pytest.fixture(scope="module")
def place():
    return generate_scene(1)


def land(scene, start, config=None, faults=(), **options):
    trial = Trial(scene, config or Config(), np.array(start, float), 0, faults, **options)
    return fly(trial).result(Referee(scene))


def over(scene, surface, height_m):
    rows, columns = np.nonzero(scene.labels == surface)
    return (*scene.centres(rows[len(rows) // 2], columns[len(rows) // 2]), height_m)


@pytest.mark.parametrize(
    ("config", "hazard"),
    [(COLOUR_ONLY, Surface.ROOF), (DEPTH_ONLY, Surface.TREE)],
)
def test_either_camera_alone_lands_safely_from_over_a_hazard(place, config, hazard):
    result = land(place, over(place, hazard, 14), config)
    assert result["safe"], result
    assert math.dist(result["touchdown"], result["target"]) < 0.5


def test_a_flight_repeats_exactly_and_does_not_depend_on_labels():
    labelled = replace(
        HOUSE, labels=np.zeros(HOUSE.heights_m.shape, np.uint8), class_names={0: "water"}
    )
    first, second = (
        land(scene, (30, 30, 9), DEPTH_ONLY, camera=CAMERA) for scene in (HOUSE, labelled)
    )
    assert first["touchdown"] == second["touchdown"]
    assert (first["safe"], second["safe"]) == (True, False)


def test_it_leaves_a_roof_that_fills_the_view():
    result = land(
        terrain(block(50, 50, 16, 7.0), 100.0, 0.2), (50, 50, 10), DEPTH_ONLY, camera=CAMERA
    )
    assert result["safe"], result


def test_it_climbs_over_a_wall_taller_than_its_start():
    def pen(east, north):
        out = np.maximum(abs(east - 30), abs(north - 30))
        return np.where(out < 7, 0.4 * np.sin(5 * east), 16.0 * (out < 8))

    result = land(terrain(pen), (30, 30, 10), DEPTH_ONLY, camera=CAMERA)
    assert result["safe"], result


def test_an_offset_and_turned_camera_lands_as_well():
    mounting = {"position_flu_m": (0.15, -0.1, -0.05), "rotation_rpy_deg": (4, -8, 90)}
    result = land(
        HOUSE, (30, 30, 9), Config(colour={"enabled": False}, depth=mounting), camera=CAMERA
    )
    assert result["safe"], result


@pytest.mark.parametrize(("force", "outcome"), [(False, "handed_back"), (True, "forced")])
def test_with_nowhere_safe_it_takes_the_least_harmful_ground_if_it_may(force, outcome):
    def hillside(east, north):
        return 0.25 * north + np.where(east < 32, 0.5 * np.sin(3 * east), 0.0)

    flight = {"search_radius_m": 8, "time_limit_s": 20, "force_landing": force}
    config = Config(colour={"enabled": False}, flight=flight)
    result = land(terrain(hillside), (30, 30, 12), config, camera=CAMERA)
    assert (result["outcome"], result["safe"]) == (outcome, False)
    assert result["touchdown"][0] > 33 if force else result["touchdown"] is None


def test_it_lands_from_far_above_the_depth_cameras_range():
    assert land(HOUSE, (30, 30, 120), DEPTH_ONLY, camera=CAMERA)["safe"]


@pytest.mark.parametrize(
    ("fault", "outcome", "reason"),
    [
        (Fault.ESTIMATOR_RESET, "landed", "touchdown"),
        (Fault.RANGE_LOSS, "landed", "touchdown"),
        (Fault.GPS_DRIFT, "landed", "touchdown"),
        (Fault.LOW_BATTERY, "landed", "touchdown"),
        (Fault.INTRUDER, "landed", "touchdown"),
        (Fault.DEPTH_LOSS, "handed_back", "not fresh"),
        (Fault.GPS_LOSS, "handed_back", "failsafe"),
        (Fault.LINK_LOSS, "handed_back", "nothing heard from PX4"),
        (Fault.PILOT_TAKEOVER, "handed_back", "sticks"),
    ],
)
def test_a_fault_ends_in_a_safe_landing_or_a_hand_back(fault, outcome, reason):
    result = land(HOUSE, (30, 30, 11), DEPTH_ONLY, (fault,), camera=CAMERA)
    assert (result["outcome"], result["unsafe_because"]) == (outcome, [])
    assert reason in result["reason"]
    assert 0 < result["faults"][fault.value] <= result["seconds"]


def test_perception_restarts_and_lands_but_a_dead_commander_leaves_px4_in_hold():
    endings = {}
    for seed in range(4):
        start = np.array([30.0, 30.0, 11.0])
        flight = fly(Trial(HOUSE, DEPTH_ONLY, start, seed, (Fault.NODE_CRASH,), CAMERA))
        modes = flight.world.autopilot.modes
        endings[flight.notes["crashed"]] = (flight.outcome, modes.intention, modes.failsafe)
    assert endings == {
        "perception": ("landed", NavState.LAND, False),
        "commander": ("handed_back", NavState.HOLD, False),
    }


@pytest.mark.parametrize("fault", [Fault.CAMERA_LOSS, Fault.CAMERA_FREEZE, Fault.DARK])
def test_a_useless_colour_camera_stops_the_landing(place, fault):
    result = land(place, over(place, Surface.ROOF, 20), COLOUR_ONLY, (fault,), camera=CAMERA)
    assert (result["outcome"], result["reason"]) == (
        "handed_back",
        "the cameras' evidence is not fresh",
    )


def test_it_lands_by_colour_when_the_depth_camera_is_lost(place):
    result = land(place, over(place, Surface.ROOF, 20), faults=(Fault.DEPTH_LOSS,))
    assert result["faults"]["depth-loss"] < result["seconds"] - 8
    assert result["safe"], result


def test_it_touches_down_on_its_target_while_gps_drifts(place):
    result = land(place, over(place, Surface.WATER, 20), faults=(Fault.GPS_DRIFT,))
    assert result["safe"], result
    assert result["drift_m"] > 1.5
    assert math.dist(result["touchdown"], result["target"]) < 0.15


def test_with_external_vision_it_lands_without_gps(place):
    config = Config(px4={"external_vision": True})
    result = land(place, over(place, Surface.ROOF, 14), config, (Fault.GPS_LOSS,))
    assert result["faults"]["gps-loss"] < result["seconds"] - 8
    assert result["safe"], result


def test_it_gives_way_to_someone_who_walks_onto_the_site(place):
    result = land(place, over(place, Surface.WATER, 18), faults=(Fault.WALKER,))
    assert "walker" in result["faults"]
    assert result["safe"], result


def test_it_lands_on_real_ground(shared):
    result = land(load_scene(shared / "data/scenes/fr_village_870"), (78, 36, 15))
    assert result["safe"], result
