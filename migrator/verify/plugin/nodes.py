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
from migrator.recording.reading import Recording
from migrator.recording.records import Collected
from migrator.verify.check.checker import Checker
from migrator.verify.check.file_check import FileCheck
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
        job = checker.job(file, device, selected[Part.OLD] + compared, self._worker)
        also_new = selected[Part.NEW]
        with workspace() as folder:
            check = FileCheck(checker, job, folder, also_new=also_new)
            results = {name_in_file(r.id): r for r in (check.results() if compared else ())}
            new = check.new.first if also_new else Recording()
            twins = check.new.twins() if also_new else {}
            originals = {twin: name for name, twin in twins.items()}
            return _Outcomes(check.old.first, new, check.old.need_the_cpu, results, originals)


class SuiteFile(pytest.File):
    def __init__(
        self, *, runs: Callable[[], Runs], devices: list[str], is_old: bool, file: str, **kw: Any
    ) -> None:
        super().__init__(**kw)
        self._devices = devices
        self.runs, self.is_old, self.file = runs, is_old, file
        self.devices_of: dict[str, list[str]] = {}

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        try:
            runs = self.runs()
            recordings = {on: runs.collect(self.file, self.is_old, on) for on in self._devices}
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
        tests: dict[str, Collected] = {}
        self.devices_of = defaultdict(list)
        for device, recording in recordings.items():
            for test in recording.collected or ():
                tests.setdefault(test.name, test)
                self.devices_of[test.name].append(device)
        return _children(self, self, list(tests.values()), 0)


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
        for device in suite.devices_of[test.name]:
            for part in (Part.OLD, Part.EQUIVALENCE) if suite.is_old else (Part.NEW,):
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
            report_verdict(self, outcomes.results.get(name) or outcomes.results[""])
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
        if not run.passed:
            pytest.fail(f"{run.outcome}: {run.message}\n\n{run.detail}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.test.line - 1, name_in_file(self.nodeid).replace("::", ".")


def report_verdict(item: pytest.Item, result: TestResult) -> None:
    item.stash[HAS_COMPARED] = bool(result.compared)
    if result.verdict is Verdict.SKIPPED:
        pytest.skip(result.reason)
    if result.needs_attention:
        text = "\n".join([*explanation(result, with_detail=True), result.package_note]).rstrip()
        pytest.fail(f"{result.verdict}: {text}", pytrace=False)
