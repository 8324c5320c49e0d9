"""Measures one suite: the baseline, the stock tool, and each of our two levels."""

import json
import shutil
import sys
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache, partial
from pathlib import Path
from typing import Any

import migrator
from benchmarks.suites.cache import built_once, cache_folder, digest, folder_digest, remembered
from benchmarks.suites.catalog import BenchmarkError, Suite
from benchmarks.suites.causes import FailedTest, Migration, finding_for
from benchmarks.suites.commands import run_tool
from benchmarks.suites.conversions import is_to_convert
from benchmarks.suites.diff_size import Lines, count_lines
from benchmarks.suites.library_uses import reached_uses
from benchmarks.suites.pytest_runs import (
    Event,
    Outcomes,
    copy_of,
    event_of,
    outcomes_of,
    run_file,
    run_file_on_python_2,
    suite_environment,
)
from benchmarks.suites.script_runs import judge, try_original
from benchmarks.suites.sources import needs_folder, python_2, source_folder

_PYTHON = Path(sys.executable)
_PRODUCT = Path(migrator.__file__).parent
_MIGRATOR = (sys.executable, "-m", "migrator")
_OWN_TIME = Path(__file__).with_name("own_time.py")
_FINISHED = (0, 1)  # 1 means that something is left for a person.
_VERSIONS = """\
import sys, numpy, pytest, tensorflow
print(" ".join([sys.version[:4], numpy.__version__, pytest.__version__, tensorflow.__version__]))
"""


Records = dict[str, Mapping[str, Any]]  # The checker's, by test.


class Column(StrEnum):
    """What can be measured besides the baseline."""

    STOCK = "stock"
    DEFAULT = "default"
    VERIFY = "verify"
    EAGER = "eager"
    VERIFY_EAGER = "verify-eager"
    LADDER = "ladder"  # `--eager --verify`
    TWO_STEPS = "two-steps"  # The same on the tree of the default level.
    NATIVE = "native"
    COST = "cost"  # The times of `verify` and of `--eager --verify`.


@dataclass(frozen=True)
class Setup:
    baseline_python: Path
    columns: Collection[Column]
    work: Path
    jobs: int
    progress: Callable[[str], None]
    product: Path | None = None  # Another checkout, whose codemod is to migrate.


@dataclass
class Level:
    """One level of our migration, over the tests that pass on the baseline."""

    passed: set[str]
    failed: list[FailedTest]
    # The checker's record of each test that passed, if it was asked for.
    verdicts: dict[str, Mapping[str, Any]] | None = None
    lines: Lines | None = None
    failed_with_session: int = 0  # Of `failed`, those that count for the eager share.


@dataclass(frozen=True)
class Cost:
    """In seconds, with an empty cache."""

    verify: float
    ladder: float


@dataclass
class Row:
    """The results of one suite. What was not measured is None or absent."""

    suite: Suite
    baseline: set[str]
    before: set[str] | None = None  # What passed at the default level of another commit.
    stock: set[str] | None = None
    stock_v1_behavior: set[str] | None = None
    levels: dict[Column, Level] = field(default_factory=dict)
    cost: Cost | None = None
    own_seconds: tuple[int, int] | None = None  # Of CPU: outside the tests' processes, and in all.
    old_uses: tuple[int, int] | None = None  # Before `--native`, and after.


@cache
def _versions(python: Path) -> str:
    return run_tool([python, "-c", _VERSIONS]).strip()


def _checker() -> list[str]:
    return [folder_digest(_PRODUCT / part) for part in ("recorder", "recording", "verify")]


def measure(suite: Suite, setup: Setup) -> Row:
    setup.work.mkdir(parents=True, exist_ok=True)
    return _Measurement(suite, setup).row()


