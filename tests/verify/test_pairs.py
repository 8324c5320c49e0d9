"""Migrations aimed at the checker's blind spots: none damaged may pass, and none faithful fail."""

import os
import re
from pathlib import Path

import pytest

from migrator.verify import verify
from migrator.verify.model import Settings

PAIRS = Path(__file__).parent / "trees" / "pairs"
TESTS = [
    (path.name, name)
    for path in sorted((PAIRS / "old").glob("*_test.py"))
    for name in re.findall(r"def (test\w+)", path.read_text())
]
FAITHFUL = [name for file, name in TESTS if "faithful" in file]
DAMAGED = [name for file, name in TESTS if "faithful" not in file]

pytestmark = pytest.mark.xdist_group("pairs")


@pytest.fixture(scope="module", params=["embedded", "real"])
def results(request):
    baseline = None
    if request.param == "real":
        if "MIGRATOR_BASELINE_PYTHON" not in os.environ:
            pytest.skip("MIGRATOR_BASELINE_PYTHON is not set")
        baseline = Path(os.environ["MIGRATOR_BASELINE_PYTHON"])
    settings = Settings(("cpu",), baseline, workers=1, cache=False)
    tests = verify(PAIRS / "old", PAIRS / "new", settings).tests
    assert len(tests) == len({name for _, name in TESTS}) == len(TESTS)
    return {test.id.rpartition("::")[2]: test for test in tests}


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_that_pytest_passes_is_flagged_with_its_line(results, name):
    result = results[name]
    assert (result.old_outcome, result.new_outcome) == ("passed", "passed"), result.reason
    assert result.verdict in ("different", "inconclusive")
    assert (result.divergence.old or result.divergence.new).source


LOSSES = {
    "graph_pass": "the test lost its graph pass",
    "eager_pass": "the test lost its eager pass",
    "static_shape": "a shape check is lost",
    "gradient_shape": "a shape check is lost: the gradient check",
    "unknown_shape": "an unknown shape is lost",
    "device": "a device (is|may be) lost",
}


@pytest.mark.parametrize("name", [name for file, name in TESTS if file == "losses_test.py"])
def test_a_loss_is_named_with_its_line(results, name):
    (loss,) = (words for start, words in LOSSES.items() if name.startswith(f"test_{start}"))
    assert re.match(rf"{loss}.* losses_test.py:\d+ ", results[name].reason)


@pytest.mark.parametrize("name", FAITHFUL)
def test_a_faithful_rewrite_is_equivalent(results, name):
    assert results[name].verdict == "equivalent", results[name].reason
