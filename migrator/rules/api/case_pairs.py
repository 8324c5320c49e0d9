"""`tf.case` with a dictionary, whose keys TensorFlow 2 cannot hash."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.knowledge.effects import public_name
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.calls import bind
from migrator.source.edits import Edit, Part
from migrator.source.source import Source, Span

_PARAMETERS = ("pred_fn_pairs", "default", "exclusive", "strict", "name")
_COLON = re.compile(r"[ \t]*:\s*")


class CasePairs(Rule):
    name = "case-pairs"
    summary = "The dictionary of a `tf.case` becomes a list of pairs, since a tensor is no key now."
    why_safe = (
        "Only where the order cannot matter, with one branch or `exclusive=True`, and where "
        "nothing else uses the dictionary."
    )
    before = """\
import tensorflow as tf


def sign(x):
    return tf.case({x < 0: lambda: -1, x > 0: lambda: 1}, lambda: 0, exclusive=True)
"""
    after = """\
import tensorflow as tf


def sign(x):
    return tf.case([(x < 0, lambda: -1), (x > 0, lambda: 1)], lambda: 0, exclusive=True)
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        for reference in module.tensorflow_references:
            is_case = public_name(reference.dotted) == "case"
            call = module.call_of(reference.node) if is_case else None
            branches = _branches(module, call) if call else None
            if branches and (edit := _as_pairs(file.source, branches)):
                yield Rewrite.of(edit)


def _branches(module: Module, call: ast.Call) -> ast.Dict | None:
    arguments = bind(call, _PARAMETERS) or {}
    given = arguments.get("pred_fn_pairs")
    branches = given and module.value_of(given)
    if not given or not isinstance(branches, ast.Dict):
        return None
    keys = {ast.dump(key) for key in branches.keys if key}
    is_exclusive = getattr(arguments.get("exclusive"), "value", None) is True
    if len(keys) < len(branches.keys) or not (is_exclusive or len(keys) == 1):
        return None
    return branches if branches is given or _is_only_use(module, given, branches) else None


def _is_only_use(module: Module, use: ast.expr, value: ast.Dict) -> bool:
    function = module.function_of(value)
    match module.parent(value):
        case ast.Assign([ast.Name(name) as target]) if function:
            names = (node for node in module.walk(function) if getattr(node, "id", "") == name)
            return set(names) == {target, use}
    return False


def _as_pairs(source: Source, branches: ast.Dict) -> Edit | None:
    """None if brackets or a comment stand between a key and its value."""
    whole = source.span(branches)
    parts: list[Part] = ["["]
    cursor = whole.start + 1
    for key, value in zip(filter(None, branches.keys), branches.values, strict=True):
        first, second = source.span(key), source.span(value)
        if not _COLON.fullmatch(source.text, first.end, second.start):
            return None
        gap = Span(source.text.index(":", first.end) + 1, second.start)
        parts += [Span(cursor, first.start), "(", first, ",", gap, second, ")"]
        cursor = second.end
    return Edit(whole, [*parts, Span(cursor, whole.end - 1), "]"])
