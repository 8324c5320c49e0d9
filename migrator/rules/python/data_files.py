"""Calls of PyYAML and h5py whose defaults or results changed."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import source_of
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.source.calls import Argument, arguments_of, rewrite_call
from migrator.source.edits import Edit, Symbol, replace
from migrator.source.source import Span


class DataFiles(Rule):
    name = "data-files"
    summary = "Keeps the defaults of yaml.load and h5py.File, and what h5py gives for texts."
    why_safe = (
        "PyYAML 5 chose the FullLoader, and h5py 2 opened for writing. h5py 3 decodes "
        "attributes itself, and `[()]` is what `.value` was."
    )
    before = """\
import yaml

settings = yaml.load("rate: 0.5")
"""
    after = """\
import yaml

settings = yaml.load("rate: 0.5", Loader=yaml.FullLoader)
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        if not source.mentions("yaml") and not source.mentions("h5py"):
            return
        for reference in module.references:
            call = module.call_of(reference.node)
            if not call or len(call.args) != 1 or isinstance(call.args[0], ast.Starred):
                continue
            words = {word.arg for word in call.keywords}
            if reference.dotted in ("yaml.load", "yaml.load_all") and not words:
                loader = Argument([Symbol("yaml", "FullLoader", call)], "Loader")
                yield Rewrite.of(rewrite_call(source, call, [*arguments_of(source, call), loader]))
            elif reference.dotted == "h5py.File" and words.isdisjoint(["mode", None]):
                yield Rewrite.of(replace(source, call.func, helper("lib_h5_file")))
        if not source.mentions("h5py"):
            return
        for call, method in module.method_calls("decode") if module.attributes("attrs") else ():
            takes_a_codec = all(isinstance(each, ast.Constant) for each in call.args)
            if takes_a_codec and not module.resolve(method):
                value = Argument([source.span(method.value)])
                arguments = [value, *arguments_of(source, call)]
                yield Rewrite.of(rewrite_call(source, call, arguments, [helper("py2_decode")]))
        for node in module.attributes("value"):
            if isinstance(node.ctx, ast.Load) and _is_in_file(module, node.value):
                span = Span(source.span(node.value).end, source.span(node).end)
                if source.text[span.start : span.end] == ".value":
                    yield Rewrite.of(Edit(span, ["[()]"]))


def _steps_back(module: Module, node: ast.expr) -> Iterator[ast.expr]:
    """`node`, and each value of which it is an item."""
    seen: set[ast.expr] = set()
    earlier: ast.expr | None = node
    while earlier is not None and earlier not in seen:
        seen.add(earlier)
        yield earlier
        match earlier:
            case ast.Subscript(whole) | ast.Call(ast.Attribute(whole, "get")):
                earlier = whole
            case ast.Name() if len(bindings := module.flow.reaching(earlier)) == 1:
                opened = getattr(module.parent(bindings[0]), "context_expr", None)
                earlier = opened or source_of(module, bindings[0])
            case _:
                earlier = None


def _is_in_file(module: Module, node: ast.expr) -> bool:
    *items, first = _steps_back(module, node)
    return bool(items) and isinstance(first, ast.Call) and module.resolve(first.func) == "h5py.File"
