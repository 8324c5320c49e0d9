"""The fault benchmark plants one fault on both sides, and fails on a weakened conversion."""

import json
import os
from textwrap import dedent

import pytest
from click.testing import CliRunner

from benchmarks.faults.__main__ import main
from benchmarks.faults.planting import faults_in
from benchmarks.suites.__main__ import main as suites

LIBRARY = "import tensorflow as tf\n\ndef doubled(x):\n    return x * 2\n"
HEAD = "import tensorflow as tf\nimport lib\n\nclass T(tf.test.TestCase):\n"
ORIGINAL = """\
    def test_{}(self):
        x = tf.placeholder(tf.float32, [None])
        with self.test_session() as sess:
            self.assertAllEqual([2.0], sess.run(lib.doubled(x), {{x: [1.0]}}))
"""
CONVERTED = """\
    def test_traced(self):
        doubled = tf.function(lib.doubled, [tf.TensorSpec([None])], autograph=False)
        self.assertAllEqual([2.0], doubled([1.0]))

    def test_eager(self):
        self.assertAllEqual([2.0], lib.doubled(tf.constant([1.0])))
"""


@pytest.fixture
def kept(tmp_path):
    names = ["traced", "eager"]
    old, new = tmp_path / "toy", tmp_path / "toy-ladder"
    for tree, tests in (old, "".join(map(ORIGINAL.format, names))), (new, CONVERTED):
        tree.mkdir()
        (tree / "lib.py").write_text(LIBRARY)
        (tree / "a_test.py").write_text(HEAD + tests)
    tests = [{"name": f"T::test_{n}", "line": 1, "mode": "eager", "converted": True} for n in names]
    ran = {"old_outcome": "passed", "new_outcome": "passed", "device": "cpu"}
    ran |= {"new_mode": "eager", "new_used_session": False}
    report = {
        "source": str(old),
        "files": [{"path": "a_test.py", "status": "changed", "tests": tests, "shared": []}],
        "verify": {"tests": [{"id": f"a_test.py::{test['name']}", **ran} for test in tests]},
    }
    (tmp_path / "toy-ladder.migrate.json").write_text(json.dumps(report))
    return tmp_path


def test_only_the_eager_conversion_misses_what_a_graph_shows(kept):
    if "MIGRATOR_BASELINE_PYTHON" not in os.environ:
        pytest.skip("needs MIGRATOR_BASELINE_PYTHON")
    result = CliRunner().invoke(main, [str(kept / "toy"), "--kept", str(kept)])
    missed = [line for line in result.stdout.splitlines() if "missed by " in line]
    assert [line.partition("T::")[2].partition(" at lib.py:")[0] for line in missed] == [
        *["test_eager: Python branches on a tensor"] * 2,  # On the argument, and on the result.
        *["test_eager: shape read as known"] * 2,
    ]
    assert "| toy | 2 | 0 | 2 | 2 | 1 | 36 | 20 | 4 | 0 |" in result.stdout
    assert result.exit_code == 1


def test_only_a_seeded_sample_of_the_conversions_is_tried(kept, monkeypatch):
    tried = []

    def drawn(seed):
        arguments = [str(kept / "toy"), "--kept", str(kept), "--baseline-python", __file__]
        result = CliRunner().invoke(main, [*arguments, "--sample", "1", "--seed", str(seed)])
        assert f"toy: 1 of 2 conversions, seed {seed}" in result.stdout
        (test,) = tried.pop()
        return test

    monkeypatch.setattr(
        "benchmarks.faults.__main__.try_file", lambda _, tests, plan: tried.append(tests) or []
    )
    assert [drawn(seed) for seed in range(8)] == [drawn(seed) for seed in range(8)]
    assert len({drawn(seed) for seed in range(8)}) == 2


def test_a_fault_is_planted_only_where_both_sides_have_its_place(tmp_path):
    old = """\
        class Net:
            def call(self, x):
                y = tf.nn.dropout(x, 1 - self.rate)
                return tf.reduce_sum(y, reduction_indices=1)
        """
    new = """\
        class Net:
            def call(self, x):
                _tf1_note()
                y = tf.nn.dropout(x, rate=1 - (1 - self.rate))
                return tf.math.reduce_sum(y, axis=1)
        """
    for side, text in ("old", old), ("new", new):
        (tmp_path / side).mkdir()
        (tmp_path / side / "net.py").write_text(dedent(text))
    faults = faults_in("net.py", tmp_path / "old", tmp_path / "new")
    of_syntax = {fault.edit.kind: fault for fault in faults if not fault.edit.tensor}
    assert {kind: fault.lines[0] for kind, fault in of_syntax.items()} == {
        "wrong function": 4,
        "wrong axis": 4,
        "wrong constant": 4,
    }
    sides = of_syntax["wrong axis"].old, of_syntax["wrong axis"].new
    before, after = (function.damaged(edit)["source"] for function, edit in sides)
    assert before.endswith("tf.reduce_sum(y, reduction_indices=0)")
    assert after.endswith("tf.math.reduce_sum(y, axis=0)")


def test_a_sample_is_seeded_and_shows_both_sides(kept):
    def drawn(seed):
        arguments = ["--keep", str(kept), "--sample", "1", "--seed", str(seed)]
        return CliRunner().invoke(suites, arguments).stdout

    assert drawn(1) == drawn(1)
    assert len({drawn(seed).splitlines()[0] for seed in range(8)}) == 2
    assert any("placeholder" in line and "lib.doubled" in line for line in drawn(1).splitlines())
    assert drawn(1).endswith("1 of 2 conversions, drawn with the seed 1\n")


def test_a_folder_without_conversions_is_an_error(tmp_path):
    result = CliRunner().invoke(suites, ["--keep", str(tmp_path), "--sample", "1"])
    assert (result.exit_code, "holds no tree" in result.stderr) == (2, True)
