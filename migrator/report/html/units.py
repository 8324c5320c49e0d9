"""The tests, scripts and shared conversions of a file, each with its lines and its evidence."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from migrator.model.ids import (
    name_in_file,
)
from migrator.model.results import FileResult, Rung, TestMode
from migrator.project.locate_tests import TestIndex
from migrator.report.html.runs import path_of
from migrator.verify.model import TestResult, Verdict


@dataclass(eq=False)
class Unit:
    """Lines are those of the page's text. A script, or a test that was not found, has none."""

    name: str
    lines: range = range(0)  # With its decorators.
    line: int | None = None
    test: TestMode | None = None
    rung: Rung = Rung.DEFAULT
    runs: list[TestResult] = field(default_factory=list)
    users: list["Unit"] | None = None  # Only for a shared conversion.

    @property
    def is_verified(self) -> bool:
        if self.users is not None:
            return all_verified(self.users)
        verdicts = {run.verdict for run in self.runs}
        return verdicts - {Verdict.SKIPPED} == {Verdict.EQUIVALENT}


def all_verified(units: Iterable[Unit]) -> bool:
    """A test that is skipped on both sides is no evidence, for or against."""
    telling = [u for u in units if {run.verdict for run in u.runs} != {Verdict.SKIPPED}]
    return bool(telling) and all(unit.is_verified for unit in telling)


def defined_units(
    file: FileResult, lines: list[str], line_of: Callable[[int, int | None], int]
) -> list[Unit]:
    tests = {}
    for test in file.tests:
        line = line_of(test.line, test.cell)
        span = range(_top(lines, line), max(line, line_of(test.end_line, test.cell)) + 1)
        tests[test.name] = Unit(test.name, span, line, test, test.rung)
    units = list(tests.values())
    for each in file.shared:
        users = [tests[name] for name in each.users if name in tests]
        span = range(_top(lines, each.line), _bottom(lines, each.line) + 1)
        units.append(Unit(each.name, span, each.line, rung=each.rung, users=users))
    return sorted(units, key=lambda unit: unit.lines.start)


def add_runs(units: dict[str, list[Unit]], results: list[TestResult], index: TestIndex) -> None:
    """A run goes to the function that defines its test, which may be in another file."""
    by_name = {(path, unit.name): unit for path, found in units.items() for unit in found}
    by_id = defaultdict(list)
    for result in results:
        by_id[result.id].append(result)
    for test_id, runs in by_id.items():
        key = path_of(runs[0]), test_id
        if not runs[0].script:
            defined = ((home, test.name) for home, test in index.definitions(test_id))
            key = next(defined, (key[0], name_in_file(test_id) or "(the whole file)"))
        if key not in by_name:
            by_name[key] = Unit(key[1])
            units[key[0]].append(by_name[key])
        by_name[key].runs += runs


def unit_at(placed: list[Unit], line: int) -> Unit | None:
    """`placed` are in the order of their lines."""
    index = bisect_right(placed, line, key=lambda unit: unit.lines.start) - 1
    return placed[index] if index >= 0 and line in placed[index].lines else None


def _top(lines: list[str], line: int) -> int:
    while 1 < line <= len(lines) and lines[line - 2].lstrip().startswith("@"):
        line -= 1
    return line


def _bottom(lines: list[str], line: int) -> int:
    """The last line of the function that starts at `line`, going by indentation."""
    last, depth = line, None
    for number in range(line, len(lines) + 1):
        text = lines[number - 1]
        if not (code := text.lstrip()) or code.startswith(("#", ")")):
            continue
        if depth is None:
            depth = len(text) - len(code)
        elif len(text) - len(code) <= depth:
            break
        last = number
    return last
