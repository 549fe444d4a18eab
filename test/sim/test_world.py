import json
import math

import cv2
import numpy as np
import pytest
from builders import CAMERA, DEPTH_ONLY, block, terrain, view
from hypothesis import given
from hypothesis import strategies as st

from slz_landing.core.errors import InputError
from slz_landing.core.surfaces import Surface
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.people import Person
from slz_landing.sim.photo import scene_from_photo
from slz_landing.sim.render import Renderer
from slz_landing.sim.scene import Scene, load_scene, save_scene
from slz_landing.sim.scoring import Referee
from slz_landing.sim.world import Trial, World

BOX = terrain(block(34, 33, 1, 4.0))
HILL = Renderer(terrain(lambda e, n: 0.2 * e + np.sin(n / 3)))


def test_a_box_appears_in_perspective_north_up():
    seen = view((30, 30, 12))
    depth_m = Renderer(BOX).render(seen).depth_m
    top = np.argwhere(np.isclose(depth_m, 8.0, atol=0.01))
    assert top.mean(axis=0) == pytest.approx([119.5 - 160 * 3 / 8, 159.5 + 160 * 4 / 8], abs=1.0)
    assert np.median(depth_m) == pytest.approx(12.0, abs=1e-3)


@given(st.floats(-200, 200), st.floats(-200, 200), st.floats(-0.3, 0.3), st.floats(-3, 3))
def test_rendered_depth_lands_on_the_surface_in_the_scene_or_its_mirror_images(
    east, north, tilt, yaw
):
    seen = view((east, north, 25), 15.0, rpy=(tilt, 0, yaw))
    depth_m = HILL.render(seen).depth_m
    pixels = np.array([(u, v, 1) for u in (20, 161, 300) for v in (20, 122, 220)])
    points = seen.position_enu_m + depth_m[pixels[:, 1], pixels[:, 0], None] * (
        pixels @ seen.ray_from_pixel.T
    )
    assert points[:, 2] == pytest.approx(
        HILL.scene.surface_m(HILL.scene.folded(points[:, :2])), abs=0.1
    )


def test_blank_ground_has_fine_texture_that_stays_put():
    grey = Renderer(
        Scene(0.25, np.zeros((80, 80), np.float32), np.full((80, 80, 3), 120, np.uint8))
    )
    here, there = (
        grey.render(view((east, 10, 1.6))).rgb[..., 0].astype(float) for east in (10.0, 10.2)
    )
    assert here.std() > 3
    assert np.abs(here[:, 20:] - there[:, :-20]).mean() < 0.5


def test_a_person_stands_at_their_height():
    picture = Renderer(BOX).render(view((30, 30, 6)), [Person(east_m=29, north_m=30)])
    assert 6 - picture.depth_m[picture.person].min() == pytest.approx(1.75, abs=0.03)


def first_pictures(height_m):
    world = World(Trial(BOX, DEPTH_ONLY, np.array([10.0, 10.0, height_m]), 0, camera=CAMERA))
    while not (pictures := world.step().pictures):
        pass
    return world.now_s - pictures[0][1], pictures[0][2]


def test_depth_comes_late_with_noise_holes_and_a_range_limit():
    latency_s, near_m = first_pictures(10.0)
    assert latency_s >= 0.04
    assert 0.005 < (near_m == 0).mean() < 0.1
    assert np.diff(near_m[120][near_m[120] > 0][::5]).std() > 0.01
    assert not first_pictures(25.0)[1].any()


def test_flying_into_a_wall_is_a_collision():
    world = World(Trial(BOX, DEPTH_ONLY, np.array([32.0, 33.0, 2.0]), 0))
    world.vehicle.velocity_enu_mps[0] = 3.0
    for _ in range(40):
        world.step(expose=False)
    assert world.contact.collision


@pytest.mark.parametrize(
    ("scene", "speed_mps", "person_m", "objection"),
    [
        (terrain(lambda e, n: 0.0), 0.4, 2.1, None),
        (terrain(lambda e, n: 0.0), 0.8, None, "speed"),
        (terrain(lambda e, n: 0.0), 0.4, 1.9, "person"),
        (terrain(block(30, 30, 10, 3.0)), 0.4, None, "not on ground"),
        (
            terrain(lambda e, n: math.tan(math.radians(12)) * (e - 30).clip(-1, 1)),
            0.4,
            None,
            "slope",
        ),
        (terrain(block(30, 30, 0.1, 0.2)), 0.4, None, "bump"),
    ],
)
def test_each_part_of_safe_is_checked(scene, speed_mps, person_m, objection):
    found = Referee(scene).objections(np.array([30.0, 30.0]), speed_mps, person_m)
    assert [objection in text for text in found] == ([True] if objection else [])


def test_a_labelled_photo_gets_heights_and_its_people_count():
    labels = np.full((100, 200), Surface.GRASS, np.uint8)
    labels[:20, :40], labels[90:, 190:] = Surface.ROOF, Surface.PERSON
    scene = scene_from_photo(np.zeros((100, 200, 3), np.uint8), labels, 0.1)
    assert scene.surface_m(np.array([[2.0, 9.0], [10.0, 5.0]])) == pytest.approx([5, 0], abs=0.05)
    assert Referee(scene).nearest_person_m(np.array([24.0, -0.5]), []) == pytest.approx(
        3.05, abs=0.01
    )


def test_class_names_match_however_they_are_typed(tmp_path):
    save_scene(BOX, tmp_path)
    about = {"metres_per_pixel": 0.1, "class_names": {"0": " Ground "}}
    (tmp_path / "scene.json").write_text(json.dumps(about), encoding="utf-8-sig")
    assert load_scene(tmp_path).class_names == {0: "ground"}


def test_a_generated_place_has_everything_and_survives_saving(tmp_path):
    scene = generate_scene(1)
    assert {
        Surface.GRASS,
        Surface.PAVED_AREA,
        Surface.ROOF,
        Surface.TREE,
        Surface.WATER,
        Surface.CAR,
    } <= set(np.unique(scene.labels))
    save_scene(scene, tmp_path)
    loaded = load_scene(tmp_path)
    assert np.ptp(loaded.heights_m - scene.heights_m) < 0.011
    assert (loaded.people, loaded.class_names) == (scene.people, scene.class_names)
    assert np.array_equal(loaded.labels, generate_scene(1).labels)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scene.json", b"{", "not JSON"),
        ("scene.json", json.dumps({"metres_per_pixel": 0}).encode(), "metres_per_pixel"),
        (
            "scene.json",
            json.dumps({"metres_per_pixel": 1, "format_version": 2}).encode(),
            "format_version",
        ),
        ("height.png", b"", "not a readable picture"),
        ("height.png", np.zeros((8, 8), np.uint8), "16-bit"),
        ("ortho.jpg", np.zeros((8, 8, 3), np.uint8), "differs in size"),
        ("labels.png", np.zeros((600, 600), np.uint8), "class_names"),
    ],
)
def test_a_bad_scene_is_refused_with_its_cause(tmp_path, name, content, cause):
    save_scene(BOX, tmp_path)
    (tmp_path / name).write_bytes(
        content if isinstance(content, bytes) else cv2.imencode(".png", content)[1]
    )
    with pytest.raises(InputError, match=cause):
        load_scene(tmp_path)
