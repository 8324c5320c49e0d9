"""Functions that took any iterable, and now refuse whatever is not a sequence."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import Edit, Part, replace
from migrator.source.source import Span

_NEED_A_SEQUENCE = {
    "random.sample",
    *(f"numpy.{kind}stack" for kind in ("", "column_", "d", "h", "row_", "v")),
}
_SPARSE = re.compile(r"scipy\.sparse\.(bsr|coo|csc|csr)_matrix")
_NO_SEQUENCES = {"filter", "frozenset", "map", "reversed", "set", "zip"}


class SequenceArguments(Rule):
    name = "sequence-arguments"
    summary = "Makes a list of a generator, set or view that is given to np.stack or random.sample."
    why_safe = "These functions used to make that list themselves, in the same order."
    mechanical = True
    before = """\
import numpy as np

rows = np.vstack(np.arange(3) * n for n in range(2))
"""
    after = """\
import numpy as np

rows = np.vstack([np.arange(3) * n for n in range(2)])
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        for reference in module.references:
            call = module.call_of(reference.node) if reference.dotted in _NEED_A_SEQUENCE else None
            if call and call.args and _is_no_sequence(module, call.args[0]):
                yield Rewrite.of(_as_list(module, call, call.args[0]))
            elif _SPARSE.fullmatch(reference.dotted):
                match call := module.call_of(reference.node):
                    case ast.Call(_, [ast.Tuple([_, places]), *_]):
                        if _is_no_sequence(module, places):
                            yield Rewrite.of(_as_list(module, call, places))


def _is_no_sequence(module: Module, node: ast.expr) -> bool:
    match module.value_of(node):
        case ast.GeneratorExp() | ast.Set() | ast.SetComp():
            return True
        case ast.Call(ast.Name(name) as function):
            return name in _NO_SEQUENCES and not module.flow.reaching(function)
        case ast.Call(ast.Attribute(attr="items" | "keys" | "values"), [], []):
            return True
    return False


def _as_list(module: Module, call: ast.Call, node: ast.expr) -> Edit:
    source = module.source
    start, end = span = source.span(node)
    if not isinstance(node, ast.GeneratorExp):
        return replace(source, node, "list(", span, ")")
    parts: list[Part] = ["[", Span(start + 1, end - 1), "]"]
    shares_brackets = end == source.span(call).end
    return Edit(span, ["(", *parts, ")"] if shares_brackets else parts)
