import pytest
from builders import block, terrain

from slz_landing.cli.main import main
from slz_landing.sim.scene import save_scene


@pytest.fixture
def slz(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_scene(terrain(block(30, 30, 4, 5.0)), tmp_path / "house")

    def run(line):
        status = main(line.split())
        return (status, *capsys.readouterr())

    return run
