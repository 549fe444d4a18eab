"""Build the named message packages of dev/ into the running virtual environment.

One that is installed elsewhere is used instead.
"""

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
SOURCES = Path(__file__).resolve().parent


def _localise_include_folders() -> None:
    """The ROS wheels name the Python and NumPy headers of the machine that built them."""
    local = f"{sysconfig.get_path('include')};{np.get_include()}"
    for path in PREFIX.glob("share/*/cmake/*generator_pyExport.cmake"):
        text = re.sub(r'(?<=INTERFACE_INCLUDE_DIRECTORIES ")/[^"]*', local, path.read_text())
        path.unlink()  # It may be a hard link into a package cache.
        path.write_text(text)


def _build(package: str, folder: str) -> None:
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
        ["cmake", "-G", "Ninja", "-S", str(SOURCES / package), "-B", folder, *options],
        ["cmake", "--build", folder, "--target", "install"],
    ):
        done = subprocess.run(command, env=environment, text=True, capture_output=True)
        if done.returncode:
            print(done.stdout, done.stderr, file=sys.stderr)
            sys.exit(f"Building {package} failed. It needs C and C++ compilers and Python headers.")


def main(package: str) -> None:
    installed = importlib.util.find_spec(package)
    if installed and installed.origin and not Path(installed.origin).is_relative_to(PREFIX):
        print(f"Using the installed {package}: {Path(installed.origin).parent}")
        return
    print(f"Building {package}, once (up to a minute)")
    _localise_include_folders()
    with tempfile.TemporaryDirectory() as folder:
        _build(package, folder)


if __name__ == "__main__":
    for name in sys.argv[1:] or sys.exit(__doc__):
        main(name)
