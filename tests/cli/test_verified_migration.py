"""`--eager --verify` with the real checker, and a codemod that gets one conversion wrong."""

import json
import os
from pathlib import Path

import pytest

import migrator.codemod
from migrator.verify.model import Interrupted, TestResult, Verdict, VerifyResult
from migrator.verify.run.finder import Finder

SUITE = """\
import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_sound(self):
        x = tf.placeholder(tf.int32)
        with self.test_session() as sess:
            self.assertEqual(3, sess.run(x + 1, {x: 2}))

    def test_spoilt(self):
        x = tf.placeholder(tf.int32)
        with self.test_session() as sess:
            self.assertGreater(sess.run(x + 100, {x: 1}), 0)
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
    write({"src/sum_test.py": SUITE, "src/__init__.py": ""})
    run = cli("src", "src/out", "--eager", "--verify", "--json=-")
    report = json.loads(run.stdout)
    assert (run.status, report["held_back"]) == (0, [SPOILT])
    assert [test["verdict"] for test in report["verify"]["tests"]] == ["equivalent"] * 2
    assert converted(run) == {"SumTest::test_sound"}
    assert "+ 100" in Path("src/out/sum_test.py").read_text()

    assert cli("src", "src/out", "--eager", "--check").status == 0
    write({"src/sum_test.py": SUITE.replace("x + 1,", "1 + x,")})
    assert converted(cli("src", "src/out", "--eager", "--json=-")) == {"SumTest::test_sound"}
    write({"src/sum_test.py": SUITE.replace("x + 100", "100 + x")})
    assert "SumTest::test_spoilt" in converted(cli("src", "src/out", "--eager", "--json=-"))


def test_one_file_in_place_keeps_its_decision(cli, write):
    write({"pkg/__init__.py": "", "pkg/helper.py": "open('pkg/log', 'a').write('x')"})
    write({"pkg/log": ""})
    write({"pkg/sum_test.py": "from pkg import helper\n" + SUITE})
    run = cli("pkg/sum_test.py", "--in-place", "--eager", "--verify", "--json=-")
    assert (run.status, json.loads(run.stdout)["held_back"]) == (0, [SPOILT])
    assert Path("pkg/log").read_text() == ""
    assert cli("pkg/sum_test.py", "--eager", "--check").status == 0


def test_nothing_is_written_when_there_is_nothing_to_verify(cli, write, old):
    write({"src/a.py": old})
    run = cli("src", "dst", "--verify")
    assert (run.status, os.listdir()) == (2, ["src"])
    assert "no test files" in run.err


@pytest.fixture
def asked(rounds, monkeypatch):
    """As `rounds`, and with no wait for TensorFlow: test files are found by their names."""

    def by_name(finder, side, *_):
        return dict.fromkeys(finder._by_name(side, finder._folders), False)

    monkeypatch.setattr(Finder, "_list", by_name)
    return rounds


@pytest.fixture
def rounds(monkeypatch):
    """The settings of each round, under a checker that finds the chosen tests equivalent."""
    rounds = []

    def check(old, new, settings, *_):
        rounds.append(settings)
        if "stop" in settings.baseline_env:
            found = [TestResult(SPOILT, "cpu", Verdict.DIFFERENT, "so far")]
            raise Interrupted(VerifyResult(old, new, "", "", ("cpu",), found, interrupted=True))
        ids = [SPOILT, SPOILT.replace("spoilt", "sound")]
        chosen = [test for test in ids if test.startswith(settings.test_paths)]
        ran = tuple(("sum_test.py", line, column) for line in range(1, 100) for column in (8, 12))
        passed = {"new_outcome": "passed", "statements": ran}
        tests = [TestResult(test, "cpu", Verdict.EQUIVALENT, "", **passed) for test in chosen]
        return VerifyResult(old, new, "", "", ("cpu",), tests)

    monkeypatch.setattr("migrator.workflow.try_conversions.trials.check_trees", check)
    return rounds


@pytest.mark.parametrize("folder", ["", "src/"])
def test_a_test_that_was_not_selected_waits_for_a_run_that_tries_it(cli, write, asked, folder):
    write({"src/sum_test.py": SUITE, "src/other_test.py": ""})
    sound = "sum_test.py::SumTest::test_sound"
    run = cli("src", "dst", "--eager", "--verify", "--test", folder + sound, "--json=-")
    assert {settings.test_paths for settings in asked} == {(sound,)}
    assert (converted(run), json.loads(run.stdout)["held_back"]) == ({sound[13:]}, [SPOILT])
    assert cli("src", "dst", "--eager", "--check").status == 0
    assert len(converted(cli("src", "dst", "--eager", "--verify", "--json=-"))) == 2
    assert json.loads(Path("dst/.migrator.json").read_text())["held_back"] == []


def test_verifying_one_file_leaves_the_decisions_on_others(cli, write, asked):
    write({"src/sum_test.py": SUITE, "src/other_test.py": SUITE})
    cli("src", "dst", "--eager", "--verify", "--test", "sum_test.py")
    record = Path("dst/.migrator.json").read_text()
    assert record.count("untried") == 2
    cli("src/sum_test.py", "dst", "--eager", "--verify")
    assert Path("dst/.migrator.json").read_text() == record


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--test", "a_test.py"], "--test needs --verify"),
        (["--baseline-env", "A=1"], "--baseline-env needs --verify"),
        (["--verify", "--test", "a_test.py"], "a_test.py: not found"),
    ],
)
def test_a_bad_selection_writes_nothing(cli, write, arguments, message):
    write({"src/sum_test.py": SUITE})
    run = cli("src", "dst", *arguments)
    assert (run.status, message in run.err, os.listdir()) == (2, True, ["src"])


def test_an_interruption_shows_the_verdicts_and_writes_nothing(cli, write, asked):
    write({"src/sum_test.py": SUITE})
    run = cli("src", "dst", "--verify", "--baseline-env", "stop=1", "--json=-")
    assert (run.status, f"different {SPOILT}" in run.err, os.listdir()) == (130, True, ["src"])
    assert json.loads(run.stdout)["verify"]["interrupted"]


def test_a_migrated_source_is_its_own_baseline(cli, write, asked):
    write({"src/sum_test.py": SUITE})
    cli("src", "pinned", "--verify")
    cli("pinned", "eager", "--eager", "--verify")
    assert [asked[0].old_is_migrated, asked[-1].old_is_migrated] == [False, True]


@pytest.fixture
def python_with(write, workspace):
    """A program that answers, when asked, that it has this version of TensorFlow."""

    def make(version):
        write({f"python-{version}": f"#!/bin/sh\necho {version}\n"})
        Path(f"python-{version}").chmod(0o755)
        return workspace / f"python-{version}"

    return make


def test_a_named_baseline_is_used_or_refused(cli, write, asked, python_with):
    def verify_on(python):
        asked.clear()
        run = cli("src", "--check", "--verify", "--test=sum_test.py", "--baseline-python", python)
        assert (run.status == 2) == (not asked)
        assert all(settings.baseline_python == python for settings in asked)
        return run.err if run.status == 2 else "used"

    old, new = python_with("1.15.5"), python_with("2.16.1")
    write({"src/sum_test.py": SUITE})
    assert verify_on(old) == "used"
    cli("src", "--in-place")
    assert "TensorFlow 2 code already" in verify_on(old)
    assert "no such Python" in verify_on("nowhere")
    assert "is empty" in verify_on("")
    assert verify_on(new) == "used"
    write({"src/other_test.py": SUITE})
    assert "partly migrated already, as sum_test.py is" in verify_on(old)
    write({"src/sum_test.py": SUITE})  # Reverted, and the record stays behind.
    assert verify_on(old) == "used"
    write({"src/plain.py": "import tensorflow as tf\n\nscale = lambda x: tf.log(x)\n"})
    cli("src/plain.py", "--in-place")  # Only the record shows it.
    assert "partly migrated already, as plain.py is" in verify_on(old)


def test_pytest_decides_what_verify_runs_but_never_in_the_destination(cli, write, rounds):
    files = {"pytest.ini": "[pytest]\npython_files = *_test.py check_*", "check_a.py": ""}
    files |= {
        "conftest.py": "collect_ignore = ['b_test.py']",
        "b_test.py": "",
        "sum_test.py": SUITE,
    }
    write({f"src/{name}": text for name, text in files.items()})
    cli("src", "src/out")
    cli("src", "src/out", "--verify")
    assert rounds[0].test_paths == ("check_a.py", "sum_test.py")


def test_a_released_record_still_holds_its_tests_back(cli, write, asked):
    write({"src/sum_test.py": SUITE})
    cli("src", "dst", "--eager", "--verify", "--test", SPOILT.replace("spoilt", "sound"))
    record = json.loads(Path("dst/.migrator.json").read_text())
    record["held_back"] = [{"test": SPOILT, "digest": record["held_back"][0]["digest"]}]
    write({"dst/.migrator.json": json.dumps(record)})
    run = cli("src", "dst", "--eager", "--verify", "--json=-")
    assert converted(run) == {"SumTest::test_sound"}
    assert json.loads(Path("dst/.migrator.json").read_text()) == record


def test_the_tests_of_an_edited_file_keep_their_rungs(cli, write, asked):
    write({"src/sum_test.py": SUITE})
    cli("src", "dst", "--eager", "--verify", "--test", SPOILT.replace("spoilt", "sound"))
    write({"dst/sum_test.py": Path("dst/sum_test.py").read_text() + "EDITED = True\n"})
    run = cli("src", "dst", "--eager", "--verify", "--json=-")
    assert (run.status, converted(run)) == (0, {"SumTest::test_sound"})
    assert cli("src", "dst", "--eager").status == 0


def test_an_inherited_test_is_tried_through_a_selected_heir(cli, write):
    base = SUITE[: SUITE.index("\n    def test_spoilt")]
    heir = "import bases\n\n\nclass HeirTest(bases.SumTest):\n    pass\n"
    write({"src/bases.py": base, "src/heir_test.py": heir})
    write({"src/sum_test.py": base.replace("SumTest", "OtherTest")})
    run = cli("src", "dst", "--eager", "--verify", "--test=heir_test.py", "--json=-")
    assert [test["converted"] for test in run.files["bases.py"]["tests"]] == [True]
    assert converted(run) == set()
