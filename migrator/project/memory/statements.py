"""Ties findings to statements, and finds those again after the file has been edited."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from migrator.model.results import Finding
from migrator.model.states import OpenFinding
from migrator.project.memory.code import code_digest, is_notebook
from migrator.source.line_marks import mark_of
from migrator.source.notebook.view import heading_lines
from migrator.source.places import Versions, significant
from migrator.source.source import SourceError, parse

_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases", "decorator_list")
_Owner = ast.stmt | ast.ExceptHandler


class Statements:
    """Those of one version of a file. Where it is no plain Python, each line counts as one."""

    def __init__(self, path: str, code: str) -> None:
        self._code, self._lines = code, code.split("\n")
        self._is_notebook = is_notebook(path)
        self._headings = heading_lines(self._lines) if self._is_notebook else {}

    def tied(self, finding: Finding) -> OpenFinding:
        """One whose code is gone, as an import may be, is tied to the next that is there."""
        line = self._line_of(finding)
        later = (n for n in range(line, len(self._lines) + 1) if n in self._by_line)
        line = next(later, max(self._by_line, default=line))
        return OpenFinding(self._placed(finding, line), *self.identity(line))

    def carried_to(self, other: "Statements", findings: Iterable[Finding]) -> list[Finding]:
        """Findings of this version, at their places in the other."""
        if other._code == self._code or not (findings := list(findings)):
            return list(findings)
        versions = Versions(other._bytes, self._bytes)
        return [other._placed(each, versions.old_line(self._line_of(each))) for each in findings]

    def still_open(self, stored: Iterable[OpenFinding]) -> list[Finding]:
        """Those whose statement is still there, at its present line."""
        found: list[Finding] = []
        for each in stored:
            places = self._by_digest.get(each.statement, [])
            # A function that was renamed takes its findings along.
            is_there = each.within in self._functions
            lines = [line for line, within in places if within == each.within or not is_there]
            then = self._line_of(each.finding)
            lines.sort(key=lambda line: abs(line - then))
            if lines and self.identity(then) == (each.statement, each.within):
                lines.insert(0, then)
            candidates = (self._placed(each.finding, line) for line in lines)
            found += [new for new in candidates if new not in found][:1]
        return [finding for finding in found if self._line_of(finding) not in self._skipped]

    def new_since(self, other: "Statements", findings: Iterable[Finding]) -> list[Finding]:
        """Those that are on lines which the other version lacks."""
        edit = Versions(other._bytes, self._bytes)
        return [finding for finding in findings if edit.is_new(self._line_of(finding))]

    def find(self, digests: Sequence[str], within: str, near: int) -> int | None:
        """The line of a statement that was once at `near`."""
        if self.identity(near) in [(each, within) for each in digests]:
            return near
        places = (place for each in digests for place in self._by_digest.get(each, []))
        lines = [line for line, around in places if around == within]
        return min(lines, key=lambda line: abs(line - near), default=None)

    def mark_at(self, finding: Finding) -> str:
        return mark_of("".join(self._lines[self._line_of(finding) - 1 :][:1]))

    def _line_of(self, finding: Finding) -> int:
        return finding.line + self._headings.get(finding.cell or 0, 0)

    def _placed(self, finding: Finding, line: int) -> Finding:
        if finding.cell is None or not self._headings:
            return replace(finding, line=line)
        above = [cell for cell, heading in self._headings.items() if heading <= line]
        cell = above[-1] if above else min(self._headings)
        return replace(finding, line=max(1, line - self._headings[cell]), cell=cell)

    def identity(self, line: int) -> tuple[str, str]:
        """The digest of the statement there, and what it is within."""
        return self._by_line.get(line, ("", ""))

    @cached_property
    def _skipped(self) -> set[int]:
        """In a notebook, the comment makes its line another one."""
        if self._is_notebook or "migrator:" not in self._code or not self._owners:
            return set()
        from migrator.analysis.names.project import Project
        from migrator.analysis.skips import skipped_lines

        return skipped_lines(Project([], lambda path: None).parse("", self._code))

    @cached_property
    def _bytes(self) -> bytes:
        return self._code.encode(errors="replace")

    @cached_property
    def _by_digest(self) -> dict[str, list[tuple[int, str]]]:
        found = defaultdict(list)
        for line, (digest, within) in self._by_line.items():
            if line in self._starts:
                found[digest].append((line, within))
        return found

    @cached_property
    def _functions(self) -> set[str]:
        return {within for _, within in self._by_line.values()}

    @cached_property
    def _starts(self) -> set[int]:
        owners = self._owners
        return {n for n in self._by_line if n not in owners or owners[n] is not owners.get(n - 1)}

    @cached_property
    def _by_line(self) -> dict[int, tuple[str, str]]:
        """The digest of the statement on each line, and what it is within."""
        found, digests = {}, dict[_Owner, str]()
        for number, text in enumerate(significant(self._bytes), 1):
            if owner := self._owners.get(number):
                node, within = owner
                digests[node] = digests.get(node) or code_digest(" ".join(_words(node)))
                found[number] = digests[node], within
            elif text:
                found[number] = code_digest(text.decode("latin-1")), ""
        return found

    @cached_property
    def _owners(self) -> dict[int, tuple[_Owner, str]]:
        """A statement with a block owns the lines of its decorators and its header."""
        try:
            body = [] if self._is_notebook else parse(self._code)[0].body
        except SourceError:
            return {}
        owners: dict[int, tuple[_Owner, str]] = {}
        pending = [(node, "") for node in list[_Owner](body)]
        while pending:
            node, within = owner = pending.pop()
            inner = [each for name in _BLOCKS[:4] for each in getattr(node, name, ())]
            inner += [each for case in getattr(node, "cases", ()) for each in case.body]
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            stop = inner[0].lineno if inner else (node.end_lineno or first) + 1
            owners |= dict.fromkeys(range(first, stop), owner)
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                within = f"{within}.{node.name}".lstrip(".")
            pending += ((each, within) for each in inner)
        return owners


def _words(statement: ast.AST) -> Iterator[str]:
    """What a statement says, without its blocks. Unlike `ast.dump`, the same on every Python."""
    pending: list[object] = [statement]
    while pending:
        match pending.pop():
            case ast.Constant(value):
                yield repr(value)
            case ast.AST() as node:
                yield type(node).__name__
                skipped = _BLOCKS if node is statement else ()
                pending += (value for name, value in ast.iter_fields(node) if name not in skipped)
            case list() as items:
                pending += items
            case str() as word:
                yield word
