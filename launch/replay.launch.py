"""Play a bag into the real perception nodes and a commander that cannot command."""

from pathlib import Path
from typing import Any

from launch.actions import ExecuteProcess, RegisterEventHandler, Shutdown
from launch.event_handlers import OnProcessIO

from slz_landing.core.config import Config
from slz_landing.nodes.launching import Chosen, description, is_true, node
from slz_landing.nodes.processes import LOADED, environment
from slz_landing.nodes.px4_link import version_of
from slz_landing.replay.live import NAMESPACE, PROCESSES, plan_playback

_ARGUMENTS = {"bag": (None, "A rosbag2 folder"), "loop": ("false", "Whether to play it for ever")}
# The player waits this long before every loop, with its clock running, and then turns that back.
_DISCOVERY_S = 2


def _actions(chosen: Chosen, config: Config) -> list[Any]:
    bag = Path(chosen["bag"]).expanduser().resolve()
    playback = plan_playback(bag, config, version_of)
    # The bag comes first, or --topics and --remap would take it as one of their own values.
    play = ["ros2", "bag", "play", str(bag), "--clock", "200", "--delay", str(_DISCOVERY_S)]
    play += ["--loop"] * is_true(chosen, "loop")
    play += ["--topics", *playback.renamed]
    play += ["--remap", *(f"{old}:={new}" for old, new in playback.renamed.items())]
    nodes = {
        name: node(name, playback.config, NAMESPACE, environment(), True) for name in PROCESSES
    }
    unstarted = [
        ExecuteProcess(cmd=play, additional_env=environment(), output="screen", on_exit=Shutdown())
    ]

    def play_once_loaded(output: Any) -> Any:
        return unstarted.pop() if unstarted and LOADED.encode() in output.text else None

    on_output = OnProcessIO(target_action=nodes["perception"], on_stdout=play_once_loaded)
    return [RegisterEventHandler(on_output), *nodes.values()]


def generate_launch_description() -> Any:
    return description(_ARGUMENTS, _actions)
