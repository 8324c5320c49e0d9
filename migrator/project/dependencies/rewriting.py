"""Turns a plan for a dependency file into a result, on top of what the codemod did to the file."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from migrator.model.results import Change, FileResult, Finding, Status
from migrator.project.dependencies.formats import read_document
from migrator.project.dependencies.formats.text import LINE_END
from migrator.project.dependencies.model import DependencyError, DependencyPlan, Document, Problem
from migrator.project.rule_names import DEPENDENCIES
from migrator.source.line_diff import changed_blocks
from migrator.source.places import Versions

_RULE = DEPENDENCIES.name


def rewritten(result: FileResult, document: Document, plan: DependencyPlan) -> FileResult:
    """`document` is `result.after`."""
    try:
        text = document.edited(plan) if plan.has_edits else document.text
        if text != document.text:
            read_document(result.path, text)
    except DependencyError as error:
        line = min((each.line for each in [*plan.renewed, *plan.removed]), default=1)
        message = (
            f"it is left as it was, as its rewrite was malformed ({error}); migrate it by hand"
        )
        return with_problems(result, [*plan.problems, Problem(line, "unwritable", message)])
    original, moved = _line_map(result.before, result.after), _line_map(text, result.after)
    changes = [
        Change(_RULE, original(line), original(line), new_line, new_line)
        for line, new_line in _changed_lines(result.after, text)
    ]
    changes += [
        replace(each, new_line=moved(each.new_line), new_end_line=moved(each.new_end_line))
        for each in result.changes
    ]
    return replace(
        with_problems(result, plan.problems),
        status=Status.CHANGED if changes else Status.UNCHANGED,
        after=text,
        changes=sorted(dict.fromkeys(changes), key=lambda change: change.new_line),
    )


def with_problems(result: FileResult, problems: Iterable[Problem]) -> FileResult:
    original = _line_map(result.before, result.after)
    findings = [
        Finding(original(each.line), _RULE, each.message, None, f"{_RULE}:{each.cause}")
        for each in problems
    ]
    everything = dict.fromkeys([*result.findings, *findings])
    return replace(result, findings=sorted(everything, key=lambda finding: finding.line))


def _line_map(old: str, new: str) -> Callable[[int], int]:
    """For a line of `new`, the line of `old` that it stands for."""
    return Versions(old.encode(), new.encode()).old_line


def _changed_lines(before: str, after: str) -> Iterator[tuple[int, int]]:
    """Pairs of an old line and a new one. What came or went is paired with the line before."""
    for block in changed_blocks(LINE_END.split(before), LINE_END.split(after)):
        for step in range(1, max(map(len, block)) + 1):
            old, new = (max(1, min(lines.start + step, lines.stop)) for lines in block)
            yield old, new
