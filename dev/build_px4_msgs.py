"""Build dev/px4_msgs into the running virtual environment, unless a px4_msgs is installed."""

import importlib.util
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy as np

PREFIX = Path(sys.prefix)
SOURCE = Path(__file__).resolve().parent / "px4_msgs"


def _localise_include_folders() -> None:
    """The ROS wheels name the Python and NumPy headers of the machine that built them."""
    local = f"{sysconfig.get_path('include')};{np.get_include()}"
    for path in PREFIX.glob("share/*/cmake/*generator_pyExport.cmake"):
        text = re.sub(r'(?<=INTERFACE_INCLUDE_DIRECTORIES ")/[^"]*', local, path.read_text())
        path.unlink()  # It may be a hard link into a package cache.
        path.write_text(text)


def _build(folder: str) -> None:
    environment = os.environ | {
        "AMENT_PREFIX_PATH": str(PREFIX),
        "CMAKE_PREFIX_PATH": str(PREFIX),
        "PATH": f"{PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}",
    }
    options = [
        f"-DCMAKE_INSTALL_PREFIX={PREFIX}",
        f"-DPython3_EXECUTABLE={sys.executable}",
        "-DBUILD_TESTING=OFF",
    ]
    for command in (
        ["cmake", "-G", "Ninja", "-S", str(SOURCE), "-B", folder, *options],
        ["cmake", "--build", folder, "--target", "install"],
    ):
        done = subprocess.run(command, env=environment, text=True, capture_output=True)
        if done.returncode:
            print(done.stdout, done.stderr, file=sys.stderr)
            sys.exit("Building px4_msgs failed. It needs C and C++ compilers and Python's headers.")


def main() -> None:
    installed = importlib.util.find_spec("px4_msgs")
    if installed and installed.origin and not Path(installed.origin).is_relative_to(PREFIX):
        print(f"Using the installed px4_msgs: {Path(installed.origin).parent}")
        return
    print("Building PX4's messages, once (about a minute)")
    _localise_include_folders()
    with tempfile.TemporaryDirectory() as folder:
        _build(folder)


if __name__ == "__main__":
    main()
