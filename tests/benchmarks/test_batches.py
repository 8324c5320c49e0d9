"""The batches are declared as their method asks, and are counted honestly."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from benchmarks.suites.__main__ import main
from benchmarks.suites.cache import cache_folder
from benchmarks.suites.catalog import Suite, load_batches
from benchmarks.suites.measure import Column, Level, Row
from benchmarks.suites.pytest_runs import outcomes_of, run_file, suite_environment
from benchmarks.suites.script_runs import try_original
from benchmarks.suites.sources import needs_folder, source_folder, with_test_files
from benchmarks.suites.table import change_lines, markdown_table

PYTHON = Path(sys.executable)


@pytest.mark.parametrize("batch", sorted({suite.batch for suite in load_batches()}))
def test_each_batch_has_the_worlds_mix(batch):
    suites = load_batches([batch])
    mix = Counter(trait for suite in suites for trait in suite.mix)
    assert len(suites) >= 6
    assert len(suites) - mix["google"] >= 4
    assert mix >= Counter({"pytest": 2, "keras": 2, "python-2": 1, "scripts": 1})
    assert all(bool(suite.commands) is ("scripts" in suite.mix) for suite in suites)


@pytest.fixture
def project(write, workspace):
    tests = {f"repo/tests/test_{letter}.py": "" for letter in "abcdef"}
    write({**tests, "repo/weights.bin": b"0" * (4 << 20)})
    git = ["git", "-C", "repo", "-c", "user.name=x", "-c", "user.email=x@example.org"]
    for step in ["init"], ["add", "."], ["commit", "-m", "old"]:
        subprocess.run([*git, *step], check=True, capture_output=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    write({"repo/tests/test_later.py": ""})
    clone = cache_folder() / "clones" / "some" / "toy"
    clone.parent.mkdir(parents=True)
    clone.symlink_to(workspace / "repo")
    return Suite("toy", "some/toy", commit=commit, test_patterns=["test_*.py"])


def test_a_project_is_its_commit_without_large_files(project):
    files = [path.name for path in source_folder(project).rglob("*.*")]
    assert sorted(files) == [f"test_{letter}.py" for letter in "abcdef"]


def test_files_are_all_or_a_sample_that_only_grows(project):
    project = replace(project, downloads=["tests/test_b.py"])
    few, more, every = (
        set(with_test_files(replace(project, sampled_files=count)).test_files)
        for count in (2, 3, None)
    )
    assert few < more < every
    assert (len(few), len(every), "tests/test_b.py" in every) == (2, 5, False)


def test_a_sample_of_tests_runs_offline(write, workspace):
    needs = needs_folder(Suite("none", ""), PYTHON)
    body = "():\n    assert socket.getaddrinfo.__name__ == 'offline'\n"
    write({"a_test.py": "import socket\n" + "".join(f"def test_{n}{body}" for n in range(5))})
    events = run_file(
        PYTHON, workspace, "a_test.py", suite_environment(needs), ["--sampled-tests=2"]
    )
    assert len(outcomes_of(events).passed) == 2


def test_an_original_command_counts_if_it_ends_well_and_writes_only_into_a_copy(write):
    write({"tree/run.py": "import sys\nopen('log', 'w')\nsys.exit(int(sys.argv[1]))\n"})
    ends = [try_original(f"run.py {n}", Path("tree"), PYTHON, {})["outcome"] for n in (0, 3)]
    assert ends == ["passed", "failed"]
    assert not Path("tree/log").exists()


def test_changes_against_another_commit_are_listed():
    now = {Column.DEFAULT: Level({"a", "b"}, [])}
    row = Row(Suite("toy", "toy"), set("abc"), before={"b", "c"}, levels=now)
    assert list(change_lines(row)) == ["toy: gained a", "toy: lost c"]
    assert "| Before |" in markdown_table([row])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--batch", "99"], "there is no batch 99"), (["--batch", "x"], "a number or `all`")],
)
def test_a_bad_batch_is_an_error(arguments, message):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert message in result.stderr
