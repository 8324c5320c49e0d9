"""Decides whether the migration warned of a failure, and groups failures by cause."""

import ast
import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.suites.pytest_runs import Failure
from migrator.source.python_2 import translate

_SUMMARY_CHARACTERS = 200


@dataclass(frozen=True)
class Migration:
    """Two trees, and the findings of each file as (line in the original, message)."""

    old: Path
    new: Path
    findings: Mapping[str, Sequence[tuple[int, str]]]


@dataclass(frozen=True)
class FailedTest:
    """A test that passed on the baseline and no longer does."""

    id: str
    failure: Failure
    finding: str | None


def finding_for(test: str, failure: Failure, migration: Migration) -> str | None:
    """A finding on a statement of the failure's stack, or else in the body of the test itself."""
    places = [
        (path, _original_lines(migration, path, line)) for path, line in reversed(failure.frames)
    ]
    test_file, *names = test.partition("[")[0].split("::")
    if names and (migration.old / test_file).is_file():
        places.append((test_file, _test_lines(migration.old / test_file, names)))
    for path, lines in places:
        for line, message in migration.findings.get(path, ()):
            if line in lines:
                return f"{path}:{line}: {message}"
    return None


@cache
def _parsed(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError:
        return ast.parse(translate(path.read_text(encoding="latin-1")) or "")


def _lines_of(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _statement_lines(path: Path, line: int) -> range:
    """The lines of the statement at `line`; of a compound statement, only its header."""
    holders = [
        node
        for node in ast.walk(_parsed(path))
        if isinstance(node, ast.stmt) and line in _lines_of(node)
    ]
    if not holders:
        return range(line, line + 1)
    innermost = max(holders, key=lambda node: node.lineno)
    body = getattr(innermost, "body", None)
    return range(innermost.lineno, body[0].lineno) if body else _lines_of(innermost)


@cache
def _line_edits(old: Path, new: Path) -> Sequence[tuple[str, int, int, int, int]]:
    before, after = ([s.strip() for s in p.read_bytes().splitlines()] for p in (old, new))
    return difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()


def _original_lines(migration: Migration, path: str, line: int) -> set[int]:
    """The lines of the original statements that became this line of the migrated file."""
    old = migration.old / path
    if not old.is_file():
        return set()
    for _, old_start, old_end, new_start, new_end in _line_edits(old, migration.new / path):
        if new_start < line <= new_end:
            line_for_line = old_end - old_start == new_end - new_start
            origins = (
                [old_start + line - new_start]
                if line_for_line
                else range(old_start + 1, old_end + 1)
            )
            return {n for origin in origins for n in _statement_lines(old, origin)}
    return set()


def _test_lines(path: Path, names: Sequence[str]) -> set[int]:
    scope: Sequence[ast.stmt] = _parsed(path).body
    for name in names:
        found = [
            node
            for node in scope
            if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name == name
        ]
        if not found:
            return set()
        scope = found[-1].body
    return set(_lines_of(found[-1]))


def by_cause(failed: Iterable[FailedTest]) -> list[tuple[str, list[FailedTest]]]:
    """Failures that share an error, but for its numbers, and a last frame; commonest first."""
    groups = defaultdict(list)
    for test in failed:
        summary = " ".join(test.failure.error.split())[:_SUMMARY_CHARACTERS]
        place = "{}:{}".format(*test.failure.frames[-1]) if test.failure.frames else "no frame"
        groups[place, re.sub(r"\d+", "", summary)].append((f"{place}: {summary}", test))
    causes = [(group[0][0], [test for _, test in group]) for group in groups.values()]
    return sorted(causes, key=lambda cause: -len(cause[1]))
