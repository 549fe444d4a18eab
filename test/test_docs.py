import re
import runpy

from builders import ROOT


def test_the_generated_pages_are_current():
    for path, page in runpy.run_path(str(ROOT / "dev/write_docs.py"))["pages"]().items():
        assert path.read_text("utf-8") == page, f"{path.name} is stale: run dev/write_docs.py"


def test_every_link_and_source_file_that_the_manual_names_exists():
    for page in (ROOT / "README.md", ROOT / "models/README.md", *ROOT.glob("docs/*.md")):
        text = page.read_text("utf-8")
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
                slugs = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in slugs, f"{page.name}: {name}#{anchor}"
        for name in re.findall(r"`([\w/]+/\w+\.py)`", text):
            assert (ROOT / name).exists() or (ROOT / "slz_landing" / name).exists(), name
