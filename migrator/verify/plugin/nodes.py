"""pytest's nodes for tests that run in another process."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any

import pytest

from migrator.model.ids import (
    join_id,
    name_in_file,
    parts_of,
)
from migrator.recording.reading import Recording, TestRun
from migrator.recording.records import Collected
from migrator.verify.baseline.live import LiveBaseline
from migrator.verify.baseline.recorded import RecordedBaseline
from migrator.verify.check.checker import Checker
from migrator.verify.check.file_check import FileCheck
from migrator.verify.check.unrecorded import LACKS_IT
from migrator.verify.explain import explanation
from migrator.verify.model import TestResult, Verdict, VerifyError
from migrator.verify.run.device_failures import not_found
from migrator.verify.run.tree_files import workspace

# Whether an item with a verdict compared anything, and the name for that on its report.
HAS_COMPARED = pytest.StashKey[bool]()
COMPARED = "migration_compared"


class Part(Enum):
    OLD = "original"
    NEW = "migrated"
    EQUIVALENCE = "equivalence"


@dataclass
class _Outcomes:
    old: Recording
    new: Recording
    need_the_cpu: set[str]
    results: dict[str, TestResult]
    originals: dict[str, str]  # Of the migrated tests, by name.
    passed_on_1_15: set[str]  # By a recording, where `old` is from the emulation.


class Runs:
    """Runs a file once for each side and device, with all of its tests that were selected."""

    def __init__(self, checker: Checker, devices: tuple[str, ...], worker: int) -> None:
        self.devices = devices
        self._checker = checker
        self._worker = worker
        self._outcomes: dict[tuple[str, str], _Outcomes] = {}

    def collect(self, file: str, is_old: bool, device: str) -> Recording:
        """Asked for each device, since a file may define a test only where it sees one."""
        side = self._checker.old if is_old else self._checker.new
        job = self._checker.job(file, device, None, self._worker)
        job = replace(job, root=str(side.root), action="collect")
        with workspace() as folder:
            if is_old and self._checker.stored:
                recorded = RecordedBaseline(self._checker.stored, job, folder)
                if self._checker.stored.original is None or (
                    recorded.collected and not recorded.changed
                ):
                    return Recording(collected=recorded.collected or [])
            return side.record(job, folder)

    def outcomes(self, asking: "SuiteItem") -> _Outcomes:
        if asking.key not in self._outcomes:
            selected = defaultdict(list)
            for item in asking.session.items:
                if isinstance(item, SuiteItem) and item.key == asking.key:
                    selected[item.part].append(item.test.name)
            self._outcomes[asking.key] = self._run(*asking.key, selected)
        return self._outcomes[asking.key]

    def _run(self, file: str, device: str, selected: dict[Part, list[str]]) -> _Outcomes:
        checker, compared = self._checker, selected[Part.EQUIVALENCE]
        originals, also_new = selected[Part.OLD], selected[Part.NEW]
        job = checker.job(file, device, originals + compared, self._worker)
        with workspace() as folder:
            check = FileCheck(checker, job, folder, also_new=also_new)
            results = {name_in_file(r.id): r for r in (check.results() if compared else ())}
            new = check.new.first if also_new else Recording()
            twins = {twin: name for name, twin in check.new.twins().items()} if also_new else {}
            old, passed = check.old, set[str]()
            beyond = set(old.need_the_cpu)
            if checker.stored:
                passed = {name for name, run in old.first.tests.items() if run.passed}
                beyond |= check.new.need_the_cpu if also_new and old.device != device else set()
                old = LiveBaseline(checker.old, replace(job, only=originals), folder)
                beyond |= old.need_the_cpu
            return _Outcomes(old.first, new, beyond, results, twins, passed)


class SuiteFile(pytest.File):
    def __init__(
        self,
        *,
        runs: Callable[[], Runs],
        devices: list[str],
        parts: list[Part],
        file: str,
        **kw: Any,
    ) -> None:
        super().__init__(**kw)
        self._devices, self._parts = devices, parts
        self.runs, self.file = runs, file
        self.items_of: dict[str, list[tuple[str, Part]]] = defaultdict(list)  # With their devices.

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        tests: dict[str, Collected] = {}
        self.items_of.clear()
        for is_old in (False, True):
            parts = [part for part in self._parts if (part is not Part.NEW) == is_old]
            for device, recording in self._recordings(is_old).items() if parts else ():
                for test in recording.collected or ():
                    tests.setdefault(test.name, test)
                    self.items_of[test.name] += [(device, part) for part in parts]
        return _children(self, self, list(tests.values()), 0)

    def _recordings(self, is_old: bool) -> dict[str, Recording]:
        try:
            runs = self.runs()
            recordings = {on: runs.collect(self.file, is_old, on) for on in self._devices}
        except (VerifyError, pytest.UsageError) as error:
            raise self.CollectError(str(error)) from error
        for device, recording in recordings.items():
            if recording.lost_device:
                raise self.CollectError(not_found(device, "file"))
        problems = [recording.problem for recording in recordings.values() if recording.problem]
        for problem in problems:
            if problem.outcome != "skipped":
                raise self.CollectError(problem.detail or problem.message)
        if len(problems) == len(recordings):
            pytest.skip(problems[0].message, allow_module_level=True)
        return recordings


class SuiteClass(pytest.Collector):
    def __init__(self, *, suite: SuiteFile, tests: list[Collected], depth: int, **kw: Any) -> None:
        super().__init__(**kw)
        self._members = (suite, tests, depth)

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        return _children(self, *self._members)


def _children(
    parent: pytest.Collector, suite: SuiteFile, tests: list[Collected], depth: int
) -> Iterator[pytest.Item | pytest.Collector]:
    classes = defaultdict(list)
    for test in tests:
        path, _, parameters = test.name.partition("[")
        name, *inner = parts_of(path)[depth:]
        if inner:
            classes[name].append(test)
            continue
        for device, part in suite.items_of[test.name]:
            words = [parameters[:-1], device, part.value if part is Part.EQUIVALENCE else ""]
            label = f"{name}[{'-'.join(filter(None, words))}]"
            # Left to derive the id, pytest 9 takes the brackets for a part of the name.
            node = {"name": label, "nodeid": join_id(parent.nodeid, label)}
            yield SuiteItem.from_parent(
                parent, suite=suite, test=test, device=device, part=part, **node
            )
    for name, members in classes.items():
        yield SuiteClass.from_parent(parent, name=name, suite=suite, tests=members, depth=depth + 1)


class SuiteItem(pytest.Item):
    def __init__(self, *, suite: SuiteFile, test: Collected, device: str, part: Part, **kw: Any):
        super().__init__(**kw)
        self.test, self.part = test, part
        self.key = (suite.file, device)
        self._runs = suite.runs
        self.extra_keyword_matches.add(part.value)

    def runtest(self) -> None:
        outcomes = self._runs().outcomes(self)
        name, device = self.test.name, self.key[1]
        if self.part is Part.EQUIVALENCE:
            unknown = TestResult(name, device, Verdict.INCONCLUSIVE, LACKS_IT)
            report_verdict(self, outcomes.results.get(name) or outcomes.results.get("", unknown))
            return
        run = (outcomes.old if self.part is Part.OLD else outcomes.new).run_of(name)
        if run.outcome == "skipped":
            pytest.skip(run.message)
        if self.part is Part.NEW:
            name = outcomes.originals.get(name, name)
        result = outcomes.results.get(name)
        lost_its_pin = self.part is Part.NEW and result is not None and result.needs_attention
        if not run.passed and name in outcomes.need_the_cpu and not lost_its_pin:
            pytest.skip(f"{name} cannot run on {device}: {run.message.strip()[:200]}")
        report_run(run, self.part is Part.OLD and name in outcomes.passed_on_1_15)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.test.line - 1, name_in_file(self.nodeid).replace("::", ".")


def report_run(run: TestRun, passed_on_1_15: bool) -> None:
    if not run.passed and passed_on_1_15:
        cause = " ".join(run.message.split())[:200]
        pytest.skip(
            f"only real TensorFlow 1.15 can run this original, as it did when recorded: {cause}"
        )
    if not run.passed:
        pytest.fail(f"{run.outcome}: {run.message}\n\n{run.detail}", pytrace=False)


def report_verdict(item: pytest.Item, result: TestResult) -> None:
    item.stash[HAS_COMPARED] = bool(result.compared)
    if result.verdict is Verdict.SKIPPED:
        pytest.skip(result.reason)
    if result.needs_attention:
        text = "\n".join([*explanation(result, with_detail=True), result.package_note]).rstrip()
        pytest.fail(f"{result.verdict}: {text}", pytrace=False)
