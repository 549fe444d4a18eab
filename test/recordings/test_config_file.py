import re

import pytest
from builders import ROOT

from slz_landing.core.config import Config, parameters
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
        ("depth: [", "not YAML"),
        ("depth: {noise_m: 0.01}\n    depth: {max_range_m: 30}", "'depth' appears twice"),
        ("depth: {}\n  vehicle: {}", "ros__parameters"),
    ],
)
def test_a_bad_value_is_named_in_one_line(tmp_path, body, named):
    with pytest.raises(InputError, match=re.escape(named)) as refusal:
        read_config(saved(tmp_path, body))
    assert "\n" not in str(refusal.value)


def test_the_reference_page_describes_every_parameter():
    page = (ROOT / "docs/parameters.md").read_text()
    for name, value, field in parameters(Config()):
        assert re.search(
            rf"`{name}` \| `{re.escape(repr(value))}` \|.*{re.escape(field.description)}", page
        ), name


def test_the_ready_configurations_are_valid():
    cameras = {
        path.stem: len(read_config(path).cameras) for path in (ROOT / "config").glob("*.yaml")
    }
    assert cameras == {"onboard": 2, "realsense": 2, "oak_d": 2, "camera_rangefinder": 1}
