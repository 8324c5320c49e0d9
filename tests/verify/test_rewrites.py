"""A script beside a rewrite that starts from other weights and draws other random numbers."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from driver import migrate

from benchmarks.rewrites.catalog import MODELS, variants
from migrator.verify.check.commands import check_commands
from migrator.verify.model import Part, Verdict
from migrator.verify.run.commands import parse_command

pytestmark = pytest.mark.xdist_group("running")

CASES = Path(__file__).parents[1] / "cases" / "rewrites"


@pytest.fixture
def judge(checker, write, tmp_path, monkeypatch):
    def run(old, new, folder="", **settings):
        write({f"old/{folder}/train.py": old, f"new/{folder}/train.py": new})
        checker.turn_to(checker.old.root, checker.new.root)
        monkeypatch.setattr(checker, "settings", replace(checker.settings, cwd=folder, **settings))
        command = parse_command("train.py", checker.old.root, folder)
        (result,) = check_commands(checker, [command], "cpu", Path(tempfile.mkdtemp(dir=tmp_path)))
        return result

    return run


def sample(name, variant=None):
    old, new = ((CASES / name / file).read_text() for file in ("old.py", "native.py"))
    listed = json.loads((CASES / name / "variants.json").read_text())
    for before, after in (listed["faithful"] | listed["damaged"]).get(variant, ()):
        assert before in new
        new = new.replace(before, after)
    return old, new


@pytest.mark.parametrize("variant", [None, "without tf.function"])
def test_a_right_rewrite_is_equivalent_and_the_verdict_says_how(judge, variant):
    result = judge(*sample("dropout_mlp", variant))
    assert result.verdict is Verdict.EQUIVALENT, result.reason
    assert "4 variables got the original's values" in result.reason
    assert "random numbers replayed" in result.reason


@pytest.mark.parametrize(
    ("variant", "part"),
    [
        ("keep read as rate", Part.RANDOM),
        ("ten times the decay", Part.LAYER),
        ("another initializer", Part.INITIALIZER),
    ],
)
def test_a_wrong_one_is_different_at_its_place(judge, variant, part):
    result = judge(*sample("dropout_mlp", variant))
    assert result.verdict is Verdict.DIFFERENT
    culprit = result.script.lockstep.culprit
    assert culprit.part is part
    assert culprit.old.line
    assert culprit.new.line


def test_reads_are_paired_by_what_they_are_in_a_subfolder(judge):
    assert judge(*sample("two_reads"), "sub").verdict is Verdict.EQUIVALENT
    assert judge(*sample("two_reads", "tests on other data"), "sub").verdict is Verdict.DIFFERENT


def test_a_fused_cell_is_paired_with_that_of_keras(judge):
    faithful = next(each for each in variants("lstm") if not each.place)
    result = judge((MODELS / "lstm" / "old.py").read_text(), faithful.text)
    assert result.verdict is Verdict.EQUIVALENT, result.reason
    assert [pair.layout for pair in result.script.lockstep.pairs].count("lstm") == 3


def test_a_dropout_that_does_nothing_needs_no_partner(judge):
    old = (CASES / "idle_dropout.py").read_text()
    assert judge(old, migrate(old, "train.py").after).verdict is Verdict.EQUIVALENT
