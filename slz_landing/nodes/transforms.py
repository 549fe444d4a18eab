"""Our frames, for `tf`.

A frame may have only one parent, so each is named `slz_...` and cannot clash with a tree that the
vehicle already has. `base_link` is published only on request.
"""

import numpy as np
from geometry_msgs.msg import TransformStamped
from tf2_msgs.msg import TFMessage  # type: ignore[attr-defined]

from slz_landing.core.arrays import Array
from slz_landing.core.config import Config
from slz_landing.core.evidence import Motion
from slz_landing.core.frames import body_from_camera, to_quaternion
from slz_landing.core.vehicle import Pose
from slz_landing.nodes import messages

BODY_FRAME = "slz_body"


def transforms(config: Config, pose: Pose, motion: Motion | None) -> TFMessage:
    """The mounts are sent each time, so that no latched topic is needed."""
    world, body = config.frames.world, (pose.position_enu_m, pose.world_from_body)
    links = [(world, BODY_FRAME, *body)]
    if config.frames.base_link:
        links.append((world, "base_link", *body))
    for name, camera in config.cameras.items():
        mount = np.array(camera.position_flu_m), body_from_camera(camera.rotation_rpy_deg)
        links.append((BODY_FRAME, messages.camera_frame(name), *mount))
    if motion:
        origin_m = pose.origin.shift_enu_m - np.append(motion.error_en_m, 0.0)
        links.append((world, messages.GROUND_FRAME, origin_m, np.eye(3)))
    return TFMessage(transforms=[_transform(pose.stamp_s, *link) for link in links])


def _transform(
    stamp_s: float, parent: str, child: str, position_m: Array, parent_from_child: Array
) -> TransformStamped:
    message = TransformStamped(header=messages.header(stamp_s, parent), child_frame_id=child)
    place, turn = message.transform.translation, message.transform.rotation
    place.x, place.y, place.z = map(float, position_m)
    turn.w, turn.x, turn.y, turn.z = to_quaternion(parent_from_child)
    return message
