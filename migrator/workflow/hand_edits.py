"""Judges a file that a person edited in the destination by what it now holds."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from migrator.analysis.names.project import Project
from migrator.codemod import migrate_source
from migrator.codemod.review import review
from migrator.model import Finding, Options, Status
from migrator.project.places import Versions, parsed, statement_at
from migrator.project.source import read_module
from migrator.syntax.encoding import EncodingError, decode

_STILL_OLD = "line {} of {} was edited by hand, and needs the rule {}; migrate that file in place"


class HandEdits:
    """`paths` are those of the modules in `folder`, the destination."""

    def __init__(self, folder: Path, paths: Iterable[str]) -> None:
        self._folder = folder
        self._paths = list(paths)

    def findings(
        self, name: str, findings: list[Finding], original: bytes, migrated: bytes
    ) -> list[Finding]:
        """Those that the edit has left, and those that it has brought, at the original's lines."""
        held = (self._folder / name).read_bytes()
        if name.endswith(".ipynb"):
            return _left_in_notebook(name, findings, original, migrated, held)
        left = _untouched(findings, original, migrated, held)
        if not name.endswith((".py", ".pyw")):
            return left
        back, edit = Versions(original, held), Versions(migrated, held)
        try:
            text = decode(held).text
        except EncodingError as error:
            return [*left, Finding(1, "encoding", f"{self._folder / name}:{error.line}: {error}")]
        again = migrate_source(text, name, self._project(), Options(written_for="tf2"))
        if again.status is Status.FAILED:
            where = self._folder / name
            return left + [
                replace(f, line=back.old_line(f.line), message=f"{where}:{f.line}: {f.message}")
                for f in again.findings
            ]
        # Where a rule can still see its finding in migrated code, the rule decides.
        rules = {finding.rule for finding in [*findings, *again.findings]}
        seen = set(map(_kind, review(decode(migrated).text, name, self._project(), rules)))
        reported = seen & set(map(_kind, findings))
        now = [
            finding
            for finding in [*review(text, name, self._project(), rules), *again.findings]
            if _kind(finding) in reported or edit.is_new(finding.line)
        ]
        now += [
            Finding(c.line, "kept", _STILL_OLD.format(c.line, self._folder / name, c.rule))
            for c in again.changes
            if edit.is_new(c.line)
        ]
        found = {finding for finding in left if _kind(finding) not in reported}
        found |= {replace(finding, line=back.old_line(finding.line)) for finding in now}
        return sorted(found, key=lambda finding: (finding.line, finding.rule, finding.message))

    def _project(self) -> Project:
        def read(path: str) -> str | None:
            with suppress(EncodingError):
                return decode(read_module(self._folder / path) or b"").text
            return None

        return Project(self._paths, read)


def _kind(finding: Finding) -> tuple[str, str]:
    return finding.rule, finding.message


def _untouched(
    findings: list[Finding], original: bytes, migrated: bytes, held: bytes
) -> list[Finding]:
    """Those whose statement is as it was written."""
    forth, edit, tree = Versions(migrated, original), Versions(migrated, held), parsed(migrated)
    return [f for f in findings if not edit.is_edited(statement_at(tree, forth.old_line(f.line)))]


def _left_in_notebook(
    name: str, findings: list[Finding], original: bytes, migrated: bytes, held: bytes
) -> list[Finding]:
    """Cells may have come and gone, so a finding's line is looked for in all of them."""
    try:
        before, after, now = map(_cells, (original, migrated, held))
    except (ValueError, KeyError, TypeError):
        return [*findings, Finding(1, "notebook", f"{name} was edited, and is no notebook now")]
    present = {line.strip() for cell in now for line in cell.splitlines()}

    def is_left(finding: Finding) -> bool:
        if finding.cell is None or len(before) != len(after):
            return True
        old, new = before[finding.cell - 1], after[finding.cell - 1]
        line = Versions(new, old).old_line(finding.line)
        return not new or new.splitlines()[line - 1].strip() in present

    return list(filter(is_left, findings))


def _cells(notebook: bytes) -> list[bytes]:
    return ["".join(cell["source"]).encode() for cell in json.loads(notebook)["cells"]]
