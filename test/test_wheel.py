import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOT_SOURCE = shutil.ignore_patterns(
    ".*", "build", "install", "log", "out", "*.egg-info", "__pycache__"
)


def test_an_installed_wheel_holds_every_module_and_finds_its_own_data(tmp_path):
    source, target = (
        shutil.copytree(ROOT, tmp_path / "source", ignore=NOT_SOURCE),
        tmp_path / "site",
    )
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", target, source], check=True
    )
    for folder in ("slz_landing", "models", "config", "launch", "gazebo"):
        home = target if folder == "slz_landing" else target / "share/slz_landing"
        wanted = (path.relative_to(source) for path in (source / folder).rglob("*.*"))
        assert [path for path in wanted if not (home / path).exists()] == []
    assert (target / "slz_landing/py.typed").exists()
    code = "from slz_landing.core.shipped import *; print(shipped_file('models/kdpnet.onnx'))"
    found = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=target, text=True)
    assert Path(found.strip()) == target / "share/slz_landing/models/kdpnet.onnx"
