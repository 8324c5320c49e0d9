"""The real-suite benchmark counts honestly. Nothing here downloads or imports TensorFlow."""

import hashlib
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

from benchmarks.suites.__main__ import main
from benchmarks.suites.cache import built_once
from benchmarks.suites.catalog import BenchmarkError, Suite, load_suites
from benchmarks.suites.causes import FailedTest, Migration, by_cause, finding_for
from benchmarks.suites.measure import Column, Cost, Level, Row
from benchmarks.suites.pytest_runs import Failure, outcomes_of, run_file, suite_environment
from benchmarks.suites.sources import unpack
from benchmarks.suites.table import cost_table, markdown_table, problem_lines, shortfalls
from migrator.verify.judge.verdicts import NOTHING_TO_COMPARE

SUITE = Suite("toy", "toy==1.0", "toy.whl", "", ["toy"], ["toy/a_test.py"])


def run_source(tree, source):
    (tree / "a_test.py").write_text(dedent(source))
    return outcomes_of(run_file(Path(sys.executable), tree, "a_test.py", suite_environment(tree)))


def test_only_a_clean_pass_counts(tmp_path, monkeypatch):
    monkeypatch.setenv("TF_USE_LEGACY_KERAS", "1")
    outcomes = run_source(
        tmp_path,
        """\
        import os, unittest

        class T(unittest.TestCase):
            def test_a_gets_no_help(self):
                self.assertNotIn("TF_USE_LEGACY_KERAS", os.environ)
            def test_b_skips(self):
                self.skipTest("no")
            def test_c_subtest(self):
                for n in (1, 0):
                    with self.subTest(n):
                        1 / n
            def test_d_cleanup(self):
                self.addCleanup(int, "x")
            def test_e_crashes(self):
                os._exit(9)
        """,
    )
    assert outcomes.passed == {"a_test.py::T::test_a_gets_no_help"}
    assert outcomes.failure_of("a_test.py::T::test_b_skips").error == "skipped"
    assert outcomes.failure_of("a_test.py::T::test_c_subtest") == Failure(
        "ZeroDivisionError: division by zero", [("a_test.py", 11)]
    )
    assert "exited with 9" in outcomes.failure_of("a_test.py::T::test_e_crashes").error


def test_the_phantom_test_session_is_no_pass():
    events = [{"id": f"a.py::T::{name}", "outcome": "passed"} for name in ("test_session", "test")]
    assert outcomes_of(events).passed == {"a.py::T::test"}


def test_an_import_error_is_the_cause_for_each_test_of_the_file(tmp_path):
    (tmp_path / "library.py").write_text("\nimport gone_for_good\n")
    failure = run_source(tmp_path, "import library\n").failure_of("a_test.py::test_any")
    assert "gone_for_good" in failure.error
    assert failure.frames == [("a_test.py", 1), ("library.py", 2)]


ORIGINAL = """\
def helper():
    unrelated()
    return old_call(
        gone=1)

def test_one():
    draw()
    assert helper()

def test_two():
    draw()
"""


@pytest.mark.parametrize(
    ("line", "points_at_it"), [(3, True), (4, True), (7, True), (1, False), (2, False), (11, False)]
)
def test_a_finding_counts_on_the_stack_or_in_the_test(tmp_path, line, points_at_it):
    migrated = "import added\n\n" + ORIGINAL.replace("old_call", "new_call")
    for side, text in ("old", ORIGINAL), ("new", migrated):
        (tmp_path / side).mkdir()
        (tmp_path / side / "a_test.py").write_text(text)
    migration = Migration(tmp_path / "old", tmp_path / "new", {"a_test.py": [(line, "advice")]})
    failure = Failure("TypeError", [("a_test.py", 10), ("a_test.py", 5)])
    expected = f"a_test.py:{line}: advice" if points_at_it else None
    assert finding_for("a_test.py::test_one", failure, migration) == expected


def failed(name, error, finding=None):
    return FailedTest(name, Failure(error, [("lib.py", 4)]), finding)


def test_causes_ignore_numbers_and_the_commonest_leads():
    tests = [failed("a", "KeyError"), failed("b", "off by 1"), failed("c", "off by 22")]
    assert [(cause, len(group)) for cause, group in by_cause(tests)] == [
        ("lib.py:4: off by 1", 2),
        ("lib.py:4: KeyError", 1),
    ]


