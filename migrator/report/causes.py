"""Findings, and tests that stay in a graph, grouped by cause and ranked by the tests they block."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct, field

from migrator.model.ids import (
    join_id,
)
from migrator.model.results import FileResult, Mode, TestMode
from migrator.planning.causes import Cause
from migrator.report.finding_causes import finding_cause, shared_message

GRAPH_MESSAGES = {c.code: f"{c.what[0].upper()}{c.what[1:]}. {c.advice}" for c in Cause}


class Occurrence(NamedTuple):
    """A line of the original. In a notebook, it counts from the start of its cell."""

    path: str
    line: int
    cell: int | None = None


class RankedCause(Struct):
    """`message` says what is the matter and what to do. `places` counts the times at each."""

    code: str
    message: str = ""
    tests: int = 0
    places: Counter[Occurrence] = field(default_factory=Counter)


class HoldingFunction(Struct):
    """One of the project's own, with the line and the cause that hold most of its tests."""

    name: str
    place: Occurrence
    cause: str
    tests: list[str]


def cause_place(path: str, test: TestMode) -> Occurrence:
    if test.cause_place is None:
        return Occurrence(path, test.line, test.cell)
    return Occurrence(*test.cause_place, test.cause_cell)


def graph_causes(files: Iterable[FileResult]) -> list[RankedCause]:
    causes: dict[str, RankedCause] = {}
    for path, test in _in_a_graph(files):
        if test.cause not in causes:
            causes[test.cause] = RankedCause(test.cause, GRAPH_MESSAGES[test.cause])
        causes[test.cause].tests += 1
        causes[test.cause].places[cause_place(path, test)] += 1
    return _ranked(causes.values())


def finding_causes(files: Iterable[FileResult]) -> list[RankedCause]:
    """The message of each is the commonest among its findings."""
    causes: dict[str, RankedCause] = {}
    messages: dict[str, Counter[str]] = defaultdict(Counter)
    for file in files:
        for finding in file.findings:
            code = finding_cause(finding)
            place = Occurrence(file.path, finding.line, finding.cell)
            causes.setdefault(code, RankedCause(code)).places[place] += 1
            messages[code][finding.message] += 1
        for code, count in blocked_tests(file).items():
            causes[code].tests += count
    for code, cause in causes.items():
        cause.message = shared_message(code) or messages[code].most_common(1)[0][0]
    return _ranked(causes.values())


def blocked_tests(file: FileResult) -> dict[str, int]:
    """For each cause of findings, the tests that have one. If none has, any of them may meet it."""
    if not file.findings:
        return {}
    spans = sorted((test.cell or 0, test.line, test.end_line) for test in file.tests)
    holders: dict[str, set[int | str]] = {}
    for finding in file.findings:
        found = holders.setdefault(finding_cause(finding), set())
        cell = finding.cell or 0
        index = bisect_right(spans, (cell, finding.line), key=lambda span: span[:2]) - 1
        if finding.tests:
            found.update(finding.tests)
        elif index >= 0 and spans[index][0] == cell and finding.line <= spans[index][2]:
            found.add(index)
    return {code: len(found or spans) for code, found in holders.items()}


def holding_functions(files: Iterable[FileResult]) -> list[HoldingFunction]:
    held: dict[tuple[str, str], list[tuple[str, TestMode]]] = defaultdict(list)
    for path, test in _in_a_graph(files):
        if test.cause_function:
            held[cause_place(path, test).path, test.cause_function].append((path, test))
    functions = []
    for (_, name), tests in held.items():
        lines = Counter((cause_place(path, test), test.cause) for path, test in tests)
        place, cause = lines.most_common(1)[0][0]
        names = [join_id(path, test.name) for path, test in tests]
        functions.append(HoldingFunction(name, place, cause, names))
    return sorted(functions, key=lambda function: -len(function.tests))


def held_back_reasons(files: Iterable[FileResult]) -> list[tuple[str, list[str]]]:
    """What the trials of `--verify` showed, each with its tests, the commonest first."""
    tests: dict[str, list[str]] = defaultdict(list)
    for path, test in _in_a_graph(files):
        if test.held_as:
            tests[test.reason].append(join_id(path, test.name))
    return sorted(tests.items(), key=lambda item: -len(item[1]))


def _in_a_graph(files: Iterable[FileResult]) -> Iterator[tuple[str, TestMode]]:
    for file in files:
        yield from ((file.path, t) for t in file.tests if t.mode is Mode.GRAPH and t.cause)


def _ranked(causes: Iterable[RankedCause]) -> list[RankedCause]:
    return sorted(causes, key=lambda cause: (-cause.tests, -cause.places.total(), cause.code))
