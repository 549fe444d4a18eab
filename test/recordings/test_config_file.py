import re

import pytest
from builders import ROOT

from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.recordings.config_file import read_config, write_config


def saved(tmp_path, body, encoding="utf-8"):
    path = tmp_path / "drone.yaml"
    path.write_bytes(f"/**:\r\n  ros__parameters:\r\n    {body}\r\n".encode(encoding))
    return path


def test_the_shipped_file_holds_the_defaults():
    assert read_config(ROOT / "config/onboard.yaml") == Config()


def test_a_written_configuration_reads_back(tmp_path):
    config = Config(colour={"position_flu_m": (0.1, 0, -0.05)}, px4={"system_id": 7})
    write_config(config, tmp_path / "c.yaml")
    assert read_config(tmp_path / "c.yaml") == config


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "body",
    [
        "depth: {max_range_m: 30}",
        "depth.max_range_m: 30.0",
        "depth: {max_range_m: 3e1}",
        "depth: {max_range_m: '30'}",
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, body, encoding):
    assert read_config(saved(tmp_path, body, encoding)) == Config(depth={"max_range_m": 30})


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("vehicle: {footprint_radius: 1.0}", "vehicle.footprint_radius: unknown key"),
        ("site: {person_margin_m: 0.5}", "site.person_margin_m"),
        ("flight: {touchdown_speed_mps: 0.2}", "flight.touchdown_speed_mps"),
        ("vehicle: {max_slope_deg: .nan}", "vehicle.max_slope_deg"),
        ("vehicle: {max_slope_deg: yes}", "vehicle.max_slope_deg"),
        ("depth: {max_range_m: 10}", "flight.survey_height_m"),
        ("{depth.enabled: false, colour.enabled: false}", "both false"),
        ("depth: {noise_growth_per_m: 0.002}", "no site could be confirmed"),
        ("format_version: 2", "format_version"),
        ("depth: {position_flu_m: [12, 0, -5]}", "depth.position_flu_m.0"),
        ("depth: {position_flu_m: [on, 0, 0]}", "depth.position_flu_m: cannot be true"),
        ("vehicle:\n      gear_height_m: 0,2", "(got '0,2')"),
        ("depth:\n      topic:", "depth.topic: has no value"),
        ("depth: 5", "depth: must hold keys"),
        ("depth:\n\ttopic: /d", "line 4: not YAML: use spaces, not tabs"),
        ("site: {margin_m: 3}\n    site.margin_m: 0.3", "'site.margin_m' appears twice"),
        ("depth: false\n    depth.noise_m: 0", "'depth' appears twice"),
        ("frames: {world: /odom}", "frames.world"),
        ("frames: {world: slz_body}", "frames.world"),
        ("depth: [", "not YAML"),
        ("depth: {noise_m: 0.01}\n    depth: {max_range_m: 30}", "'depth' appears twice"),
        ("depth: {}\n  vehicle: {}", "ros__parameters"),
    ],
)
def test_a_bad_value_is_named_in_one_line(tmp_path, body, named):
    with pytest.raises(InputError, match=re.escape(named)) as refusal:
        read_config(saved(tmp_path, body))
    assert "\n" not in str(refusal.value)


def test_no_file_means_the_defaults():
    assert read_config(None) == Config()


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        ("flight: {survey_height_m: 012}", {"flight": {"survey_height_m": 12}}),
        ("segmentation: {runtime: TensorRT}", {"segmentation": {"runtime": "tensorrt"}}),
        ("triggers:\n      # switch_aux: 1", {}),
        ("# px4: {system_id: 2}", {}),
        ("format_version: '1'", {}),
        (
            "colour: &mount {position_flu_m: [1, 0, 0]}\n    depth: {<<: *mount}",
            {name: {"position_flu_m": (1, 0, 0)} for name in ("colour", "depth")},
        ),
    ],
)
def test_a_value_reads_as_it_was_meant(tmp_path, body, meant):
    assert read_config(saved(tmp_path, body)) == Config(**meant)


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        ("color: {enabled: false}", "(did you mean colour?)"),
        ("vehicle: {radius: 1}", "(did you mean vehicle.footprint_radius_m?)"),
        ("vehicle: {margin_m: 1}", "(did you mean site.margin_m?)"),
        ("max_slope_deg: 5", "(did you mean vehicle.max_slope_deg?)"),
        ("depth: {Topic: /d}", "(did you mean depth.topic?)"),
        ("vehicle: {wxyz: 1}", "unknown key"),
    ],
)
def test_the_nearest_key_is_suggested(tmp_path, body, ending):
    with pytest.raises(InputError, match=re.escape(ending) + "$"):
        read_config(saved(tmp_path, body))


def test_the_ready_configurations_are_valid():
    cameras = {
        path.stem: len(read_config(path).cameras) for path in (ROOT / "config").glob("*.yaml")
    }
    assert cameras == {"onboard": 2, "realsense": 2, "oak_d": 2, "camera_rangefinder": 1}
