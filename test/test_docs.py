import runpy

from builders import ROOT


def test_the_generated_pages_are_current():
    for path, page in runpy.run_path(str(ROOT / "dev/write_docs.py"))["pages"]().items():
        assert path.read_text("utf-8") == page, f"{path.name} is stale: run dev/write_docs.py"
