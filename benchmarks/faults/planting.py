"""Finds the faults that can be planted alike in a module and in its migration."""

import ast
import copy
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from benchmarks.faults.kinds import Edit, edits_of, edits_of_parameters


@dataclass(frozen=True)
class Function:
    """One that is inside no other."""

    owner: str  # Its class.
    node: ast.FunctionDef

    def damaged(self, edit: Edit) -> dict[str, Any]:
        """What the plugin needs in order to replace its code."""
        node = copy.deepcopy(self.node, {id(edit.part): edit.replacement})
        node.decorator_list = []
        # The class gives `super()` and private names their meaning.
        whole = ast.ClassDef(self.owner, [], [], [node], []) if self.owner else node
        return {"line": first_line(self.node), "name": node.name, "source": ast.unparse(whole)}


@dataclass(frozen=True, eq=False)
class Fault:
    path: str
    lines: range  # Of the original's statement; empty for a fault in an argument.
    scope: int  # The first line of the innermost function around it.
    old: tuple[Function, Edit]
    new: tuple[Function, Edit]

    @property
    def edit(self) -> Edit:
        return self.old[1]

    def __str__(self) -> str:
        line = self.lines[0] if self.lines else self.scope
        return f"{self.edit.kind} at {self.path}:{line}, {self.edit.shown}"


def first_line(function: ast.FunctionDef) -> int:
    """As its code object has it."""
    return min([function.lineno, *(each.lineno for each in function.decorator_list)])


def faults_in(path: str, old: Path, new: Path) -> list[Fault]:
    before, after = _functions_of(old / path), _functions_of(new / path)
    shared = (name for name in before if name in after)
    return [fault for name in shared for fault in _faults(path, before[name], after[name])]


def _functions_of(file: Path) -> dict[tuple[str, str, int], Function]:
    with warnings.catch_warnings(action="ignore"):
        module = ast.parse(file.read_bytes())
    return dict(_numbered(((f.owner, f.node.name), f) for f in _functions(module, "")))


def _functions(scope: ast.AST, owner: str) -> Iterator[Function]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.FunctionDef):
            yield Function(owner, node)
        elif isinstance(node, ast.stmt):
            yield from _functions(node, node.name if isinstance(node, ast.ClassDef) else owner)


def _numbered(items: Iterable[tuple[tuple[str, str], Any]]) -> Iterator[tuple[Any, Any]]:
    seen: Counter[tuple[str, str]] = Counter()
    for key, item in items:
        seen[key] += 1
        yield (*key, seen[key]), item


def _faults(path: str, old: Function, new: Function) -> Iterator[Fault]:
    own = {n.id for n in ast.walk(old.node) if isinstance(n, ast.Name) and _is_bound(n)}
    own |= {node.arg for node in ast.walk(old.node) if isinstance(node, ast.arg)}
    before, after = (list(_steps(each.node, each.node)) for each in (old, new))
    was, now = ([_outline(step, own) for step, _ in steps] for steps in (before, after))
    for i, j, length in SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks():
        for (step, scope), (twin, _) in zip(before[i : i + length], after[j:], strict=False):
            lines = range(0) if step is scope else range(step.lineno, (step.end_lineno or 0) + 1)
            for first, second in _twin_edits(_edits(step), _edits(twin)):
                yield Fault(path, lines, first_line(scope), (old, first), (new, second))


def _is_bound(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)


def _steps(
    node: ast.AST, scope: ast.FunctionDef
) -> Iterator[tuple[ast.stmt | ast.expr, ast.FunctionDef]]:
    """Definitions, conditions and simple statements, each with the function that it is in."""
    if isinstance(node, ast.FunctionDef):
        scope = node
        yield node, scope
    elif isinstance(node, ast.If | ast.While):
        yield node.test, scope
    elif isinstance(node, ast.stmt) and not hasattr(node, "body"):
        yield node, scope
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.ExceptHandler):
            yield from _steps(child, scope)


def _outline(step: ast.AST, own: set[str]) -> tuple[str, ...]:
    """What a migration leaves as it is: the kind of a statement, and its local names."""
    if isinstance(step, ast.FunctionDef):
        return "def", step.name
    names = {node.id for node in ast.walk(step) if isinstance(node, ast.Name)}
    return type(step).__name__, *sorted(names & own)


def _edits(step: ast.AST) -> list[Edit]:
    return list(edits_of_parameters(step) if isinstance(step, ast.FunctionDef) else edits_of(step))


def _twin_edits(old: list[Edit], new: list[Edit]) -> Iterator[tuple[Edit, Edit]]:
    """Where the migration added or removed a constant or an operator, its like are left alone."""
    for key in dict.fromkeys((edit.kind, edit.token) for edit in old):
        before, after = ([e for e in edits if (e.kind, e.token) == key] for edits in (old, new))
        if len(before) == len(after):
            yield from zip(before, after, strict=True)
