"""Keeps a finding of the rules open until its code is mended or skipped."""

import re
from collections.abc import Callable, Container

from msgspec.structs import replace

from migrator.model.results import Finding
from migrator.model.states import OpenFinding
from migrator.project.memory.statements import Statements

# Every run finds these anew, in whatever the file then holds.
_FOUND_ANEW = frozenset({"dependencies", "missing-name", "notebook", "syntax", "version"})
# These also report what other rules' findings left: a stand-in, or a name that is gone.
_ECHOES = ("no-successor", "missing-name")

Review = Callable[[Container[str]], list[Finding]]  # What these rules find in the migrated code.


def to_remember(findings: list[Finding], code: Statements, review: Review) -> list[OpenFinding]:
    """`findings` are at their places in `code`."""
    tied = [code.tied(finding) for finding in findings if finding.rule not in _FOUND_ANEW]
    seen = review({each.finding.rule for each in tied}) if tied else []
    visible = {_identity(code.tied(finding)) for finding in seen}
    return [replace(each, is_visible=_identity(each) in visible) for each in tied]


def _identity(tied: OpenFinding) -> tuple[str, str, str]:
    return *_wording(tied.finding), tied.statement


def _wording(finding: Finding) -> tuple[str, str]:
    """A message may name lines, which move."""
    return finding.rule, re.sub(r"\d+", "", finding.message)


def still_open(stored: list[OpenFinding], code: Statements, review: Review) -> list[Finding]:
    """Where a rule can see its finding in migrated code, the rule decides."""
    visible = [each for each in stored if each.is_visible]
    seen = review({each.finding.rule for each in visible}) if visible else []
    known = {_wording(each.finding) for each in visible}
    again = [finding for finding in seen if _wording(finding) in known]
    return again + code.still_open(each for each in stored if not each.is_visible)


def together(lasting: list[Finding], fresh: list[Finding]) -> list[Finding]:
    taken = {(f.cell, f.line, rule) for f in lasting for rule in (f.rule, *_ECHOES)}
    found = {*lasting, *(f for f in fresh if (f.cell, f.line, f.rule) not in taken)}
    return sorted(found, key=lambda f: (f.cell or 0, f.line, f.rule, f.message))
