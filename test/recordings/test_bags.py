import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import yaml
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.px4.protocol import POSE_FROM_PX4, topic
from slz_landing.recordings.bags import parts, types
from slz_landing.recordings.bags.reader import Bag
from slz_landing.recordings.bags.records import Topic
from slz_landing.recordings.bags.salvage import salvage
from slz_landing.recordings.bags.topics import find_inputs
from slz_landing.recordings.bags.writer import BagWriter
from slz_landing.recordings.images import decode_depth

IMAGE, RANGE, COUNT = "sensor_msgs/msg/Image", "sensor_msgs/msg/Range", 60
HUMBLE, JAZZY = get_typestore(Stores.ROS2_HUMBLE), get_typestore(Stores.ROS2_JAZZY)


def noise(number):
    return {"width": number, "data": np.random.default_rng(number).integers(0, 256, 100_000)}


def write(folder, storage):
    """Returns the file that holds the messages."""
    store = get_typestore(Stores.ROS1_NOETIC if storage == "bag" else Stores.ROS2_JAZZY)
    folder.parent.mkdir(exist_ok=True)
    if storage == "bag":
        folder.mkdir()
        writer, serialise = rosbag1.Writer(folder / "a.bag"), store.serialize_ros1
    else:
        plugin = rosbag2.StoragePlugin.MCAP if storage == "mcap" else rosbag2.StoragePlugin.SQLITE3
        writer, serialise = (
            rosbag2.Writer(folder, version=8, storage_plugin=plugin),
            store.serialize_cdr,
        )
    with writer:
        connection = writer.add_connection("/image", IMAGE, typestore=store)
        for number in range(COUNT):
            writer.write(
                connection, number + 1, serialise(types.build(store, IMAGE, noise(number)), IMAGE)
            )
    return next(folder.glob(f"*.{storage}"))


def widths(bag):
    return [bag.decode(topic, data).width for topic, _, data in bag.records(["/image"])]


@pytest.mark.parametrize("storage", ["mcap", "db3", "bag"])
def test_a_bag_opens_by_its_folder_or_its_file(tmp_path, storage):
    file = write(tmp_path / "flight", storage)
    for bag in (Bag(file), Bag(file.parent)):
        assert (widths(bag), bag.is_cut_short) == (list(range(COUNT)), False)


@pytest.mark.parametrize("storage", ["mcap", "db3", "bag"])
@pytest.mark.parametrize("zeros", [0, 5000])
def test_a_bag_cut_short_yields_what_it_holds_and_is_left_as_it_was(tmp_path, storage, zeros):
    file = write(tmp_path / "flight", storage)
    (file.parent / "metadata.yaml").unlink(missing_ok=True)
    left = file.read_bytes()[: file.stat().st_size * 2 // 3] + bytes(zeros)
    file.write_bytes(left)
    bag = Bag(file.parent)
    found = widths(bag)
    assert bag.is_cut_short
    assert found == list(range(len(found)))
    assert COUNT / 2 <= len(found) < COUNT
    assert (file.read_bytes(), list(file.parent.iterdir())) == (left, [file])


def test_a_bag_cut_short_is_scanned_only_once_before_it_is_played(tmp_path, monkeypatch):
    rig(tmp_path / "flight", "/oak/rgb", "/oak/depth")
    file, scans = tmp_path / "flight/flight.mcap", []
    file.write_bytes(file.read_bytes()[:-50])
    monkeypatch.setattr(parts, "salvage", lambda path: scans.append(path) or salvage(path))
    assert set(find_inputs(Bag(file), Config(), {}).config.cameras) == {"colour", "depth"}
    assert scans == [file]


def test_a_bag_opens_from_inside_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "flight", "db3").parent)
    for path in (Path(), Path("metadata.yaml")):
        assert widths(Bag(path)) == list(range(COUNT))


def test_a_rosbag2_folder_may_be_named_like_a_ros1_bag(tmp_path):
    assert widths(Bag(write(tmp_path / "flight.bag", "db3").parent)) == list(range(COUNT))


def test_split_files_without_their_metadata_are_all_read(tmp_path):
    file = write(tmp_path / "flight", "mcap")
    (file.parent / "metadata.yaml").write_text("")
    shutil.copy(file, file.with_name("flight_1.mcap"))
    assert len(widths(Bag(file.parent))) == 2 * COUNT


@pytest.mark.parametrize("name", ["a.mcap", "a.db3", "a.bag", "a.txt"])
@pytest.mark.parametrize("content", [b"", b"hello" * 400])
def test_what_is_no_bag_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="is no MCAP"):
        Bag(tmp_path / name)


def test_every_real_bag_says_what_it_lacks(shared):
    lacks = {"ait": "CameraInfo", "px4": "camera images", "spot": "CameraInfo", "svo": "a height"}
    for folder in (shared / "data/bags").iterdir():
        with pytest.raises(InputError, match=f"lacks {lacks[folder.name.split('_')[0]]}"):
            find_inputs(Bag(folder), Config(), {})


def test_real_payloads_decode_in_every_container(shared):
    bags, name = shared / "data/bags", "/spot/depth/frontleft/image"
    raw = decode_depth(Bag(bags / "spot_images_ros1").first(name))
    for folder in bags.glob("spot*"):
        assert np.array_equal(decode_depth(Bag(folder).first(f"{name}/compressedDepth")), raw)
    for folder in bags.glob("px4*"):
        assert np.linalg.norm(Bag(folder).first("/fmu/out/vehicle_attitude").q) == pytest.approx(1)


