"""How a bag is played into the real nodes so that nothing of it can reach a vehicle."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from posixpath import basename

from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.px4.protocol import FROM_PX4, topic
from slz_landing.recordings.bags.reader import Bag
from slz_landing.recordings.bags.topics import find_inputs

NAMESPACE = "/replay"
PROCESSES = ("perception", "shadow")


@dataclass(frozen=True)
class Playback:
    config: Config
    renamed: dict[str, str]
    """The only topics to play, and their names under NAMESPACE. No recorded command is one."""


def plan_playback(path: Path, config: Config, version_of: Callable[[str], int]) -> Playback:
    """`version_of` gives the MESSAGE_VERSION of each installed PX4 type."""
    bag = Bag(path)
    if bag.is_cut_short or not (path / "metadata.yaml").exists():
        raise InputError(f"{path}: is no whole rosbag2 folder; `slz replay` takes any bag")
    inputs = find_inputs(bag, config, {})
    if "pose" in inputs.roles.values():
        raise InputError(f"{path}: the nodes need PX4's own pose; `slz replay` takes any")
    values, renamed = inputs.config.model_dump(), {}
    for name, role in inputs.roles.items():
        if role in FROM_PX4:
            renamed[name] = topic(NAMESPACE, role, version_of(role))
            if basename(name) != basename(renamed[name]):
                raise InputError(f"{path}: {name} is not the installed px4_msgs' version")
        else:
            renamed[name] = f"{NAMESPACE}/recorded" + ("/status" if role == "status" else name)
    for name, camera in inputs.config.cameras.items():
        if camera.info_topic in bag.topics:
            renamed[camera.info_topic] = f"{NAMESPACE}/recorded{camera.info_topic}"
        for key in ("topic", "info_topic"):
            values[name][key] = f"{NAMESPACE}/recorded{values[name][key]}"
    values["range"]["topic"] = renamed.get(inputs.config.range.topic, "")
    values["px4"]["namespace"] = NAMESPACE
    return Playback(Config.model_validate(values), renamed)
