"""Joins what the rules made of a file with what is remembered of it."""

from collections.abc import Callable, Container

from msgspec.structs import replace

from migrator.model.options import Options
from migrator.model.past import Past
from migrator.model.results import FileResult, Finding
from migrator.model.states import FileState
from migrator.project.memory.code import is_notebook
from migrator.project.memory.lasting import still_open, to_remember, together
from migrator.project.memory.notes import ASKED, Visit, state_after
from migrator.project.memory.recall import Memory
from migrator.project.memory.statements import Statements
from migrator.source.line_marks import join_marks

# What these rules find if the file holds this code.
Reviewer = Callable[[str, Container[str]], list[Finding]]
_JUDGED_BEFORE = (Past.MIGRATED, Past.PARTLY, Past.LEFT_ALONE)


def remember(
    result: FileResult,
    path: str,
    codes: tuple[str, str],
    memory: Memory,
    options: Options,
    reviewer: Reviewer,
) -> FileState:
    """Adds the findings that are still open to `result`. `codes` are its before and after."""
    stored, known = memory.state(path), memory.recall(path)
    before, after = codes
    old, new = Statements(path, before), Statements(path, after)

    def review(code: str, rules: Container[str]) -> list[Finding]:
        return [] if is_notebook(path) else reviewer(code, rules)

    is_unreverted = known.past is Past.OLD and not known.is_edited
    if stored and (known.past in _JUDGED_BEFORE or is_unreverted):
        earlier = [each for each in stored.findings if not each.finding.tests]
        lasting = still_open(earlier, old, lambda rules: review(before, rules))
        result.findings = together(lasting, result.findings)
    placed = old.carried_to(new, result.findings)
    result.findings = [
        finding
        for finding in result.findings
        if finding.rule in (ASKED, "notebook", "syntax") or options.applies(finding.rule)
    ]
    visit = Visit(stored, known, result.judged, before, after, memory.rules_off)
    doubted = [
        each for each in placed if each.rule == ASKED and result.judged.past is not Past.ASKED
    ]
    state = state_after(visit)
    return replace(
        state,
        left=state.left if stored and before == after else result.left or None,
        findings=tuple(to_remember(placed, new, lambda rules: review(after, rules))),
        doubted=join_marks({new.mark_at(finding) for finding in doubted}),
    )
