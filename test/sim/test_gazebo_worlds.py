"""What is written for Gazebo. `make sitl` flies it."""

import math
from xml.etree import ElementTree

import numpy as np
import pytest
from builders import block, terrain
from hypothesis import given
from hypothesis import strategies as st

from slz_landing.cli.main import main
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.core.frames import from_quaternion
from slz_landing.sim.gazebo import set_up
from slz_landing.sim.gazebo.export import actor_sdf, camera_topics, export_world
from slz_landing.sim.gazebo.walks import Walk
from slz_landing.sim.people import Person
from slz_landing.sim.scene import Scene, save_scene
from slz_landing.sim.walker import Walker
from slz_landing.sim.world import Trial

HOUSE = terrain(block(30, 30, 4, 5.0))
SLOPE = Scene(
    1.0,
    np.add.outer(np.arange(12.0)[::-1], 0.1 * np.arange(20.0)).astype(np.float32),
    people=(Person(east_m=3.0, north_m=4.0),),
)


def numbers(element):
    return np.array(element.text.split(), float)


def test_slz_world_writes_the_surface_its_mirror_images_people_and_the_vehicle(tmp_path):
    save_scene(SLOPE, tmp_path / "scene")
    out = tmp_path / "a <world>"
    words = ["--out", str(out), "--at", "10,6", "--walker", "-2,5,12,5"]
    assert main(["world", str(tmp_path / "scene"), *words]) == 0
    world = ElementTree.parse(out / "world.sdf")
    lines = [
        line.split()
        for uri in world.findall(".//visual//uri")
        for line in (out / uri.text).read_text().splitlines()
    ]
    vertices, uvs = (np.array([n[1:] for n in lines if n[0] == key], float) for key in ("v", "vt"))
    assert (vertices[:, :2].min(axis=0) < -25).all()
    assert vertices[:, 2] == pytest.approx(SLOPE.surface_m(vertices[:, :2]), abs=0.01)
    for place_m, uv in (((5, 9), (0.25, 0.75)), ((-5, 15), (0.25, 0.75))):
        assert uvs[np.abs(vertices[:, :2] - place_m).sum(axis=1).argmin()] == pytest.approx(uv)
    assert (out / world.find(".//emissive_map").text).is_file()
    assert "VelocityControl" not in (out / "world.sdf").read_text()  # It would shut PX4 out.
    head_m = numbers(world.find(".//model[@name='person_1']//pose"))[:3]
    assert head_m == pytest.approx([3, 4, 3.75 + 1.63], abs=0.01)
    vehicle_m = numbers(world.find(".//model[@name='slz_quad']/pose"))[:3]
    assert vehicle_m == pytest.approx([10, 6, 6.45 + 0.5 + 0.18], abs=0.06)
    assert numbers(world.findall(".//actor//waypoint/time")[-1]) == pytest.approx(20.0)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--at", "-1,5"], "within the scene"),
        (["--walker", "1,2,3"], "E,N,E,N"),
        (["--walker", "1,2,1,2"], "apart"),
        (["--walker", "1,2,nan,2"], "apart"),
    ],
)
def test_bad_places_are_refused_before_anything_is_written(words, cause, tmp_path, capsys):
    save_scene(SLOPE, tmp_path / "scene")
    assert main(["world", str(tmp_path / "scene"), "--out", str(tmp_path / "out"), *words]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_cameras_are_mounted_as_configured_and_share_a_sensor_when_they_can(tmp_path):
    assert len({info for _, info in camera_topics(Config()).values()}) == 1
    config = Config(colour={"position_flu_m": (0.1, 0, 0), "rotation_rpy_deg": (0, 0, 90)})
    path = export_world(Trial(SLOPE, config, np.array([5.0, 5.0, 0.0]), 0), tmp_path)
    sensors = ElementTree.parse(path).findall(".//sensor[@type='rgbd_camera']")
    poses = {s.find("topic").text: numbers(s.find("pose")) for s in sensors}
    for name, top_flu in (("depth", (1, 0, 0)), ("colour", (0, 1, 0))):
        pose = poses[camera_topics(config)[name][0].rpartition("/")[0]]
        looks, _, top = from_quaternion(np.roll(pose[3:], 1)).T
        assert (*looks, *top) == pytest.approx((0, 0, -1, *top_flu), abs=1e-6)
        assert tuple(pose[:3]) == config.cameras[name].position_flu_m


@given(st.integers(0, 1000), st.floats(1.0, 300.0))
def test_an_actor_is_where_the_referee_takes_the_walker_to_be(seed, now_s):
    walker = Walker.in_time(np.random.default_rng(seed))
    assert walker.sets_off(np.array([26.0, 30.0]), 9.0, now_s)
    actor = ElementTree.fromstring(actor_sdf("a", Walk.of(HOUSE, walker, now_s)))
    times_s = np.array([numbers(time)[0] for time in actor.findall(".//waypoint/time")])
    poses = np.array([numbers(pose) for pose in actor.findall(".//waypoint/pose")])
    assert (np.diff(times_s) > 0).all()
    assert actor.find(".//loop").text == "true"  # Or Gazebo hangs.
    for at_s in now_s + np.array([0.0, 1.3, 60.0]):
        drawn_m, person = [np.interp(at_s, times_s, poses[:, i]) for i in (0, 1)], walker.at(at_s)
        assert math.dist(drawn_m, (person.east_m, person.north_m)) < 0.01


def test_the_launch_bridges_what_the_stack_reads_and_no_truth():
    config = set_up.stack_config(Config(px4={"namespace": "/my_drone"}))
    *bridges, _, _, clock = set_up.bridge_arguments(config)
    read = {topic for c in config.cameras.values() for topic in (c.topic, c.info_topic)}
    assert {bridge.partition("@")[0] for bridge in bridges} == {*read, clock.partition(":=")[0]}
    assert all("[gz.msgs." in bridge for bridge in bridges)
    given = set_up.px4_environment(config)
    assert config.px4.namespace == f"/{given['PX4_UXRCE_DDS_NS']}" != "/my_drone"
    assert given["PX4_PARAM_COM_OBL_RC_ACT"] == "5"


def test_a_px4_that_is_not_built_is_named(tmp_path):
    with pytest.raises(InputError, match="make px4_sitl"):
        set_up.px4_command(tmp_path, tmp_path)
