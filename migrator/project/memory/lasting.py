"""Keeps a finding of the rules open until its code is mended or skipped."""

from collections.abc import Callable, Container

from msgspec.structs import replace

from migrator.model import Finding
from migrator.project.memory.model import OpenFinding
from migrator.project.memory.statements import Statements

# Every run finds these anew, in whatever the file then holds.
_FOUND_ANEW = frozenset({"dependencies", "missing-name", "notebook", "syntax", "version"})
_STAND_IN = "no-successor"  # It also reports the stand-ins that other rules' findings left.

Review = Callable[[Container[str]], list[Finding]]  # What these rules find in the migrated code.


def to_remember(findings: list[Finding], code: Statements, review: Review) -> list[OpenFinding]:
    """`findings` are at their places in `code`."""
    tied = [code.tied(finding) for finding in findings if finding.rule not in _FOUND_ANEW]
    seen = review({each.finding.rule for each in tied}) if tied else []
    visible = {(finding.rule, code.tied(finding).statement) for finding in seen}
    return [replace(t, is_visible=(t.finding.rule, t.statement) in visible) for t in tied]


def still_open(stored: list[OpenFinding], code: Statements, review: Review) -> list[Finding]:
    """Where a rule can see its finding in migrated code, the rule decides."""
    visible = [each for each in stored if each.is_visible]
    seen = review({each.finding.rule for each in visible}) if visible else []
    again = [found for found in seen if any(code.are_alike(each, found) for each in visible)]
    return again + code.still_open(each for each in stored if not each.is_visible)


def together(lasting: list[Finding], fresh: list[Finding]) -> list[Finding]:
    taken = {(f.cell, f.line, rule) for f in lasting for rule in (f.rule, _STAND_IN)}
    found = {*lasting, *(f for f in fresh if (f.cell, f.line, f.rule) not in taken)}
    return sorted(found, key=lambda f: (f.cell or 0, f.line, f.rule, f.message))
