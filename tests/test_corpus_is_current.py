"""`corpus/tf2` is what the codemod makes of `corpus/tf1` today."""

import subprocess
import sys
from pathlib import Path

import pytest

CORPUS = Path(__file__).parents[1] / "corpus"


@pytest.mark.parametrize(
    "trees", [["tf1", "tf2"], ["tf2"]], ids=["not stale", "a second run changes nothing"]
)
def test_corpus(trees):
    command = [sys.executable, "-m", "migrator", *(CORPUS / tree for tree in trees), "--check"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