def rig(path, *cameras, extra=None):
    writer = BagWriter(path)
    for name, kind in (extra or {}).items():
        writer.write(name, kind, 1, {})
    for camera in cameras:
        encoding = "16UC1" if "depth" in camera else "bgr8"
        writer.write(f"{camera}/image_raw", IMAGE, 1, {"encoding": encoding})
        writer.write(f"{camera}/image_raw/compressed", "sensor_msgs/msg/CompressedImage", 1, {})
        writer.write(f"{camera}/camera_info", "sensor_msgs/msg/CameraInfo", 1, {})
    writer.write("/slz/ground", IMAGE, 1, {"encoding": "mono8"})
    writer.write("/mavros/odom", "nav_msgs/msg/Odometry", 1, {})
    writer.write("/lidar", "sensor_msgs/msg/Range", 1, {})
    writer.close()
    return Bag(path)


def test_topics_are_found_and_a_choice_between_two_is_asked_for(tmp_path):
    found = find_inputs(rig(tmp_path / "one", "/oak/rgb", "/oak/depth"), Config(), {})
    assert found.roles == {
        "/oak/rgb/image_raw": "colour",
        "/oak/depth/image_raw": "depth",
        "/lidar": "range",
        "/mavros/odom": "pose",
    }
    assert found.config.depth.info_topic == "/oak/depth/camera_info"
    two = rig(tmp_path / "two", "/down", "/front")
    with pytest.raises(InputError, match="/down/image_raw, /front/image_raw with --colour-topic"):
        find_inputs(two, Config(), {})
    chosen = find_inputs(two, Config(), {"colour": "/down/image_raw"}).config
    assert (list(chosen.cameras), chosen.colour.info_topic) == (["colour"], "/down/camera_info")


@pytest.mark.parametrize("namespace", ["", "px4_1", "/px4_10/"])
def test_among_several_vehicles_the_configured_one_is_replayed(tmp_path, namespace):
    vehicles = [(name, kind) for name in ("", "px4_1", "px4_10") for kind in POSE_FROM_PX4]
    extra = {topic(*vehicle, 1): f"px4_msgs/msg/{vehicle[1]}" for vehicle in vehicles}
    bag = rig(tmp_path / "swarm", "/down", extra=extra)
    roles = find_inputs(bag, Config(px4={"namespace": namespace}), {}).roles
    assert {n for n in roles if n in extra} == {topic(namespace, k, 1) for k in POSE_FROM_PX4}


def test_px4_messages_of_another_layout_are_not_misread(tmp_path):
    kind, store = "px4_msgs/msg/VehicleAttitude", types.standard_types()
    definition = "uint64 timestamp\nfloat32[4] q\n"
    types.define(store, kind, definition)
    with rosbag2.Writer(tmp_path / "old", version=8) as writer:
        data = store.serialize_cdr(types.build(store, kind, {"q": (1, 0, 0, 0)}), kind)
        writer.write(writer.add_connection("/q", kind, typestore=store), 1, data)
    (tmp_path / "VehicleAttitude.msg").write_text(definition)
    undefined = Topic("/q", kind)
    with pytest.raises(InputError, match="--px4-msgs"):
        Bag(tmp_path / "old").decode(undefined, data)
    assert Bag(tmp_path / "old", tmp_path).decode(undefined, data).q[0] == 1


def test_a_database_whose_end_is_still_in_its_log_is_read_whole(tmp_path):
    file = write(tmp_path / "flight", "db3")
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute(
            "INSERT INTO messages SELECT id + 99, topic_id, timestamp + 99, data FROM messages"
        )
        shutil.copytree(file.parent, tmp_path / "left")
    assert len(widths(Bag(tmp_path / "left"))) == 2 * COUNT


def range_bytes(store, frame_id):
    fields = {"header": {"frame_id": frame_id}, "range": 2.5}
    return bytes(store.serialize_cdr(types.build(store, RANGE, fields), RANGE))


@pytest.mark.parametrize("store", [HUMBLE, JAZZY])
@pytest.mark.parametrize("frame_id", ["", "a", "ab", "abc"])
def test_a_range_from_either_release_is_read_whatever_the_bag_defines(tmp_path, store, frame_id):
    bag = rig(tmp_path / "bag")
    for definition in ("", *(s.generate_msgdef(RANGE, ros_version=2)[0] for s in (store, JAZZY))):
        lidar = Topic("/lidar", RANGE, definition)
        assert Bag(bag.path).decode(lidar, range_bytes(store, frame_id)).range == 2.5


@pytest.mark.parametrize("store", [HUMBLE, JAZZY])
def test_a_range_from_either_release_is_recorded_as_the_bag_defines_it(tmp_path, store):
    with closing(BagWriter(tmp_path / "bag")) as writer:
        writer.write("/lidar", RANGE, 1, range_bytes(store, "lidar"))
    [(_, _, data)] = Bag(tmp_path / "bag").records(["/lidar"])
    assert data == range_bytes(JAZZY, "lidar")


def test_a_recording_gives_its_qos_as_text_which_is_all_that_humble_parses(tmp_path):
    about = yaml.safe_load((rig(tmp_path / "bag").path / "metadata.yaml").read_text())
    topics = about["rosbag2_bagfile_information"]["topics_with_message_count"]
    assert [entry["topic_metadata"]["offered_qos_profiles"] for entry in topics] == [""] * 3


def test_a_named_topic_of_the_wrong_type_is_refused(tmp_path):
    with pytest.raises(InputError, match="is not Range"):
        find_inputs(rig(tmp_path / "bag", "/down"), Config(), {"range": "/mavros/odom"})
