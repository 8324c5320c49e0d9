"""Applies a plan to the text of a dependency file, on top of what the codemod did to it."""

import re
from bisect import bisect_right
from difflib import SequenceMatcher

from msgspec.structs import replace

from migrator.model import Change, FileResult, Finding, Status
from migrator.project.dependencies.files import RULE
from migrator.project.dependencies.plan import DependencyPlan

_LINE_END = re.compile(r"\r\n?|\n")


def finding(line: int, cause: str, message: str) -> Finding:
    return Finding(line, RULE, message, cause=f"{RULE}:{cause}")


def rewritten(result: FileResult, plan: DependencyPlan) -> FileResult:
    """`plan` is for `result.after`."""
    text = result.after
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    original = _original_lines(result.before, text)
    pieces: list[str] = []
    changes: list[Change] = []
    growth: list[tuple[int, int]] = []
    cursor = grown = 0
    for each in sorted(plan.replacements, key=lambda each: (each.start, each.end)):
        line, added = bisect_right(starts, each.start), len(_LINE_END.findall(each.text))
        first = line + grown + (each.text[0] in "\r\n")
        grown += added
        changes.append(Change(RULE, original[line], original[line], first, line + grown))
        growth.append((line, added))
        pieces += [text[cursor : each.start], each.text]
        cursor = each.end
    for change in result.changes:
        shift = sum(added for line, added in growth if line < change.new_line)
        moved = replace(change, new_line=change.new_line + shift)
        changes.append(replace(moved, new_end_line=change.new_end_line + shift))
    findings = [
        finding(original[bisect_right(starts, each.offset)], each.cause, each.message)
        for each in plan.problems
    ]
    return replace(
        result,
        status=Status.CHANGED if changes else Status.UNCHANGED,
        after="".join(pieces) + text[cursor:],
        changes=sorted(dict.fromkeys(changes), key=lambda change: change.new_line),
        findings=sorted(dict.fromkeys([*result.findings, *findings]), key=lambda f: f.line),
    )


def _original_lines(before: str, after: str) -> list[int]:
    """For each line of `after`, counted from 1, the line of `before` that it stands for."""
    old, new = _LINE_END.split(before), _LINE_END.split(after)
    if before == after:
        return list(range(len(new) + 1))
    found = [0]
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        found += [max(1, min(start + step + 1, end)) for step in range(new_end - new_start)]
    return found
