"""`corpus/tf2` is what the codemod makes of `corpus/tf1` today."""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import corpus_coverage

CORPUS = Path(__file__).parents[1] / "corpus"


@pytest.mark.parametrize(
    "trees", [["tf1", "tf2"], ["tf2"]], ids=["not stale", "a second run changes nothing"]
)
def test_corpus(trees):
    command = [sys.executable, "-m", "migrator", *(CORPUS / tree for tree in trees), "--check"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_its_page_is_current_and_every_rule_fires():
    page = corpus_coverage.page()
    assert "nowhere" not in page
    assert page == corpus_coverage.PAGE.read_text(encoding="utf-8")
