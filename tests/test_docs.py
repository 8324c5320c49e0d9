"""The manual's links lead somewhere, its figures are current, and its guide works."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import figures

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "corpus/README.md"]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def is_broken(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return not target.exists() or (anchor and anchor not in anchors(target))


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    assert [link for link in links if is_broken(page, link)] == []


def test_the_figures_are_those_that_were_measured():
    assert figures.page() == figures.PAGE.read_text(encoding="utf-8")
    assert figures.readme() == figures.README.read_text(encoding="utf-8")


def test_the_readme_shows_what_native_writes():
    shown = re.findall(r"(?s)```python\n(.*?)```", figures.README.read_text(encoding="utf-8"))
    for side, code in zip(("tf1", "tf2"), shown, strict=True):
        assert code in (ROOT / "corpus/native" / side / "line.py").read_text()


@pytest.mark.skipif(not os.environ.get("MIGRATOR_BASELINE_PYTHON"), reason="needs TensorFlow 1.15")
def test_the_guide_works_word_for_word(tmp_path):
    for folder in "corpus/native/tf1", "corpus/tf1/datasets":
        shutil.copytree(ROOT / folder, tmp_path / "clone" / folder)
    steps = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/guide.md").read_text())
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-exc", "".join(steps)],
        cwd=tmp_path / "clone",
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    assert "compat.v1" not in (tmp_path / "tour/new/line.py").read_text()
