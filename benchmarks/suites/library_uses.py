"""Counts what is not native in the library code that a suite's tests reach."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from migrator.analysis.names.old_uses import OldUse, old_uses
from migrator.analysis.names.project import Project
from migrator.source.encoding import decode

_TOP = ""  # What runs on import.


def reached_uses(
    original: Path, entered: Iterable[tuple[str, int]], tree: Path
) -> Iterator[tuple[str, OldUse]]:
    """A function counts whole if a test of the original entered it, and so does a new one."""
    lines: dict[str, set[int]] = {}
    for path, line in entered:
        if "test" not in Path(path).name:
            lines.setdefault(path, set()).add(line)
    paths = [each.relative_to(tree).as_posix() for each in tree.rglob("*.py")]
    project = Project(paths, lambda path: decode((tree / path).read_bytes()).text)
    for path in sorted(lines):
        before = _functions(ast.parse((original / path).read_bytes()))
        unreached = {*before.values()} - {before.get(line, _TOP) for line in lines[path]}
        if module := project.module(path):
            after = _functions(module.tree)
            uses = (use for use in old_uses(module) if after.get(use.line, _TOP) not in unreached)
            yield from ((path, use) for use in uses)


def _functions(owner: ast.Module | ast.ClassDef, prefix: str = "") -> dict[int, str]:
    """For each line in a function or a method, the name of that."""
    found: dict[int, str] = {}
    for node in owner.body:
        if isinstance(node, ast.ClassDef):
            found |= _functions(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            found |= dict.fromkeys(range(first, (node.end_lineno or 0) + 1), prefix + node.name)
    return found