def record(verdict, mode="graph"):
    return {
        "verdict": verdict,
        "reason": "why",
        "old_used_session": True,
        "new_used_session": mode == "graph",
        "new_mode": mode,
    }


@pytest.fixture
def rows():
    verdicts = {"a": record("equivalent", "eager"), "b": record("timeout")}
    large = Level({"a", "b"}, [failed("c", "E", "advice"), failed("d", "F")], verdicts)
    small = Level({"a"}, [], {"a": record("inconclusive") | {"reason": NOTHING_TO_COMPARE}})
    return [
        Row(SUITE, set("abcd"), levels={Column.DEFAULT: large}),
        Row(SUITE, {"a"}, levels={Column.DEFAULT: small}),
    ]


def test_the_table_gives_means_and_pooled_shares(rows):
    header, _, *body = markdown_table(rows).splitlines()
    assert "tf_upgrade_v2" not in header
    assert body == [
        "| toy 1.0 | 4 | 2 | 1 | 0 | 1 | 1/2 | 1/2 | 1/2 |",
        "| toy 1.0 | 1 | 1 | 0 | 1 | 0 | 0/0 | 0/0 | 0/1 |",
        "| Mean |  | 75.0% | 25.0% | 50.0% | 25.0% | 50.0% | 50.0% | 25.0% |",
        "| Pooled | 5 | 60.0% | 33.3% | 33.3% | 33.3% | 50.0% | 50.0% | 33.3% |",
    ]


def test_a_test_of_both_modes_is_neither_converted_nor_held_back():
    verdicts = {"a": record("equivalent", "eager"), "b": record("equivalent")}
    verdicts["c"] = record("equivalent") | {"old_both_modes": True}
    verdicts["d"] = record("equivalent", "eager") | {"old_both_modes": True}
    row = Row(SUITE, set(verdicts), levels={Column.LADDER: Level(set(verdicts), [], verdicts)})
    assert "| toy 1.0 | 4 | 4 | 1/2 |" in markdown_table([row])


def test_the_mean_cost_is_that_of_the_ratios(rows):
    rows[0].cost, rows[1].cost = Cost(100, 200), Cost(10, 10)
    first, _, mean = cost_table(rows).splitlines()[2:]
    assert first.endswith("| 100.0 | 200.0 | 2.00 |")
    assert mean.endswith("| 1.50 |")


def test_a_pass_that_the_checker_rejects_is_listed_and_not_counted(rows):
    assert "toy (default): timeout: b: why" in problem_lines(rows[0])
    assert not list(shortfalls(rows, 25))
    assert list(shortfalls(rows, 26)) == [
        "toy (default): 1 of 4 tests pass and are not found to differ, below 26%"
    ]


def test_an_archive_is_unpacked_only_with_the_pinned_hash(tmp_path):
    for package in "toy", "extra":
        (tmp_path / "release" / package).mkdir(parents=True)
        (tmp_path / "release" / package / "a_test.py").touch()
    archive = Path(shutil.make_archive(tmp_path / "toy", "zip", tmp_path / "release"))
    archive = archive.rename(tmp_path / "toy.whl")
    with pytest.raises(BenchmarkError, match="has the hash"):
        unpack(SUITE, archive, tmp_path / "out")
    pinned = replace(SUITE, sha256=hashlib.sha256(archive.read_bytes()).hexdigest())
    unpack(pinned, archive, tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").rglob("*")] == ["toy", "a_test.py"]


def test_a_failed_build_is_not_cached(tmp_path):
    def build(folder):
        (folder / "half").touch()
        raise BenchmarkError("interrupted")

    with pytest.raises(BenchmarkError):
        built_once(tmp_path / "cached", build)
    assert not list(tmp_path.iterdir())


def test_each_suite_lists_test_files_from_its_own_packages():
    for suite in load_suites():
        assert {path.split("/")[0] for path in suite.test_files} <= set(suite.packages)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["nonesuch"], "no suite is named 'nonesuch'"), (["--file", "zzz"], "no test file has 'zzz'")],
)
def test_a_bad_choice_is_an_error(arguments, message):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert message in result.stderr
