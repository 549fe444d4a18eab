"""Packaging for colcon and pip alike. ROS and px4_msgs come from the system, never from here."""

from pathlib import Path

from setuptools import find_packages, setup

NAME = "slz_landing"
DATA_FOLDERS = ("launch", "config", "models", "gazebo", "dev/px4_msgs/msg")

setup(
    name=NAME,
    version="0.4.0",
    description="Lands a PX4 drone safely on unprepared ground.",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["py.typed"], f"{NAME}.report": ["web/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml", "LICENSE"]),
        *(
            (f"share/{NAME}/{path.parent}", [str(path)])
            for folder in DATA_FOLDERS
            for path in sorted(Path(folder).rglob("*.*"))
            if path.is_file() and path.suffix != ".pyc"
        ),
    ],
    install_requires=(Path(__file__).parent / "requirements.txt").read_text().split(),
    extras_require={
        "train": ["torch>=2.4", "onnx", "safetensors", "huggingface_hub"],
        "tensorrt": ["cuda-bindings", 'cuda-bindings<13; python_version < "3.11"', "onnx"],
        "mavlink": ["pymavlink", "pyserial"],
        "bench": ["scikit-image"],
    },
    entry_points={
        "console_scripts": [
            f"slz = {NAME}.cli.main:main",
            *(
                f"{node} = {NAME}.nodes.{node}:main"
                for node in ("perception", "commander", "watchdog", "recorder", "shadow")
            ),
        ]
    },
)
