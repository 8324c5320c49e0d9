"""Edits the argument list of a call, keeping its layout and comments.

libcst is given a skeleton, with a name in place of each operand. It is slow on whole files and
fails on deep ones, and edits inside the operands still apply afterwards.
"""

import ast
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from migrator.source.edits import Edit, Part, Template
from migrator.source.source import Source, Span

if TYPE_CHECKING:
    import libcst

_HOLE = re.compile(r"_hole(\d+)_")
_COMMENT = re.compile(r"#[^\r\n]*")


class Argument(Struct, frozen=True):
    """One argument. Change those of `arguments_of` with `dataclasses.replace`, or make new ones."""

    value: Template
    keyword: str | None = None
    star: str = ""
    node: ast.expr | None = None  # The original value.


def arguments_of(source: Source, call: ast.Call) -> list[Argument]:
    """The arguments of `call`, in source order."""
    found = [
        Argument([source.span(node.value)], None, "*", node.value)
        if isinstance(node, ast.Starred)
        else Argument([source.span(node)], None, "", node)
        for node in call.args
    ]
    found += [
        Argument([source.span(word.value)], word.arg, "" if word.arg else "**", word.value)
        for word in call.keywords
    ]
    return sorted(found, key=lambda argument: argument.value[0])  # type: ignore[arg-type, return-value]


def bind(call: ast.Call, parameters: Sequence[str]) -> dict[str, ast.expr] | None:
    """Arguments by parameter name, or None if they are unpacked or do not fit."""
    if len(call.args) > len(parameters) or any(isinstance(a, ast.Starred) for a in call.args):
        return None
    bound = dict(zip(parameters, call.args, strict=False))
    for word in call.keywords:
        if word.arg is None or word.arg not in parameters or word.arg in bound:
            return None
        bound[word.arg] = word.value
    return bound


def rewrite_call(
    source: Source, call: ast.Call, arguments: Sequence[Argument], function: Template | None = None
) -> Edit:
    """Gives `call` these arguments, and `function` as its callee if that is set."""
    old = arguments_of(source, call)
    if edit := _append(source, call, old, arguments, function):
        return edit

    import libcst

    skeleton = _skeleton(source, call, old)
    tree = libcst.ensure_type(libcst.parse_expression(skeleton), libcst.Call)
    slots = {argument.node: slot for argument, slot in zip(old, tree.args, strict=True)}
    kept = {argument.node for argument in arguments}
    layouts = _layouts(tree.args, [argument.node in kept for argument in old], len(arguments))
    tight = libcst.SimpleWhitespace("")

    new = []
    for number, (argument, layout) in enumerate(zip(arguments, layouts, strict=True), start=1):
        slot = slots.get(argument.node) or libcst.Arg(libcst.Name("_"))
        equal = slot.equal if slot.keyword else libcst.AssignEqual(tight, tight)
        new.append(
            slot.with_changes(
                value=slot.value.with_changes(value=f"_hole{number}_"),
                keyword=libcst.Name(argument.keyword) if argument.keyword else None,
                equal=equal if argument.keyword else libcst.MaybeSentinel.DEFAULT,
                star=argument.star,
                comma=layout.comma,
                whitespace_after_arg=layout.whitespace_after_arg,
            )
        )
    code = libcst.Module([]).code_for_node(tree.with_changes(args=new))
    code = _keep_comments(skeleton, code, source.indent_at(source.span(call).start))

    holes = [function or [source.span(call.func)], *(argument.value for argument in arguments)]
    parts: list[Part] = []
    for position, piece in enumerate(_HOLE.split(code)):
        parts.extend(holes[int(piece)] if position % 2 else [piece])
    return Edit(source.span(call), parts)


def call_on(source: Source, call: ast.Call, owner: str, method: str) -> Edit:
    """`a.b(x)` to `<owner>.<method>(x)`. An argument that is named loses its name."""
    assert isinstance(call.func, ast.Attribute)
    callee, old = source.span(call.func), source.span(call.func.value)
    before, dot = Span(callee.start, old.start), Span(old.end, callee.end - len(call.func.attr))
    function: Template = [before, owner, dot, method]
    if not call.keywords:  # Other rules stay free to edit the call.
        return Edit(callee, function)
    unnamed = [Argument(each.value, node=each.node) for each in arguments_of(source, call)]
    return rewrite_call(source, call, unnamed, function)


def _append(
    source: Source,
    call: ast.Call,
    old: Sequence[Argument],
    new: Sequence[Argument],
    function: Template | None,
) -> Edit | None:
    """Adding arguments behind the last disturbs no layout, and spares the import of libcst."""
    whole, callee = source.span(call), source.span(call.func)
    last = old[-1].node if old else None
    if last is None or source.span(last).end != whole.end - 1 or callee.start != whole.start:
        return None
    if list(new[: len(old)]) != old:
        return None
    parts: list[Part] = [*(function or [callee]), Span(callee.end, whole.end - 1)]
    for argument in new[len(old) :]:
        parts += [", ", argument.star, f"{argument.keyword}=" if argument.keyword else ""]
        parts += argument.value
    return Edit(whole, [*parts, ")"])


def _skeleton(source: Source, call: ast.Call, arguments: Sequence[Argument]) -> str:
    cursor, end = source.span(call)
    spans: list[Span] = [source.span(call.func)]
    spans += [source.span(argument.node) for argument in arguments if argument.node]
    if arguments and spans[-1].end == end:  # A lone generator shares the call's parentheses.
        return "_hole0_(_hole1_)"
    pieces = []
    for number, span in enumerate(spans):
        pieces += [source.text[cursor : span.start], f"_hole{number}_"]
        cursor = span.end
    code = "".join(pieces) + source.text[cursor:end]
    # A line break after the callee is legal only inside the brackets around the whole call.
    return re.sub(r"\A_hole0_\s+", "_hole0_", code)


def _layouts(slots: Sequence["libcst.Arg"], kept: Sequence[bool], count: int) -> list["libcst.Arg"]:
    """For each new argument, the old one whose comma and trailing space it takes."""
    import libcst

    plain = libcst.Arg(libcst.Name("_"))
    if not slots or not count:
        return [plain] * count
    between = list(slots[:-1])
    if count < len(slots):
        between = [slot for slot, keep in zip(between, kept, strict=False) if keep]
    return [*(between + [plain] * count)[: count - 1], slots[-1]]


def _keep_comments(before: str, after: str, indent: str) -> str:
    """Puts the comments of removed arguments after the opening parenthesis."""
    lost = [comment for comment in _COMMENT.findall(before) if comment not in after]
    if not lost:
        return after
    opening = after.index("(", after.index("_hole0_")) + 1
    rescued = "".join(f"{comment}\n{indent}    " for comment in lost)
    return f"{after[:opening]}  {rescued}{after[opening:]}"
