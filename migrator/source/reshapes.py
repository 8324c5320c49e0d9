"""Edits of one expression or header that LibCST carries out. See `cst/expressions.py`."""

import ast
from typing import TypeAlias

from msgspec import Struct

from migrator.source.edits import Edit, Part
from migrator.source.source import Source, Span
from migrator.source.tokens import scan


class PassReceiver(Struct, frozen=True):
    """`dataset.method(...)` or `dataset.property` to `<function>(dataset, ...)`."""

    indent: str | None = None  # Of a line that the receiver is to start.
    newline: str = "\n"


class DropItems(Struct, frozen=True):
    """Takes the items at these positions out of a `with`."""

    positions: frozenset[int]


class ReturnValue(Struct, frozen=True):
    """`name = value` to `return value`."""


Goal: TypeAlias = PassReceiver | DropItems | ReturnValue


class Reshape(Edit, frozen=True):
    """Brings `node` to `goal`. `parts` is the new code that the goal calls for, if any."""

    node: ast.AST
    goal: Goal


def reshape(source: Source, node: ast.AST, goal: Goal, *parts: Part) -> Reshape:
    """Of a `with` statement, only the header is edited."""
    if isinstance(node, ast.With):
        rest = scan(source.text, _end_of(source, node.items[-1]))
        span = Span(source.span(node).start, next(t.end for t in rest if t.text == ":"))
    else:
        span = source.span(node)
    return Reshape(span, parts, node, goal)


def _end_of(source: Source, item: ast.withitem) -> int:
    return source.span(item.optional_vars or item.context_expr).end