class _Measurement:
    def __init__(self, suite: Suite, setup: Setup) -> None:
        self._suite = suite
        self._setup = setup
        self._source = source_folder(suite)
        self._needs = needs_folder(suite, setup.baseline_python)
        self._environment = partial(suite_environment, self._needs, suite.import_from)
        self._python_2 = python_2() if suite.is_python_2 else None
        self._is_timed = Column.COST in setup.columns
        self._seconds: dict[Column, float] = {}

    def row(self) -> Row:
        row = Row(self._suite, self._baseline())
        # Only these count, and each test of another file may cost a whole timeout.
        counted = {test.partition("::")[0] for test in row.baseline}
        files = [path for path in self._suite.test_files if path in counted]
        commands = [command for command in self._suite.commands if command in row.baseline]
        self._suite = replace(self._suite, test_files=files, commands=commands)
        columns = self._setup.columns
        if Column.STOCK in columns:
            row.stock = row.baseline & self._stock()
            if not self._suite.batch:  # A script cannot be switched from outside.
                row.stock_v1_behavior = row.baseline & self._stock("--disable-v2-behavior")
        for level, checked in (Column.DEFAULT, Column.VERIFY), (Column.EAGER, Column.VERIFY_EAGER):
            if level in columns or checked in columns:
                row.levels[level] = self._level(level, checked, row.baseline)
        if Column.LADDER in columns or Column.TWO_STEPS in columns:
            migration, records = self._ladder(Column.LADDER, self._source)
            row.levels[Column.LADDER] = self._count_checked(migration, row.baseline, records)
            if self._setup.jobs == 1:  # With more, the codemod has workers of its own.
                own, tests = map(float, self._times_of(migration.new).read_text().split())
                row.own_seconds = round(own), round(own + tests)
            if Column.TWO_STEPS in columns:
                row.levels[Column.TWO_STEPS] = self._two_steps(row.baseline, records)
        if Column.NATIVE in columns:
            row.levels[Column.NATIVE], row.old_uses = self._native(row.baseline)
        if self._is_timed:
            row.cost = Cost(self._seconds[Column.VERIFY], self._seconds[Column.LADDER])
        return row

    def _place(self, name: str) -> Path:
        return self._setup.work / f"{self._suite.name}-{name}"

    def _emptied(self, name: str) -> Path:
        shutil.rmtree(self._place(name), ignore_errors=True)
        return self._place(name)

    def _timed(self, column: Column, command: list[str], report: Path, cache: Path) -> Any:
        variables = {"XDG_CACHE_HOME": str(cache)} if self._is_timed else {}
        started = time.perf_counter()
        document = _reported(command, report, self._environment(**variables), self._setup.product)
        self._seconds[column] = time.perf_counter() - started
        return document

    def _native(self, baseline: set[str]) -> tuple[Level, tuple[int, int]]:
        self._say("migrate with --native")
        default, _ = self._migrate(Column.DEFAULT, [], self._source)
        options = ["--native", *self._ladder_options(self._source)]
        migration, after = self._migrate(Column.NATIVE, options, self._source)
        records = {t["id"]: t for t in after["verify"]["tests"] if t["device"] == "cpu"}
        python, noting = self._setup.baseline_python, ["--note-entered"]
        events = self._run(python, self._source, self._environment(), noting)
        entered = [place for e in events if e["outcome"] == "entered" for place in e["frames"]]
        old, new = (
            len([*reached_uses(self._source, entered, each.new)]) for each in (default, migration)
        )
        return self._count_checked(migration, baseline, records), (old, new)

    def _say(self, step: str) -> None:
        self._setup.progress(f"{self._suite.name}: {step}")

    def _run(
        self, python: Path, tree: Path, environment: Mapping[str, str], options: Sequence[str] = ()
    ) -> list[Event]:
        """Runs each test file, unless this very tree has been run in this way before."""
        if self._suite.sampled_tests:
            options = [*options, f"--sampled-tests={self._suite.sampled_tests}"]
        facts = [_versions(python), folder_digest(tree), self._needs.name, options]
        facts += [environment.get("TF_USE_LEGACY_KERAS", ""), self._suite.import_from]

        def run(test_file: str) -> list[Event]:
            with copy_of(tree) as copy:
                if python == self._python_2:
                    return run_file_on_python_2(python, copy, test_file, environment)
                return run_file(python, copy, test_file, environment, options)

        def recall(test_file: str) -> Any:
            return remembered(digest(facts, test_file), partial(run, test_file))

        with ThreadPoolExecutor(self._setup.jobs) as pool:
            runs = pool.map(recall, self._suite.test_files)
            return [event for events in runs for event in events]

    def _outcomes(
        self, tree: Path, environment: Mapping[str, str], options: Sequence[str] = ()
    ) -> Outcomes:
        """Of a migrated tree: its tests by pytest, and its commands by the checker."""
        events = self._run(_PYTHON, tree, environment, options)
        if self._suite.commands:
            sides = [self._source.name, folder_digest(tree), self._needs.name, self._suite.commands]
            python = self._setup.baseline_python
            check = partial(judge, self._suite.commands, self._source, tree, python, environment)
            events += remembered(digest(_checker(), sides), check)
        return outcomes_of(events)

    def _baseline(self) -> set[str]:
        self._say("baseline")
        python = self._python_2 or self._setup.baseline_python
        if not _versions(python).split()[-1].startswith("1.15."):
            raise BenchmarkError(f"{python} does not have TensorFlow 1.15")
        events = self._run(python, self._source, self._environment())
        for command in self._suite.commands:
            key = digest(_versions(python), self._suite.commit, self._needs.name, command)
            attempt = partial(try_original, command, self._source, python, self._environment())
            events.append(remembered(key, attempt))
        outcomes = outcomes_of(events)
        if not outcomes.passed:
            first = (*self._suite.test_files, *self._suite.commands)[0]
            error = outcomes.failure_of(first).error
            raise BenchmarkError(f"no test of {self._suite.name} passes on the baseline: {error}")
        return outcomes.passed

    def _stock(self, *options: str) -> set[str]:
        self._say(" ".join(["tf_upgrade_v2", *options]))

        def upgrade(folder: Path) -> None:
            shutil.copytree(self._source, folder, dirs_exist_ok=True)
            run_tool([_PYTHON, "-P", Path(__file__).with_name("stock_upgrade.py"), folder])

        name = f"{self._suite.name}-{digest(self._source.name, _versions(_PYTHON))}"
        tree = built_once(cache_folder() / "upgraded" / name, upgrade)
        return self._outcomes(tree, self._environment(TF_USE_LEGACY_KERAS="1"), options).passed

    def _level(self, column: Column, checked: Column, baseline: set[str]) -> Level:
        """Passes are counted by plain pytest, or by the checker if only that was asked for."""
        self._say(f"migrate, {column} level")
        flags = ["--eager"] if column is Column.EAGER else []
        migration, _ = self._migrate(column, flags, self._source)
        records = self._verify(checked, migration.new) if checked in self._setup.columns else None
        if records is None or column in self._setup.columns:
            self._say(f"pytest, {column} level")
            outcomes = self._outcomes(migration.new, self._environment())
        else:
            outcomes = _outcomes_in(records, migration.new)
        return self._count(migration, baseline, outcomes, records)

    def _ladder(self, column: Column, source: Path) -> tuple[Migration, Records]:
        self._say(f"migrate with --eager --verify ({column})")
        migration, document = self._migrate(column, self._ladder_options(source), source)
        return migration, {t["id"]: t for t in document["verify"]["tests"] if t["device"] == "cpu"}

    def _ladder_options(self, source: Path) -> list[str]:
        options = ["--eager", "--verify"]
        if source == self._source:  # A migrated tree is its own baseline.
            options += ["--baseline-python", str(self._setup.baseline_python)]
        return options + [word for path in self._suite.test_files for word in ("--test", path)]

    def _two_steps(self, baseline: set[str], in_one_step: Records) -> Level:
        first, _ = self._migrate(Column.DEFAULT, [], self._source)
        migration, records = self._ladder(Column.TWO_STEPS, first.new)
        # Its baseline is the first step's tree, and session tests are those of the original.
        for test in records.keys() & in_one_step.keys():
            was = {key: in_one_step[test][key] for key in ("old_used_session", "old_both_modes")}
            records[test] = {**records[test], **was}
        return self._count_checked(migration, baseline, records)

    def _count_checked(self, migration: Migration, baseline: set[str], records: Records) -> Level:
        return self._count(migration, baseline, _outcomes_in(records, migration.new), records)

    def _count(
        self, migration: Migration, baseline: set[str], outcomes: Outcomes, records: Records | None
    ) -> Level:
        level = Level(
            baseline & outcomes.passed, [], lines=count_lines(self._source, migration.new)
        )
        for test in sorted(baseline - outcomes.passed):
            failure = outcomes.failure_of(test)
            level.failed.append(FailedTest(test, failure, finding_for(test, failure, migration)))
        if records is not None:
            unseen = {"verdict": "missing", "reason": "the checker did not list this test"}
            level.verdicts = {test: records.get(test, unseen) for test in level.passed}
            failed = (records.get(test.id, {}) for test in level.failed)
            level.failed_with_session = sum(map(is_to_convert, failed))
        return level

    def _migrate(self, column: Column, flags: list[str], source: Path) -> tuple[Migration, Any]:
        tree = self._emptied(column)
        report = tree.with_suffix(".migrate.json")
        command = self._migration(source, tree, report, flags)
        document = self._timed(column, command, report, self._emptied(f"{column}-cache"))
        findings = {
            file["path"]: [(finding["line"], finding["message"]) for finding in file["findings"]]
            for file in document["files"]
        }
        return Migration(source, tree, findings), document

    def _migration(self, source: Path, tree: Path, report: Path, flags: list[str]) -> list[str]:
        options = ["--json", str(report), "--jobs", str(self._setup.jobs), *flags]
        program = [sys.executable, "-c", _OWN_TIME.read_text(), str(self._times_of(tree))]
        return [*program, str(source), str(tree), *options]

    def _times_of(self, tree: Path) -> Path:
        return tree.with_suffix(".times")

    def _verify(self, column: Column, tree: Path) -> Records:
        self._say("verify")
        report = tree.with_suffix(".verify.json")
        command = [*_MIGRATOR, "verify", str(self._source), str(tree), *self._suite.test_files]
        command += ["--baseline-python", str(self._setup.baseline_python), "--device", "cpu"]
        command += ["-n", str(self._setup.jobs), "--json", str(report)]
        sides = [self._source.name, folder_digest(tree), self._needs.name, self._suite.test_files]
        versions = [_versions(self._setup.baseline_python), _versions(_PYTHON)]
        check = partial(self._timed, column, command, report, self._emptied(f"{column}-cache"))
        key = digest(_checker(), sides, versions)
        document = check() if self._is_timed else remembered(key, check)
        report.write_text(json.dumps(document, indent=1), encoding="utf-8")  # For `--keep`.
        return {test["id"]: test for test in document["tests"]}


def _outcomes_in(records: Records, tree: Path) -> Outcomes:
    return outcomes_of(
        [event_of(record, record["new_outcome"], tree) for record in records.values()]
    )


def _reported(
    command: Sequence[str], report: Path, environment: Mapping[str, str], folder: Path | None
) -> Any:
    """Runs one of our commands and reads its JSON report."""
    report.unlink(missing_ok=True)
    run_tool(command, accepted=_FINISHED, environment=environment, folder=folder)
    if not report.is_file():
        raise BenchmarkError(f"`{' '.join(command)}` wrote no report")
    return json.loads(report.read_text(encoding="utf-8"))
