"""Start the landing stack on a vehicle."""

import tempfile
import time
from pathlib import Path
from typing import Any

from slz_landing.core.config import Config
from slz_landing.core.shipped import shipped_file
from slz_landing.nodes.launching import Chosen, description, is_true, node
from slz_landing.nodes.processes import ONBOARD, environment

_ARGUMENTS = {
    "namespace": ("/", "The namespace of the nodes and of their slz/ topics and services"),
    "use_sim_time": ("false", "Whether to follow /clock"),
    "record": ("", "A folder in which to make a new bag of this run"),
    "ground_station": ("false", "Whether anyone on the network may watch, trigger and publish"),
    "dds_profile": ("", "A Fast DDS profile of your own, in place of either shipped one"),
}


def _nodes(chosen: Chosen, config: Config) -> list[Any]:
    shipped = "fastdds_open.xml" if is_true(chosen, "ground_station") else "fastdds.xml"
    profile = Path(chosen["dds_profile"] or shipped_file(f"config/{shipped}")).expanduser()
    common = (config, chosen["namespace"], environment(profile), is_true(chosen, "use_sim_time"))
    nodes = [node(executable, *common) for executable in ONBOARD]
    if chosen["record"]:
        folder = Path(chosen["record"]).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        # A vehicle with no clock battery starts at the same time every day.
        run = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d_%H-%M-%S_"), dir=folder))
        run.rmdir()
        nodes.append(node("recorder", *common, [str(run)]))
    return nodes


def generate_launch_description() -> Any:
    return description(_ARGUMENTS, _nodes)
