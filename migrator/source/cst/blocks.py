"""Carries out the block edits of one run."""

import ast
import re
from collections.abc import Container, Iterator, Sequence
from itertools import dropwhile, takewhile

import libcst as cst
import libcst.matchers as m

from migrator.source import blocks
from migrator.source.cst.expressions import carry_out, comments_of, operands_of
from migrator.source.cst.holes import Holes
from migrator.source.cst.runs import Member, Stretch, gap_start, lines_of
from migrator.source.edits import Edit, Template
from migrator.source.reshapes import ReturnValue, reshape
from migrator.source.source import Source, Span
from migrator.source.statements import comments_in

_Statement = cst.SimpleStatementLine | cst.BaseCompoundStatement
_Item = _Statement | cst.EmptyLine

_BLANK = m.EmptyLine(comment=None)
_SPARE_BLANK = m.EmptyLine(comment=None, whitespace=m.SimpleWhitespace(m.MatchRegex("[ \t]*")))
_OWN_COMMENT = m.EmptyLine(indent=True, whitespace=m.SimpleWhitespace(""), comment=m.Comment())
_BLANK_LINES = re.compile(r"(?:[ \t\f]*(?:\r\n?|\n))*")

# Marks among the items, told by identity: a blank line is wanted; a statement has gone; what
# follows brings its own blank line.
_SPACE, _SEAM, _GAP = (cst.EmptyLine(indent=False) for _ in range(3))


