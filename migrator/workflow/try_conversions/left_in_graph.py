"""Stores why each conversion was held back, and gives that reason to the reports of any run."""

from collections.abc import Callable, Mapping
from functools import cache

from msgspec.structs import replace

from migrator.model.ids import (
    join_id,
)
from migrator.model.results import FileResult, TestMode
from migrator.model.support import RECORD_NAME
from migrator.planning.causes import Cause
from migrator.project.memory.code import code_of
from migrator.project.memory.record_file import FaultyLine, Grounds, Objection, Rulings
from migrator.project.memory.statements import Statements
from migrator.project.model import Outcome
from migrator.source.places import Versions
from migrator.verify.model import RefusedConversion

Read = Callable[[str], bytes | None]
_Decision = tuple[str, str]
_UNPROVEN = (Objection.UNTRIED, Objection.NO_EVIDENCE)
_MAY_BE_THE_LIBRARY = (Objection.DIFFERENT, Objection.INCONCLUSIVE, Objection.STILL_A_GRAPH)


def grounds_of(
    refusals: Mapping[_Decision, RefusedConversion], outcomes: Mapping[str, Outcome], read: Read
) -> dict[_Decision, Grounds]:
    """`outcomes` are those that are written."""

    @cache
    def versions(path: str) -> tuple[Statements, Statements, Versions]:
        old = read(path) or b""
        new = outcomes[path].output or old
        before, after = (Statements(path, code_of(path, data)) for data in (old, new))
        return before, after, Versions(new, old)

    def place(path: str, line: int) -> FaultyLine:
        before, after, backwards = versions(path)
        digest, within = before.identity(line)
        migrated, _ = after.identity(backwards.old_line(line))
        return FaultyLine(path, line, within, tuple(dict.fromkeys([digest, migrated])))

    return {
        decision: Grounds(
            each.reason + (f": `{each.source}`" if each.source and not each.path else ""),
            place(each.path, each.line) if each.path else None,
        )
        for decision, each in refusals.items()
    }


def with_grounds(outcomes: dict[str, Outcome], rulings: Rulings, read: Read) -> dict[str, Outcome]:
    """The same, where a test that is held back says what its trial showed."""

    @cache
    def statements(path: str) -> Statements:
        return Statements(path, code_of(path, read(path) or b""))

    def explained(path: str, test: TestMode) -> TestMode:
        if test.held_as is None:
            return test
        name, digest = test.held_as
        decision = join_id(path, name), digest
        objection, grounds = rulings.held_back.get(decision, ""), rulings.grounds.get(decision)
        reason = grounds.reason if grounds else _without_grounds(objection)
        if name != test.name:
            reason = f"it needs `{name.replace('::', '.')}`, which is held back: {reason}"
        if objection in _UNPROVEN:
            return replace(test, reason=reason, cause=Cause.NOT_TRIED.code)
        place = grounds.place if grounds else None
        if place and (
            line := statements(place.path).find(place.statements, place.within, place.line)
        ):
            reason = f"at line {line} of {place.path}, {reason}"
            is_own = place.path == path and test.line <= line <= test.end_line
            function = "" if is_own else place.within.replace(".", "::")
            test = replace(test, cause_place=(place.path, line), cause_function=function)
        if test.suspect and objection in _MAY_BE_THE_LIBRARY and not test.cause_function:
            reason += f"; in code that it may call, {test.suspect}"
        return replace(test, reason=reason)

    def told(file: FileResult) -> FileResult:
        return replace(file, tests=[explained(file.path, test) for test in file.tests])

    return {path: replace(each, result=told(each.result)) for path, each in outcomes.items()}


def _without_grounds(objection: str) -> str:
    if objection == Objection.UNTRIED:
        return "its conversion has not run yet; the next `--verify` that runs the test tries it"
    verdict = f" as `{objection}`" if objection else ""
    return (
        f"an earlier release held it back{verdict} and stored no reason; delete its entry in "
        f"{RECORD_NAME}, and `--verify` gives one"
    )
