"""Carries out reshapes. Analysis has chosen the node; a pattern says what must be there.

The patterns are `match` cases on LibCST's nodes. Importing `libcst.matchers` would take longer
than all of a test file's analysis.
"""

import ast
from functools import lru_cache
from typing import Any

import libcst as cst

from migrator.source.cst.holes import Holes
from migrator.source.edits import Edit
from migrator.source.reshapes import (
    DropItems,
    Goal,
    PassReceiver,
    Reshape,
    ReturnValue,
)
from migrator.source.source import Source, Span


def carry_out(source: Source, edit: Reshape) -> Edit:
    holes, node, span = Holes(source), edit.node, edit.span
    new_code = holes.add(edit.parts)
    before = holes.excerpt(span, operands_of(source, node))
    head, tail = _surroundings(node)
    after = _reshaped(head + before + tail, edit.goal, new_code)[len(head) : -len(tail)]
    if isinstance(node, ast.With):
        lost = [text for text in comments_of(_parse(before + tail)) if text not in after]
        line_break = source.newline_at(span.start) + source.indent_at(span.start)
        after = line_break.join([*lost, after])
    return Edit(span, list(holes.fill(after)))


def comments_of(node: cst.CSTNode) -> list[str]:
    if isinstance(node, cst.Comment):
        return [node.value]
    return [comment for child in node.children for comment in comments_of(child)]


def operands_of(source: Source, node: ast.AST) -> list[Span]:
    """The parts of `node` that a reshape only carries along."""
    match node:
        case ast.Call(func, [ast.GeneratorExp() as only], []) if (
            source.span(only).end == source.span(node).end
        ):
            start, end = source.span(only)  # It shares the parentheses of the call.
            return [*operands_of(source, func), Span(start + 1, end - 1)]
        case ast.Call(func, args, keywords):
            values = [arg.value if isinstance(arg, ast.Starred) else arg for arg in args]
            values += [keyword.value for keyword in keywords]
            return [*operands_of(source, func), *map(source.span, values)]
        case ast.With(items):
            return [span for item in items for span in operands_of(source, item)]
    return [source.span(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]


def _surroundings(node: ast.AST) -> tuple[str, str]:
    """What makes a statement of the excerpt."""
    match node:
        case ast.With():
            return "", " pass\n"
        case ast.stmt():
            return "", "\n"
    return "(", ",)\n"  # It may span lines that only outer brackets join.


def _parse(code: str) -> cst.Module:
    return cst.parse_module(code, cst.PartialParserConfig(default_newline="\n"))


@lru_cache(maxsize=1024)  # With holes for their operands, most excerpts are alike.
def _reshaped(code: str, goal: Goal, new_code: str) -> str:
    transformer = _Reshaper(goal, cst.Name(new_code))
    result = _parse(code).visit(transformer)
    if not transformer.matched:
        raise ValueError(f"{goal} does not fit {code!r}")
    return result.code


class _Reshaper(cst.CSTTransformer):
    """Descends to the first node that the goal's pattern matches, and no further."""

    def __init__(self, goal: Goal, new_code: cst.Name) -> None:
        super().__init__()
        self._goal = goal
        self._new_code = new_code
        self.matched: dict[cst.CSTNode, cst.CSTNode] = {}

    def on_visit(self, node: cst.CSTNode) -> bool:
        if not self.matched and (new := _rewrite(self._goal, node, self._new_code)):
            self.matched[node] = new
        return not self.matched

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        return self.matched.get(original_node, updated_node)


def _rewrite(goal: Goal, node: cst.CSTNode, new_code: cst.Name) -> cst.CSTNode | None:
    match goal, node:
        case PassReceiver(indent, newline), cst.Call(
            cst.Attribute(
                attr=cst.Name("make_one_shot_iterator" | "make_initializable_iterator")
            ) as old,
            args,
        ):
            call = node if args or comments_of(node) != comments_of(old) else cst.Call(old)
            receiver = _as_argument(old, is_last=not args)
            if indent is not None:
                end = cst.TrailingWhitespace(newline=cst.Newline(newline))
                space = cst.ParenthesizedWhitespace(end, last_line=cst.SimpleWhitespace(indent))
                call = call.with_changes(whitespace_before_args=space)
            return call.with_changes(func=new_code, args=[receiver, *args])
        case PassReceiver(), cst.Attribute(
            attr=cst.Name("output_types" | "output_shapes" | "output_classes")
        ) as old:
            return cst.Call(new_code, [_as_argument(old, is_last=True)])
        case DropItems(positions), cst.With(items):
            *kept, last = (item for at, item in enumerate(items) if at not in positions)
            return node.with_changes(items=[*kept, last.with_changes(comma=items[-1].comma)])
        case ReturnValue(), cst.Assign([cst.AssignTarget(whitespace_after_equal=gap)], value):
            return cst.Return(value, cst.SimpleWhitespace(gap.value or " "))
    return None


def _as_argument(attribute: cst.Attribute, *, is_last: bool) -> cst.Arg:
    """The receiver, without the brackets and line breaks around it that hold no comment."""
    value, dot = attribute.value, attribute.dot
    argument = cst.Arg(value if comments_of(value) else value.with_changes(lpar=[], rpar=[]))
    space = next(filter(comments_of, (dot.whitespace_before, dot.whitespace_after)), None)
    if space is None:
        return argument
    if is_last:
        return argument.with_changes(whitespace_after_arg=space)
    return argument.with_changes(comma=cst.Comma(whitespace_after=space))
