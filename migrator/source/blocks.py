"""Edits of a block that LibCST carries out. See `cst/blocks.py`.

A rule lists the statements that it wants. Their indentation, the comments above them and the blank
lines between them are seen to.
"""

import ast
from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct

from migrator.source.edits import Edit, Template
from migrator.source.source import Source, Span


class Line(Struct, frozen=True):
    """A new simple statement, written as if at the margin."""

    parts: Template


class Compound(Struct, frozen=True):
    """A new compound statement. `header` is written as if at the margin, and ends in its colon."""

    header: Template
    body: Sequence["Statement"]


class Copy(Struct, frozen=True):
    """Consecutive statements from elsewhere in the function, with the edits inside them."""

    statements: Sequence[ast.stmt]


class Returned(Struct, frozen=True):
    """A copy of an assignment that returns the value instead."""

    statement: ast.Assign


class CommentsAbove(Struct, frozen=True):
    """The comments that touch a statement, or `all` lines since the statement before."""

    statement: ast.stmt
    all: bool = False


class Comments(Struct, frozen=True):
    """The comments inside and behind the edited statements, each on a line of its own."""


class Body(Struct, frozen=True):
    """The body of the edited `with` statement, after the comments of its header."""


class Arm(Struct, frozen=True):
    """One block of the edited `if` or `try` statement, which starts a line."""

    statements: Sequence[ast.stmt]


class Original(Struct, frozen=True):
    """The edited statements themselves, with all other edits to them."""


Statement: TypeAlias = (
    Line | Compound | Copy | Returned | CommentsAbove | Comments | Body | Arm | Original
)


class BlockEdit(Edit, frozen=True):
    """Puts `new` in the place of consecutive statements, which have their lines to themselves."""

    statements: Sequence[ast.stmt]
    new: Sequence[Statement]
    moves_comments: bool  # Those that touch the first statement are written elsewhere.


class Addition(BlockEdit, frozen=True):
    """Leaves its statement to other edits."""


class Preface(Addition, frozen=True):
    """Puts `new` ahead of a statement and of the comments that touch it."""


class Sequel(Addition, frozen=True):
    """Puts `new` behind a statement."""


class Wrap(BlockEdit, frozen=True):
    """Has `Original` inside a `Compound`, so other edits of these statements end up there too."""


def replace_statements(
    source: Source,
    statements: Sequence[ast.stmt],
    new: Sequence[Statement],
    *,
    moves_comments: bool = False,
) -> BlockEdit:
    return BlockEdit(_span(source, statements), (), statements, new, moves_comments)


def put_before(source: Source, statement: ast.stmt, new: Sequence[Statement]) -> BlockEdit:
    start = source.statement_span(statement).start
    return Preface(Span(start, start), (), [statement], new, False)


def put_after(source: Source, statement: ast.stmt, new: Sequence[Statement]) -> BlockEdit:
    end = source.span(statement).end
    return Sequel(Span(end, end), (), [statement], new, False)


def surround(source: Source, statements: Sequence[ast.stmt], compound: Compound) -> BlockEdit:
    """`compound` has `Original` in its body."""
    return Wrap(_span(source, statements), (), statements, [compound], False)


def unwrap(source: Source, statement: ast.With) -> BlockEdit:
    """Leaves the body, which starts a line, in the place of a `with`."""
    return replace_statements(source, [statement], [Body()])


def _span(source: Source, statements: Sequence[ast.stmt]) -> Span:
    return Span(source.statement_span(statements[0]).start, source.span(statements[-1]).end)
