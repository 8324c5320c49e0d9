"""Edits of one expression or header that LibCST carries out. See `cst/expressions.py`."""

import ast
from dataclasses import dataclass
from typing import TypeAlias

from migrator.syntax.edits import Edit, Part
from migrator.syntax.source import Source, Span
from migrator.syntax.tokens import scan


@dataclass(frozen=True)
class OpenSessionWith:
    """`self.test_session(...)` to `self.<method>(...)`."""

    method: str


@dataclass(frozen=True)
class EvaluateOn:
    """`sess.run(x)` to `<case>.evaluate(x)`."""

    case: str


@dataclass(frozen=True)
class PassReceiver:
    """`dataset.method(...)` or `dataset.property` to `<function>(dataset, ...)`."""

    indent: str | None = None  # Of a line that the receiver is to start.
    newline: str = "\n"


@dataclass(frozen=True)
class DropName:
    """`manager as name` to `manager`."""


@dataclass(frozen=True)
class DropItems:
    """Takes the items at these positions out of a `with`."""

    positions: frozenset[int]


@dataclass(frozen=True)
class ReturnValue:
    """`name = value` to `return value`."""


Goal: TypeAlias = OpenSessionWith | EvaluateOn | PassReceiver | DropName | DropItems | ReturnValue


@dataclass(frozen=True)
class Reshape(Edit):
    """Brings `node` to `goal`. `parts` is the new code that the goal calls for, if any."""

    node: ast.AST
    goal: Goal


def reshape(source: Source, node: ast.AST, goal: Goal, *parts: Part) -> Reshape:
    """Of a `with` statement, only the header is edited."""
    if isinstance(node, ast.withitem):
        span = Span(source.span(node.context_expr).start, _end_of(source, node))
    elif isinstance(node, ast.With):
        rest = scan(source.text, _end_of(source, node.items[-1]))
        span = Span(source.span(node).start, next(t.end for t in rest if t.text == ":"))
    else:
        span = source.span(node)
    return Reshape(span, parts, node, goal)


def _end_of(source: Source, item: ast.withitem) -> int:
    return source.span(item.optional_vars or item.context_expr).end
