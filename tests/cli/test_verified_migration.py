"""`--eager --verify` with the real checker, and a codemod that gets one conversion wrong."""

import json
import os
from pathlib import Path

import pytest

import migrator.codemod

SUITE = """\
import tensorflow as tf
from absl.testing import parameterized


class SumTest(tf.test.TestCase, parameterized.TestCase):
    def test_sound(self):
        x = tf.placeholder(tf.int32)
        with self.test_session() as sess:
            self.assertEqual(3, sess.run(x + 1, {x: 2}))

    @parameterized.parameters(1, 2)
    def test_spoilt(self, n):
        x = tf.placeholder(tf.int32)
        with self.test_session() as sess:
            self.assertGreater(sess.run(x + 100, {x: n}), 0)
"""
SPOILT = "sum_test.py::SumTest::test_spoilt"


@pytest.fixture(autouse=True)
def faulty_codemod(monkeypatch):
    """Its conversion of `test_spoilt` stays green and computes something else."""
    migrate_source = migrator.codemod.migrate_source

    def spoiling(*arguments, **options):
        result = migrate_source(*arguments, **options)
        if any(test.converted and "spoilt" in test.name for test in result.tests):
            result.after = result.after.replace("100", "200")
        return result

    monkeypatch.setattr(migrator.codemod, "migrate_source", spoiling)


def converted(run):
    return {test["name"] for test in run.files["sum_test.py"]["tests"] if test["converted"]}


def test_a_wrong_conversion_is_held_back_until_its_source_changes(cli, write):
    write({"src/sum_test.py": SUITE})
    run = cli("src", "src/out", "--eager", "--verify", "--json=-")
    report = json.loads(run.stdout)
    assert (run.status, report["held_back"]) == (0, [SPOILT])
    assert [test["verdict"] for test in report["verify"]["tests"]] == ["equivalent"] * 3
    assert converted(run) == {"SumTest::test_sound"}
    assert "+ 100" in Path("src/out/sum_test.py").read_text()

    assert cli("src", "src/out", "--eager", "--check").status == 0
    write({"src/sum_test.py": SUITE.replace("x + 1,", "1 + x,")})
    assert converted(cli("src", "src/out", "--eager", "--json=-")) == {"SumTest::test_sound"}
    write({"src/sum_test.py": SUITE.replace("x + 100", "100 + x")})
    assert "SumTest::test_spoilt" in converted(cli("src", "src/out", "--eager", "--json=-"))


def test_one_file_in_place_keeps_its_decision(cli, write):
    write({"pkg/__init__.py": "", "pkg/helper.py": ""})
    write({"pkg/sum_test.py": "from pkg import helper\n" + SUITE})
    run = cli("pkg/sum_test.py", "--in-place", "--eager", "--verify", "--json=-")
    assert (run.status, json.loads(run.stdout)["held_back"]) == (0, [SPOILT])
    assert cli("pkg/sum_test.py", "--eager", "--check").status == 0


def test_nothing_is_written_when_there_is_nothing_to_verify(cli, write, old):
    write({"src/a.py": old})
    run = cli("src", "dst", "--verify")
    assert (run.status, os.listdir()) == (2, ["src"])
    assert "no test files" in run.err
