"""The arguments of the commands that simulate or check a vehicle."""

from pathlib import Path

from slz_landing.cli.arguments.common import CONFIG, HEIGHT, SCALE, SEED, Command, within


def declare(command: Command) -> None:
    add = command("sim", "Fly closed-loop landings in the simulator")
    add("scene", nargs="?", type=Path, metavar="SCENE", help="a scene folder (default: generated)")
    add("--start", metavar="E,N,H", help="metres; H is above the surface (default: over a hazard)")
    add("--height", type=HEIGHT, metavar="M", help="of a start over a hazard (default: 15 to 30)")
    add(
        "--sensors",
        metavar="rgb,depth",
        help="the cameras fitted (default: all that the scene allows)",
    )
    add("--seed", type=SEED, default=0, metavar="N", help="the first run's seed")
    add("--runs", type=within(int, 1, 100_000), default=1, metavar="N", help="how many landings")
    add(
        "--fault", action="append", default=[], metavar="NAME", help="a fault to inject; repeatable"
    )
    add("--ros", action="store_true", help="run the real nodes over DDS, in real time")
    add(
        "--autopilot",
        choices=("stand-in", "px4"),
        default="stand-in",
        help="px4: a freshly started PX4 SITL, with its DDS agent; implies --ros",
    )
    add("--gazebo", action="store_true", help="let Gazebo fly and draw it; implies --ros")
    add("--report", type=Path, metavar="DIR", help="write a page and a picture of each flight here")
    add("--record", type=Path, metavar="BAG", help="write the flight as a new rosbag2 folder")
    add("--config", type=Path, metavar="FILE", help=CONFIG)

    add = command("scene", "Write a scene folder: generated, or from a labelled photo")
    add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add("--seed", type=SEED, default=0, metavar="N", help="which generated place")
    add("--photo", type=Path, metavar="IMAGE", help="a photo taken straight down")
    add("--labels", type=Path, metavar="PNG", help="the photo's SDD class indices")
    add(
        "--metres-per-pixel",
        type=SCALE,
        default=0.03,
        metavar="M",
        help="the photo's scale (default: 0.03)",
    )

    add = command("world", "Write a scene, and a quadrotor in it, as a Gazebo world")
    add("scene", nargs="?", type=Path, metavar="SCENE", help="a scene folder (default: generated)")
    add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add("--seed", type=SEED, default=0, metavar="N", help="which generated place")
    add("--at", metavar="E,N", help="where the quadrotor stands (default: the middle)")
    add(
        "--walker",
        action="append",
        default=[],
        metavar="E,N,E,N",
        help="someone who walks to and fro between two places; repeatable",
    )
    add("--config", type=Path, metavar="FILE", help=CONFIG)

    add = command("doctor", "Check a vehicle on the bench, and give the fix for each failure")
    add("--config", type=Path, metavar="FILE", help=CONFIG)
    add(
        "--mavlink",
        metavar="ADDRESS",
        help="to read PX4's parameters: udpin:HOST:PORT or DEVICE,BAUD",
    )
    add("--px4-params", type=Path, metavar="FILE", help="or those that QGroundControl saved")
    add("--seconds", type=within(float, 1, 60), default=4.0, metavar="S", help="how long to listen")
    add("--dds-profile", type=Path, metavar="FILE", help="as for the launch")
