import struct
import tracemalloc

import numpy as np
import pytest
from rosbags import rosbag1
from rosbags.typesys import Stores, get_typestore

from slz_landing.core.errors import InputError
from slz_landing.recordings.bags.reader import Bag

STORE, NAMES = get_typestore(Stores.ROS1_NOETIC), ("/a", "/b", "/c")
COMPRESSIONS = [None, *rosbag1.Writer.CompressionFormat]


def write(path, messages, compression=None, chunk_bytes=2000):
    """Each message is a topic's name, a time in nanoseconds, and bytes."""
    writer = rosbag1.Writer(path)
    writer.chunk_threshold = chunk_bytes
    if compression:
        writer.set_compression(compression)
    with writer:
        links = {n: writer.add_connection(n, "std_msgs/msg/String", typestore=STORE) for n in NAMES}
        for name, time_ns, data in messages:
            writer.write(links[name], time_ns, data)
    return path


def steady(count):
    return [("/a", number * 10**7, b"%d" % number) for number in range(count)]


def read(bag, names=NAMES):
    return [(topic.name, time_ns, data) for topic, time_ns, data in bag.records(names)]


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_messages_come_by_time_and_then_as_written_however_chunks_overlap(tmp_path, compression):
    rng = np.random.default_rng(0)
    messages = [
        (name, int(step + rng.integers(60)) * 10**8, rng.bytes(20))
        for name in NAMES[:2]
        for step in range(300)
    ]
    bag = Bag(write(tmp_path / "a.bag", messages, compression))
    by_time = sorted(messages, key=lambda message: message[1])
    assert (set(bag.topics), bag.is_cut_short) == ({"/a", "/b"}, False)
    assert read(bag) == by_time
    assert read(bag, ["/b"]) == [message for message in by_time if message[0] == "/b"]


def test_memory_does_not_grow_with_each_message(tmp_path):
    def peak_bytes(count):
        path = write(tmp_path / f"{count}.bag", steady(count), chunk_bytes=20_000)
        tracemalloc.start()
        try:
            assert sum(1 for _ in Bag(path).records(NAMES)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert (peak_bytes(22_000) - peak_bytes(2000)) / 20_000 < 20  # An index entry takes over 100.


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_a_spoilt_chunk_is_named_as_damage_or_ends_a_salvage(tmp_path, compression):
    path = write(tmp_path / "a.bag", steady(300), compression)
    content = bytearray(path.read_bytes())
    inside_last_chunk = content.rindex(b"compression=") + 60
    content[inside_last_chunk : inside_last_chunk + 60] = b"\xff" * 60
    path.write_bytes(content)
    with pytest.raises(InputError, match="is damaged"):
        read(Bag(path))
    struct.pack_into("<Q", content, content.index(b"index_pos=") + len(b"index_pos="), 0)
    path.write_bytes(content)
    found = read(Bag(path))
    assert 200 < len(found) < 300
    assert found == steady(len(found))


def test_a_bag_cut_inside_its_index_loses_nothing(tmp_path):
    path = write(tmp_path / "a.bag", steady(300))
    path.write_bytes(path.read_bytes()[:-200])
    assert (read(Bag(path)), Bag(path).is_cut_short) == (steady(300), True)
