"""Puts rewritten texts in the place of a file's migration."""

from dataclasses import asdict

from msgspec.structs import replace

from migrator.analysis.names.old_uses import count_by_cause
from migrator.analysis.names.project import Project
from migrator.model.ids import join_id
from migrator.model.results import Finding, Mode, ReplacedRun, Status, TestMode
from migrator.native.program import Changes
from migrator.project.dependencies.needs import needs_of
from migrator.project.input.source import Input
from migrator.project.later_changes import with_later_changes
from migrator.project.memory.code import code_digest
from migrator.project.memory.statements import Statements
from migrator.project.model import Outcome, pack
from migrator.project.rule_names import NATIVE
from migrator.source.encoding import decode, encode
from migrator.source.places import Versions
from migrator.verify.model import VerifyResult
from migrator.workflow.try_conversions.evidence import Outcomes


class Overlay:
    """`outcomes` are those of the migration that the rewrites start from."""

    def __init__(self, source: Input, outcomes: Outcomes) -> None:
        self._source, self._outcomes = source, outcomes

    def _original(self, path: str) -> bytes:
        return self._source.readable(path) or b""

    def _migrated(self, path: str) -> bytes:
        return self._outcomes[path].output or self._original(path)

    def _old_line(self, path: str, line: int) -> int:
        return Versions(self._original(path), self._migrated(path)).old_line(line)

    def finding(self, path: str, line: int, message: str, kind: str) -> tuple[str, Finding]:
        """For a line of the migrated file."""
        cause = f"{NATIVE.name}:{kind}"
        return path, Finding(self._old_line(path, line), NATIVE.name, message, cause=cause)

    def outcome(self, path: str, text: str, changes: Changes) -> Outcome:
        outcome, migrated = self._outcomes[path], decode(self._migrated(path))
        line_end = next((end for end in ("\r\n", "\r") if end in migrated.text), "\n")
        after, before = text.replace("\n", line_end), decode(self._original(path)).text
        output, full = encode(after, migrated.encoding), self._source.prefix + path
        runs = [each[1:] for each in changes.functions if each[0] == full]
        dropped = {self._old_line(path, line) for own, line in changes.dropped if own == full}
        result = replace(
            outcome.result,
            findings=[each for each in outcome.result.findings if each.line not in dropped],
            status=Status.CHANGED,
            before=before,
            after=after,
            changes=with_later_changes(
                outcome.result.changes, before, migrated.text, after, NATIVE.name
            ),
            requirements=sorted(needs_of(path, output)),
            left_alone="",
            signatures=[name for own, name in changes.signatures if own == full],
            replaced_runs=[
                ReplacedRun(
                    self._old_line(path, line), home.removeprefix(self._source.prefix), name
                )
                for line, home, name in sorted(runs)
            ],
        )
        result.left = count_by_cause(Project([], lambda _: None).parse(path, text))
        code = Statements(path, text)
        state = outcome.state and replace(
            outcome.state,
            digest=code_digest(text),
            left=result.left or None,
            findings=tuple(
                each
                for each in outcome.state.findings
                if each.is_visible or code.still_open([each])
            ),
        )
        new = replace(outcome, result=result, packed_output=pack(output), state=state)
        new.pack_texts()
        return new


def as_they_ran(outcomes: Outcomes, rewritten: set[str], verification: VerifyResult) -> Outcomes:
    """With the modes of the tests, and the maps of the scripts' checkpoints."""
    eager = {test.id for test in verification.tests if test.new_mode is Mode.EAGER}
    maps: dict[str, list[dict[str, object]]] = {}
    for script in filter(None, (test.script for test in verification.tests)):
        for each in map(asdict, script.lockstep.checkpoints if script.lockstep else ()):
            maps.setdefault(script.path, []).extend(
                [each] * (each not in maps.get(script.path, []))
            )

    def ran(path: str, test: TestMode) -> TestMode:
        if test.mode is Mode.EAGER or join_id(path, test.name) not in eager:
            return test
        return replace(
            test, mode=Mode.EAGER, reason="it is native", cause="", refusal="", cause_place=None
        )

    def with_its_runs(path: str, outcome: Outcome) -> Outcome:
        tests = [ran(path, test) for test in outcome.result.tests]
        state = outcome.state and replace(outcome.state, checkpoints=tuple(maps.get(path, ())))
        return replace(outcome, result=replace(outcome.result, tests=tests), state=state)

    return outcomes | {path: with_its_runs(path, outcomes[path]) for path in rewritten}
