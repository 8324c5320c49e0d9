"""Where the statements that stay take a value, or a static shape, from those that build."""

import ast
from collections.abc import Iterator

from msgspec import Struct

from migrator.analysis.calls.kinds import STATIC_ATTRIBUTES
from migrator.analysis.flow.values import Run
from migrator.analysis.graph.graph_checks import is_static_reader
from migrator.analysis.names.references import root_of
from migrator.analysis.names.scopes import children
from migrator.planning.eager.traces.pieces import Pieces, blocks_of

_OPERATIONS = (ast.Attribute, ast.Subscript, ast.BinOp, ast.UnaryOp)


class TensorUse(Struct, eq=False):
    node: ast.expr
    run: Run | None = None
    is_static: bool = False

    @property
    def at(self) -> ast.expr:
        """Where its value is needed."""
        return self.run.call if self.run else self.node


def uses_in(pieces: Pieces, runs: list[Run], spent: set[ast.AST]) -> list[TensorUse]:
    """The nodes in `spent` are seen to in another way."""
    passed_over = spent | {run.fetch for run in runs}
    found = [TensorUse(run.fetch, run) for run in runs]
    for statement in pieces.fixed:
        passed_over.update(each for block in blocks_of(statement) for each in block)
        found += [] if statement in spent else _below(pieces, statement, passed_over)
    return found


def _below(pieces: Pieces, node: ast.AST, passed_over: set[ast.AST]) -> Iterator[TensorUse]:
    is_static = getattr(node, "attr", "") in STATIC_ATTRIBUTES
    is_static |= is_static_reader(pieces.program.values, node)
    for part in children(node):
        if part in passed_over or part in pieces.program.spent:
            continue
        if isinstance(part, ast.expr) and _is_taken_whole(pieces, part):
            yield TensorUse(part, is_static=is_static)
        else:
            yield from _below(pieces, part, passed_over)


def _is_taken_whole(pieces: Pieces, node: ast.expr) -> bool:
    values, module = pieces.program.values, pieces.program.module
    if isinstance(node, ast.Name):
        return bool(pieces.reads(node)) and pieces.is_built(node)
    if any(map(pieces.is_anchor, module.walk(node))) or module.call_of(node):
        return False
    if not isinstance(node, ast.Call):
        return isinstance(node, _OPERATIONS) and pieces.program.tensors.are_in(node)
    is_method = pieces.program.tensors.are_in(root_of(node.func))
    is_op = values.tensorflow_name(node) or values.helpers_of(node.func) or is_method
    is_local = isinstance(node.func, ast.Name) and bool(pieces.checks_in([node.func]))
    return node in pieces.checks or is_local or bool(is_op and pieces.program.tensors.are_in(node))


def leaves_of(pieces: Pieces, node: ast.expr) -> Iterator[ast.expr]:
    """The tensors, or nests of them, from which a fetch is put together."""
    if isinstance(node, ast.List | ast.Tuple | ast.Dict):
        for part in node.values if isinstance(node, ast.Dict) else node.elts:
            yield from leaves_of(pieces, part)
    elif isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name):
        yield from leaves_of(pieces, node.value)
    elif pieces.needed_by(node) or pieces.checks_in([node]):
        yield node
