"""Reads from the source at which calls and attributes a value may have come out of a shape."""

from __future__ import annotations

import ast
import builtins
import functools
from collections.abc import Iterator
from typing import NamedTuple

from .origins import Provenance, called_name

READERS = ("shape", "get_shape", "int_shape", "ndim")
_OF_SHAPES = {"as_list", "is_fully_defined", "is_compatible_with", "num_elements", "tolist"}
_OF_SHAPES |= {"prod", "array", "asarray", "TensorShape", "dimension_value", "map_structure"}


class ShapeRead(NamedTuple):
    name: str  # Of the attribute or the function. Empty for a parameter of the function.
    lines: range


def reading_at(origins: Provenance, node: ast.AST) -> ShapeRead:
    """Versions of Python blame different lines of one statement."""
    whole = [node, *(each for each in origins.ancestors(node) if _is_inside_a_statement(each))][-1]
    lines = [each.lineno for each in ast.walk(whole) if hasattr(each, "lineno")] or [0]
    return ShapeRead(
        called_name(node) or getattr(node, "attr", ""), range(min(lines), max(lines) + 1)
    )


def _is_inside_a_statement(node: ast.AST) -> bool:
    return not isinstance(getattr(node, "body", None), list)


@functools.lru_cache(None)
def readings_behind(origins: Provenance, node: ast.AST) -> tuple[ShapeRead, ...]:
    return tuple(_behind(origins, node, True, set()))


def _behind(
    origins: Provenance, node: ast.AST, is_as_returned: bool, seen: set[ast.AST]
) -> Iterator[ShapeRead]:
    """Any function may read shapes, so it counts only if the value is what it returned."""
    if node in seen:
        return
    seen.add(node)
    name = called_name(node) or getattr(node, "attr", "")
    if name and (is_as_returned or name in READERS):
        yield reading_at(origins, node)
    if name in READERS:
        return
    parts = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Name):
        bindings = origins.reaching(node)
        parts = [each.value for each in bindings if each.value and each.how != "defines"]
        if any(isinstance(each.at, ast.arg) for each in bindings):
            yield ShapeRead("", range(0))
    elif isinstance(node, ast.Call):
        is_plain = isinstance(node.func, ast.Name) and hasattr(builtins, name)
        owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        parts = [*owner, *node.args] if is_plain or name in _OF_SHAPES else []
        is_as_returned = is_as_returned and name in ("as_list", "list", "tuple", "int")
    elif isinstance(node, ast.Attribute):
        is_as_returned = is_as_returned and name in ("value", "dims", "ndims", "rank")
    for part in parts:
        yield from _behind(origins, part, is_as_returned, seen)
