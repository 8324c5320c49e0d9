"""Edits: spans of the original text, and the templates that replace them.

A template that names a `Span` copies it with the edits inside it applied, so rules compose
without knowing of each other. Write line breaks as `\\n`; they become the file's own.
"""

import ast
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from msgspec import Struct

from migrator.source.source import Source, Span


class Symbol(Struct, frozen=True):
    """`attribute` of `module`, spelled as the file allows at `at`, and imported if need be.

    An empty attribute names the module. With `same_in_v1`, the module's older version has the
    attribute too, so a file that imports that one can use its own name for it.
    """

    module: str
    attribute: str = ""
    at: ast.AST | None = None
    same_in_v1: bool = False


class Helper(Struct, frozen=True):
    """The name of a top-level definition that is written once, when it is used.

    `code` is indented by four spaces and follows the file's indentation when written.

    It goes into the support module or, where there is none, into the file. With `module`, a
    lower-case word, it has a support module of its own, even under `--inline-helpers`.
    """

    name: str
    code: "Template"
    module: str = ""


class Reindented(Struct, frozen=True):
    """`parts`, with indentation `old` changed to `new` on each line after the first.

    With `whole_lines` the parts start with their own indentation, which changes too.
    """

    parts: "Template"
    old: str
    new: str
    whole_lines: bool = False


class Verbatim(Struct, frozen=True):
    """Text whose line ends are the file's own already."""

    text: str


class Displaced(Struct, frozen=True):
    """A copy of `span` without the `Displacement` that has taken its place."""

    span: Span


Part: TypeAlias = str | Verbatim | Span | Displaced | Symbol | Helper | Reindented
Template: TypeAlias = Sequence[Part]


class Edit(Struct, frozen=True):
    """Replaces `span` by `parts`. An empty span inserts."""

    span: Span
    parts: Template


class Displacement(Edit, frozen=True):
    """Replaces code that is written elsewhere, with all other edits to it."""


def replace(source: Source, node: ast.AST, *parts: Part) -> Edit:
    return Edit(source.span(node), parts)


def insert(offset: int, *parts: Part) -> Edit:
    return Edit(Span(offset, offset), parts)


def in_brackets(arguments: Iterable[Template]) -> list[Part]:
    """`(a, b)`, as behind a callee."""
    listed = [part for argument in arguments for part in (", ", *argument)]
    return ["(", *listed[1:], ")"]


def rename_attribute(source: Source, node: ast.Attribute, name: str) -> Edit:
    end = source.span(node).end
    return Edit(Span(end - len(node.attr), end), [name])


_ATOMS = (
    *(ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Constant),
    *(ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp),
)


def operand(source: Source, node: ast.expr) -> list[Part]:
    """`node`, in parentheses unless it binds tighter than any operator."""
    span = source.span(node)
    return [span] if isinstance(node, _ATOMS) else ["(", span, ")"]
