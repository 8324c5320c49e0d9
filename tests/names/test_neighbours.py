"""What is written for SciPy, scikit-learn and pandas works with their releases of today."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.suites.catalog import Suite, load_suites
from benchmarks.suites.pytest_runs import suite_environment
from benchmarks.suites.sources import needs_folder
from migrator.tables.overrides.neighbours import ALIASES, MODULES

CASES = Path(__file__).parents[1] / "cases" / "neighbours"
BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")
pytestmark = pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")


def printed(python, *arguments, **needs):
    folder = needs_folder(Suite("neighbours", "", **needs), Path(BASELINE))
    return subprocess.check_output([python, *arguments], env=suite_environment(folder), text=True)


def test_every_new_name_exists():
    needs = sorted(
        {pin for suite in load_suites(["wtte", "tffm", "deepexplain"]) for pin in suite.new_needs}
    )
    names = [*ALIASES.values(), *MODULES.values()]
    code = "import pkgutil, sys; print(len([*map(pkgutil.resolve_name, sys.argv[1:])]))"
    assert int(printed(sys.executable, "-c", code, *names, new_needs=needs)) == len(names)


def test_other_libraries_give_what_they_gave(cli):
    assert cli(CASES, "new", "--from", "tf1").status == 0
    old = printed(BASELINE, CASES / "libraries.py", old_needs=["pyyaml==5.4.1"])
    assert subprocess.check_output([sys.executable, "new/libraries.py"], text=True) == old
    assert len(old.splitlines()) == 8


def test_images_are_those_of_scipy_1_2(cli):
    assert cli(CASES, "new", "--from", "tf1").status == 0
    old = printed(BASELINE, CASES / "images.py", old_needs=["scipy==1.2.3", "pillow==9.5.0"])
    new = subprocess.check_output([sys.executable, "new/images.py"])
    assert json.loads(new) == json.loads(old)
    assert len(json.loads(old)) > 200
