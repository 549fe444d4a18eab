"""Which of a bag's topics are the cameras, the rangefinder and the pose."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from posixpath import commonpath, dirname

from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.px4.protocol import FROM_PX4, POSE_FROM_PX4, topic, topic_stem
from slz_landing.recordings.bags.reader import Bag

_IMAGES = ("Image", "CompressedImage")
_POSES = ("Odometry", "PoseStamped")
_OUR_OUTPUT = re.compile(r"/slz/(?!status$)")


@dataclass(frozen=True)
class Inputs:
    config: Config
    """With the cameras that the bag has, on its topics."""
    roles: dict[str, str]
    """For each topic: a camera's name, range, pose, status or a PX4 type."""


def find_inputs(bag: Bag, config: Config, named: Mapping[str, str | None]) -> Inputs:
    """A topic that is `named` for a role wins, then the configuration's, then the only one."""
    for role, name in named.items():
        if name and name not in bag.topics:
            raise InputError(f"--{role}-topic: {bag.path} has no {name}")
        if name and _kind(bag, name) not in _kinds(role, config):
            raise InputError(f"--{role}-topic: {name} is not {' or '.join(_kinds(role, config))}")
    offers = _offers(bag, config)
    _check_complete(bag, offers, named)
    usual = {name: camera.topic for name, camera in config.cameras.items()}
    usual["range"] = config.range.topic
    if all(offers[kind] for kind in POSE_FROM_PX4) and not named.get("pose"):
        offers["pose"] = []
    else:
        offers |= {kind: [] for kind in FROM_PX4}
    chosen = {
        role: name
        for role, names in offers.items()
        if (name := named.get(role) or _only(bag, role, names, usual.get(role), config))
    }
    values = config.model_dump()
    for camera in ("colour", "depth"):
        values[camera]["enabled"] = camera in chosen
        values[camera]["topic"] = image = chosen.get(camera, values[camera]["topic"])
        if camera in chosen and _kind(bag, image) != "PointCloud2":
            values[camera]["info_topic"] = _info_topic(bag, image, values[camera]["info_topic"])
    values["range"]["topic"] = chosen.get("range", "")
    values["px4"]["external_vision"] = False
    values["roughness"]["model"] = ""  # A replay must neither depend on it nor change it.
    return Inputs(Config.model_validate(values), {name: role for role, name in chosen.items()})


def _kind(bag: Bag, name: str) -> str:
    return bag.topics[name].kind.rpartition("/")[2]


def _kinds(role: str, config: Config) -> tuple[str, ...]:
    if role == "depth" and config.depth.is_cloud:
        return ("PointCloud2",)
    return {"range": ("Range",), "pose": _POSES}.get(role, _IMAGES)


def _newest(names: list[str], kind: str) -> list[str]:
    """PX4's own topics of a type, each in the latest of its versions."""
    found = filter(
        None, (re.fullmatch(rf"(.*/out/{topic_stem(kind)})(_v(\d+))?", n) for n in names)
    )
    return list({m[1]: m[0] for m in sorted(found, key=lambda m: int(m[3] or 0))}.values())


def _offers(bag: Bag, config: Config) -> dict[str, list[str]]:
    def of(*kinds: str) -> list[str]:
        return sorted(n for n in bag.topics if _kind(bag, n) in kinds and not _OUR_OUTPUT.search(n))

    images = of(*_IMAGES)
    # Drivers offer one picture both raw and compressed.
    images = [name for name in images if dirname(name) not in images]
    depths = [name for name in images if _is_depth(bag, name)]
    lidar = config.depth.is_cloud
    return {
        "colour": [name for name in images if name not in depths and config.colour.enabled],
        "depth": (of("PointCloud2") if lidar else depths) * config.depth.enabled,
        "range": of("Range"),
        "pose": of("Odometry") or of(*_POSES),
        "status": [name for name in of("DiagnosticArray") if name.endswith("/slz/status")],
        **{kind: _newest(of(kind), kind) for kind in FROM_PX4},
    }


def _is_depth(bag: Bag, name: str) -> bool:
    message = bag.first(name)
    form = getattr(message, "encoding", None) or message.format
    return form.startswith(("16UC1", "32FC1")) or (form.startswith("mono16") and "depth" in name)


def _check_complete(
    bag: Bag, offers: dict[str, list[str]], named: Mapping[str, str | None]
) -> None:
    has = {role for role, names in offers.items() if names or named.get(role)}
    infos = any(_kind(bag, name) in ("CameraInfo", "PointCloud2") for name in bag.topics)
    needs = {
        "camera images": has & {"colour", "depth"},
        "CameraInfo": infos or not has & {"colour", "depth"},
        "a pose (PX4's, Odometry or PoseStamped)": "pose" in has or has >= set(POSE_FROM_PX4),
        "a height (Range, depth or PX4's)": has & {"range", "depth", "VehicleLocalPosition"},
    }
    if lacking := [need for need, met in needs.items() if not met]:
        raise InputError(f"{bag.path}: lacks {', and '.join(lacking)}")


def _only(bag: Bag, role: str, names: list[str], usual: str | None, config: Config) -> str | None:
    if role in FROM_PX4:
        unversioned = topic(config.px4.namespace, role, 0)
        names = [name for name in names if name.startswith(unversioned)] or names
    if len(names) <= 1 or usual in names:
        return usual if usual in names else next(iter(names), None)
    how = "px4.namespace" if role in FROM_PX4 else f"--{role}-topic"
    if role == "status":
        return None
    raise InputError(f"{bag.path}: choose one of {', '.join(names)} with {how}")


def _info_topic(bag: Bag, image: str, usual: str) -> str:
    """The CameraInfo that shares the most of the image's path."""
    infos = [name for name in bag.topics if _kind(bag, name) == "CameraInfo"]
    shared = {name: len(commonpath([f"/{name}", f"/{image}"])) for name in infos}
    best = [name for name in infos if shared[name] == max(shared.values())]
    beside = [name for name in best if image.startswith(dirname(name).rstrip("/") + "/")]
    if len(beside) == 1:
        return beside[0]
    if usual in infos:
        return usual
    raise InputError(f"{bag.path}: has no CameraInfo beside {image}: set its info_topic")
