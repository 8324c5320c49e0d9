"""What a statement reads and writes: names, and the attributes of the project's objects."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from migrator.native.program import Program
from migrator.native.sessions import is_run
from migrator.native.tree.names import LOOPS, blocks_of, is_inner, own_parts
from migrator.recording.survey import OBJECT

_MUTATORS = ("append", "extend", "insert", "update", "add", "setdefault")


class Uses(NamedTuple):
    reads: list[ast.expr]  # Of what was there before the statement.
    writes: list[ast.expr]  # With the containers that it changes.


def key_of(program: Program, node: ast.AST) -> str:
    """Such as `loss` or `model.loss`; empty if it is neither."""
    if isinstance(node, ast.Name):
        return "" if is_inner(program, node) else node.id
    if isinstance(node, ast.Attribute):
        is_held = getattr(node.value, "id", "") == "self" or program.is_a(node.value, OBJECT)
        is_a_list = node.attr == "trainable_variables" and program.is_ours(node)
        return program.text(node) * (is_held and not is_a_list)
    return ""


def uses_in(program: Program, nodes: Iterable[ast.AST]) -> Uses:
    found = Uses([], [])
    for node in nodes:
        if not isinstance(node, ast.Name | ast.Attribute) or not key_of(program, node):
            continue
        is_changed = _is_changed(program, node)
        if isinstance(node.ctx, ast.Load) or is_changed:
            found.reads.append(node)
        if not isinstance(node.ctx, ast.Load) or is_changed:
            found.writes.append(node)
    return found


def _is_changed(program: Program, node: ast.expr) -> bool:
    parent = program.parent(node)
    if isinstance(parent, ast.AugAssign):
        return parent.target is node
    if isinstance(parent, ast.Subscript):
        return parent.value is node and not isinstance(parent.ctx, ast.Load)
    is_container = not set(program.note(node).types) - {"list", "dict", "set", "OrderedDict"}
    is_container = is_container and node not in program.dotted
    is_called = isinstance(program.parent(parent), ast.Call) if parent else False
    return getattr(parent, "attr", "") in _MUTATORS and is_called and is_container


def outside_runs(program: Program, nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    return (node for node in nodes if not any(map(is_run, (node, *program.ancestors(node)))))


def uses_of(program: Program, statement: ast.stmt, bound: set[str] | None = None) -> Uses:
    """`bound` are the keys that are surely written by then, and it grows."""
    bound = set() if bound is None else bound
    own = uses_in(program, own_parts(statement))
    found = Uses([n for n in own.reads if key_of(program, n) not in bound], own.writes)
    written = {key_of(program, each) for each in own.writes if each not in own.reads}
    if not isinstance(statement, LOOPS):
        bound |= written
    ends = []
    for block in (
        () if isinstance(statement, ast.FunctionDef | ast.ClassDef) else blocks_of(statement)
    ):
        ends.append(inner := bound if isinstance(statement, ast.With) else bound | written)
        for each in block:
            reads, writes = uses_of(program, each, inner)
            found.reads.extend(reads)
            found.writes.extend(writes)
    if isinstance(statement, ast.If):
        bound |= ends[0] & ends[1]
    return found


def keys(program: Program, nodes: Iterable[ast.AST]) -> set[str]:
    return {key_of(program, node) for node in nodes}


def rename(program: Program, nodes: Iterable[ast.expr], text: str) -> None:
    for node in list(dict.fromkeys(nodes)):
        is_set = program.flowing.get(node)
        new = program.rewrite(node, text)
        if is_set is not None:
            program.flowing[new] = is_set
