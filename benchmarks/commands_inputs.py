"""Make inputs for benchmarks/commands.py, from a generated place.

python benchmarks/commands_inputs.py SEED FOLDER/KIND-WIDTH-HEIGHT-FRAMES...
"""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from slz_landing.core.arrays import Array
from slz_landing.core.camera import Pinhole, View
from slz_landing.recordings.bags.writer import BagWriter
from slz_landing.recordings.files import write_picture
from slz_landing.recordings.sensors import stamp_fields
from slz_landing.sim.generate import generate_scene
from slz_landing.sim.render import Renderer
from slz_landing.sim.scene import Scene, save_scene

HEIGHT_M, HFOV_DEG, FRAME_S = 14.0, 90.0, 0.4
CIRCLE_M, STEP_RAD = 12.0, 0.05
FACING_NORTH = {"z": 0.5**0.5, "w": 0.5**0.5}


def circling(scene: Scene, camera: Pinhole, frames: int) -> Iterator[tuple[View, Array, Array]]:
    """Level flight around the scene's middle: each view, its RGB and its depth in metres."""
    renderer, ground_m = Renderer(scene), float(np.median(scene.heights_m))
    for index in range(frames):
        turn = index * STEP_RAD
        place_m = scene.size_m / 2 + CIRCLE_M * np.array([np.cos(turn), np.sin(turn)])
        view = replace(
            View.level(camera, HEIGHT_M),
            stamp_s=1 + index * FRAME_S,
            position_enu_m=np.append(place_m, ground_m + HEIGHT_M),
        )
        picture = renderer.render(view)
        yield view, picture.rgb, picture.depth_m


def photo(scene: Scene, folder: Path, camera: Pinhole, _: int) -> None:
    [(_view, rgb, depth_m)] = circling(scene, camera, 1)
    write_picture(folder / "photo.jpg", rgb)
    np.save(folder / "depth.npy", depth_m)


def frames(scene: Scene, folder: Path, camera: Pinhole, count: int) -> None:
    lines = ["file,time_s,height_m,roll_deg,pitch_deg,yaw_deg"]
    for index, (view, rgb, _) in enumerate(circling(scene, camera, count)):
        write_picture(folder / f"{index}.jpg", rgb)
        lines.append(f"{index}.jpg,{view.stamp_s},{HEIGHT_M},0,0,0")
    (folder / "flight.csv").write_text("\n".join(lines))


def bag(scene: Scene, folder: Path, camera: Pinhole, count: int) -> None:
    with closing(BagWriter(folder)) as writer:
        for view, rgb, depth_m in circling(scene, camera, count):
            depth_mm = np.nan_to_num(1000 * depth_m, posinf=0).astype(np.uint16)
            write_moment(writer, view, {"depth": depth_mm, "colour": rgb})


def write_moment(writer: BagWriter, view: View, pictures: dict[str, Array]) -> None:
    def write(topic: str, kind: str, **fields: Any) -> None:
        header = {"stamp": stamp_fields(view.stamp_s)}
        writer.write(topic, kind.replace("/", "/msg/"), view.stamp_s, fields | {"header": header})

    position = dict(zip("xyz", view.position_enu_m, strict=True))
    pose = {"position": position, "orientation": FACING_NORTH}
    write("/pose", "geometry_msgs/PoseStamped", pose=pose)
    write("/range", "sensor_msgs/Range", range=HEIGHT_M, max_range=100.0)
    size = {"width": view.camera.width, "height": view.camera.height}
    for name, pixels in pictures.items():
        write(
            f"/{name}/camera_info", "sensor_msgs/CameraInfo", k=view.camera.matrix.ravel(), **size
        )
        if pixels.ndim == 1:
            write(f"/{name}/image", "sensor_msgs/CompressedImage", format="png", data=pixels)
            continue
        layout = {"encoding": "rgb8" if pixels.ndim == 3 else "16UC1", "step": pixels[0].nbytes}
        data = np.frombuffer(pixels.tobytes(), np.uint8)
        write(f"/{name}/image", "sensor_msgs/Image", data=data, **size, **layout)


def place(scene: Scene, folder: Path, camera: Pinhole, _: int) -> None:
    """The scene, cut or continued to the camera's size in cells."""

    def fitted(layer: Any) -> Array:
        padded = cv2.copyMakeBorder(layer, 0, camera.height, 0, camera.width, cv2.BORDER_REFLECT)
        return padded[: camera.height, : camera.width]

    save_scene(Scene(scene.metres_per_pixel, fitted(scene.heights_m), fitted(scene.ortho)), folder)


def blank(scene: Scene, folder: Path, camera: Pinhole, count: int) -> None:
    """Of any size at little cost: a photo, a bag, and a scene whose height.png is also depth."""
    write_picture(folder / "height.png", np.zeros((camera.height, camera.width), np.uint16))
    write_picture(folder / "photo.jpg", np.zeros((camera.height, camera.width), np.uint8))
    (folder / "scene.json").write_text(json.dumps({"metres_per_pixel": scene.metres_per_pixel}))
    compressed = np.fromfile(folder / "height.png", np.uint8)
    with closing(BagWriter(folder / "bag")) as writer:
        for index in range(count):
            view = replace(View.level(camera, HEIGHT_M), stamp_s=1 + index * FRAME_S)
            write_moment(writer, view, {"colour": compressed})


if __name__ == "__main__":
    makers = {maker.__name__: maker for maker in (photo, frames, bag, place, blank)}
    generated = generate_scene(int(sys.argv[1]))
    for path in map(Path, sys.argv[2:]):
        kind, width, height, count = path.name.split("-")
        lens = Pinhole.from_hfov(int(width), int(height), HFOV_DEG)
        makers[kind](generated, path, lens, int(count))
