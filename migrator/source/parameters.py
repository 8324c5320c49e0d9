"""Takes parameters out of a definition."""

import ast
from collections.abc import Collection, Iterator

from migrator.source.edits import Edit
from migrator.source.source import Source, Span
from migrator.source.statements import comments_in


def remove_parameters(
    source: Source, function: ast.FunctionDef | ast.AsyncFunctionDef, gone: Collection[ast.arg]
) -> Iterator[Edit]:
    """`gone` have no defaults. The layout and the comments of the others stay."""
    import libcst

    start = source.text.index("(", source.span(function).start)
    header = source.text[start : source.statement_span(function.body[0]).start]
    comments = comments_in(source, Span(start, start + len(header)))
    plain = header
    for first, last in comments:
        plain = plain[: first - start] + " " * (last - first) + plain[last - start :]
    end = start + plain.rindex(":")
    old = libcst.parse_module(f"def f{source.text[start:end]}: pass")
    definition = libcst.ensure_type(old.body[0], libcst.FunctionDef)
    names = {each.arg for each in gone}
    before = definition.params
    kept = {
        kind: [each for each in getattr(before, kind) if each.name.value not in names]
        for kind in ("params", "kwonly_params")
    }
    is_idle = not kept["kwonly_params"] and isinstance(before.star_arg, libcst.ParamStar)
    star = libcst.MaybeSentinel.DEFAULT if is_idle else before.star_arg
    after = before.with_changes(**kept, star_arg=star)
    was_last = [*before.params, *before.kwonly_params][-1]
    listed = [*after.params, *after.kwonly_params]
    has_others = (
        after.star_kwarg or after.posonly_params or isinstance(after.star_arg, libcst.Param)
    )
    if listed and not has_others and listed[-1] is not was_last:
        ending = {
            "comma": was_last.comma,
            "whitespace_after_param": was_last.whitespace_after_param,
        }
        after = after.with_deep_changes(listed[-1], **ending)
    definition = definition.with_changes(params=after)
    if not (listed or has_others):
        definition = definition.with_changes(whitespace_before_params=libcst.SimpleWhitespace(""))
    text = old.code_for_node(definition).rstrip()
    yield Edit(Span(start, end), [text.removeprefix("def f").removesuffix(": pass")])