class Restater:
    def __init__(self, source: Source, run: Stretch, in_strings: Container[int]) -> None:
        self._source = source
        self._run = run
        self._in_strings = in_strings
        self._holes = Holes(source)
        self._indent = source.indent_of(run.members[0].statements[0])
        self._newline = source.newline_at(run.span.start)

    def edit(self) -> Edit:
        members = self._run.members
        excerpt = "".join(map(self._excerpt, members))
        module, block = self._parse(excerpt, self._indent)
        first, *statements, last = block.body
        items = [
            item
            for member, statement in zip(members, statements, strict=True)
            for item in self._restate(member, statement)  # type: ignore[arg-type]
        ]
        new = block.with_changes(body=[first, *_attach([*self._spaced(items), last])])  # type: ignore[list-item]
        code = (new if block is module else module.deep_replace(block, new)).code  # type: ignore[union-attr]
        head, tail = self._frame(self._indent)
        code, span = code[len(head) : -len(tail)], self._run.span
        if self._indent and self._run.has_room and not code:
            # The gap behind what has gone would open the block.
            span = Span(span.start, span.end + len(self._gap_behind()))
        return Edit(span, list(self._holes.fill(code)))

    def _gap_behind(self) -> str:
        following = _BLANK_LINES.match(self._source.text, self._run.span.end)
        assert following
        return following[0]

    def _frame(self, indent: str) -> tuple[str, str]:
        """Statements around an excerpt, so that LibCST gives each comment to the next one."""
        line = f"{indent}pass{self._newline}"
        return f"if _:{self._newline}{line}" if indent else line, line

    def _parse(self, excerpt: str, indent: str) -> tuple[cst.Module, cst.Module | cst.BaseSuite]:
        head, tail = self._frame(indent)
        module = cst.parse_module(head + excerpt + tail).with_changes(has_trailing_newline=True)
        return module, cst.ensure_type(module.body[0], cst.If).body if indent else module

    def _excerpt(self, member: Member) -> str:
        source, statement = self._source, member.statements[0]
        code = source.text[member.start : member.lines.start] + self._indent
        new = [part for edit in member.edits.values() for part in edit.new]
        arm = next((part for part in new if isinstance(part, blocks.Arm)), None)
        if arm is None and blocks.Body() not in new:
            return code + self._lines_hole(member.lines, self._indent)
        assert isinstance(statement, ast.With | ast.If | ast.Try)
        block = arm.statements if arm else statement.body
        body = lines_of(source, block)
        body = Span(gap_start(source, body.start, self._in_strings), body.end)
        if not isinstance(statement, ast.With):
            code += f"if _:{self._newline}"
        else:
            header = Span(source.span(statement).start, body.start)
            code += self._holes.excerpt(header, operands_of(source, statement))
        return f"{code}{self._indent} {self._lines_hole(body, source.indent_of(block[0]))}"

    def _lines_hole(self, lines: Span, indent: str) -> str:
        ending = "" if self._source.text[lines.end - 1] in "\r\n" else "\n"
        return self._holes.add([lines, ending], indent, whole_lines=True) + self._newline

    def _restate(self, member: Member, node: _Statement) -> Iterator[_Item]:
        above, touching = _part_comments(node.leading_lines)
        node = node.with_changes(leading_lines=[])
        edits = member.edits.values()

        def added(kind: type[blocks.Addition]) -> Iterator[_Item]:
            new = [part for edit in edits if isinstance(edit, kind) for part in edit.new]
            return self._build(new, member, node)

        edit = next((edit for edit in edits if not isinstance(edit, blocks.Addition)), None)
        yield from above
        yield from added(blocks.Preface)
        yield from [] if edit and edit.moves_comments else touching
        yield from [_GAP] if member.opens_with_a_gap else []
        yield from self._replacement(edit, member, node) if edit else [node]
        yield from added(blocks.Sequel)

    def _replacement(
        self, edit: blocks.BlockEdit, member: Member, node: _Statement
    ) -> Iterator[_Item]:
        margin = self._source.text[member.lines.start : edit.span.start]
        keeps_line = isinstance(edit, blocks.Wrap) or blocks.Original() in edit.new
        if "\f" in margin and not keeps_line:
            yield cst.EmptyLine(indent=False, whitespace=cst.SimpleWhitespace("\f"))
        yield from list(self._build(edit.new, member, node)) or [_SEAM]

    def _build(
        self, new: Sequence[blocks.Statement], member: Member, node: _Statement
    ) -> Iterator[_Item]:
        source = self._source
        for statement in new:
            match statement:
                case blocks.Original():
                    yield node
                case blocks.Line(parts):
                    yield self._line(parts, "")
                case blocks.Copy([first]) if hasattr(first, "body"):
                    # The edits of its last block reach to the start of the next line.
                    start, end = source.statement_span(first).start, lines_of(source, [first]).end
                    ending = "" if source.text[end - 1] in "\r\n" else "\n"
                    indent = source.indent_of(first)
                    hole = self._holes.add(
                        [indent, Span(start, end), ending], indent, whole_lines=True
                    )
                    yield cst.SimpleStatementLine([cst.Expr(cst.Name(hole))])
                case blocks.Copy([first, *_] as statements):
                    end = source.line_end(source.span(statements[-1]).end)
                    span = Span(source.statement_span(first).start, end)
                    yield self._line([span], source.indent_of(first))
                case blocks.Returned(assignment):
                    edit = carry_out(source, reshape(source, assignment, ReturnValue()))
                    rest = Span(edit.span.end, source.line_end(edit.span.end))
                    yield self._line([*edit.parts, rest], source.indent_of(assignment))
                case blocks.CommentsAbove(below, everything):
                    above, touching = _part_comments(self._lines_above(below))
                    yield from [*above, *touching] if everything else touching
                case blocks.Comments():
                    spans = comments_in(source, member.lines)
                    yield from (_comment(source.text[start:end]) for start, end in spans)
                case blocks.Body():
                    yield from map(_comment, comments_of(node))
                    yield from cst.ensure_type(node, cst.With).body.body  # type: ignore[misc]
                case blocks.Arm():
                    yield from cst.ensure_type(node, cst.If).body.body  # type: ignore[misc]
                case blocks.Compound(header, body):
                    items = [i for i in self._build(body, member, node) if i is not _SPACE]
                    compound = self._compound(header, items)
                    is_function = m.matches(compound, m.FunctionDef())
                    yield from [_SPACE, compound, _SPACE] if is_function else [compound]

    def _line(self, parts: Template, indent: str) -> cst.SimpleStatementLine:
        return cst.SimpleStatementLine([cst.Expr(cst.Name(self._holes.add(parts, indent)))])

    def _compound(self, header: Template, items: Sequence[_Item]) -> _Statement:
        code = "".join(p if isinstance(p, str) else self._holes.add([p]) for p in header)
        body = cst.IndentedBlock(_attach(items), indent=self._source.indent_unit)
        return cst.parse_statement(f"{code} pass").with_changes(body=body)

    def _lines_above(self, statement: ast.stmt) -> Sequence[cst.EmptyLine]:
        end = lines_of(self._source, [statement]).start
        gap = self._source.text[gap_start(self._source, end, self._in_strings) : end]
        _, block = self._parse(gap, self._source.indent_of(statement))
        return cst.ensure_type(block.body[-1], cst.SimpleStatementLine).leading_lines

    def _spaced(self, items: Sequence[_Item]) -> list[_Item]:
        """Resolves the marks. Of two gaps that run together, the wider stays."""
        text, start = self._source.text, self._run.span.start
        beyond = [cst.EmptyLine() for _ in self._gap_behind().replace("\f", "").splitlines()]
        line_above = text[self._source.line_start(max(start - 1, 0)) : start]
        has_room = self._run.has_room or not line_above.strip()
        done: list[_Item] = []
        held: list[_Item] = []  # The blank lines ahead of a mark. Each one behind it replaces one.
        behind: list[_Item] = []
        if self._run.has_room and items and items[0] is _SEAM:
            # The gaps between statements that have gone would open the block. Marks are blank too.
            items = list(dropwhile(_is_spare, items)) or items
        for item in [*items, *beyond]:
            if item is _SPACE or item is _SEAM:
                done += held + behind
                held, behind = [], []
                while done and m.matches(done[-1], _SPARE_BLANK):
                    held.insert(0, done.pop())
                above = next((i for i in reversed(done) if not m.matches(i, _OWN_COMMENT)), None)
                is_apart = held or (m.matches(above, _BLANK) if above else has_room)
                if item is _SPACE and not is_apart:
                    held = [cst.EmptyLine(indent=False)]
            elif item is _GAP:
                done += held + behind
                held, behind = [], []
                if done and m.matches(done[-1], _SPARE_BLANK):
                    done.pop()
            elif m.matches(item, _BLANK):
                del held[:1]
                behind.append(item)
            else:
                done += [*held, *behind, item]
                held, behind = [], []
        done += held + behind
        return done[: len(done) - len(beyond)]


def _is_spare(item: _Item) -> bool:
    return item is not _SPACE and m.matches(item, _SPARE_BLANK)


def _comment(text: str) -> cst.EmptyLine:
    return cst.EmptyLine(comment=cst.Comment(text))


def _part_comments(
    lines: Sequence[cst.EmptyLine],
) -> tuple[Sequence[cst.EmptyLine], Sequence[cst.EmptyLine]]:
    """The lines above a statement, and apart from them the comments that touch it."""
    touching = len(list(takewhile(lambda line: m.matches(line, _OWN_COMMENT), reversed(lines))))
    return lines[: len(lines) - touching], lines[len(lines) - touching :]


def _attach(items: Sequence[_Item]) -> list[_Statement]:
    """Gives the empty lines to the statement that follows them."""
    statements: list[_Statement] = []
    lines: list[cst.EmptyLine] = []
    for item in items:
        if isinstance(item, cst.EmptyLine):
            lines.append(item)
        else:
            statements.append(item.with_changes(leading_lines=lines))
            lines = []
    return statements
