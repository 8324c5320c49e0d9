"""Spellings that NumPy 1.24 and NumPy 2 removed."""

import ast
from collections.abc import Iterator
from dataclasses import replace as with_changes

from migrator.analysis.names.module import Module
from migrator.model import Finding
from migrator.rules.api.renaming.aliases import rename_aliases, steps_to
from migrator.rules.base import File, Rewrite, Rule
from migrator.syntax.calls import Argument, arguments_of, rewrite_call
from migrator.syntax.edits import Edit, Symbol, operand, rename_attribute, replace
from migrator.tables.overrides.numpy_names import ADVICE, ALIASES, CAME_BACK, RENAMED_KEYWORDS

_CALLS = dict.fromkeys(
    f"numpy.{name}" for name in ("NINF", "array", "asfarray", "asscalar", "fromstring", "in1d")
)


class NumpyAliases(Rule):
    name = "numpy-aliases"
    summary = "Replaces np.float and the other spellings that current NumPy has removed."
    why_safe = "Each old name was an alias of the new one, or a thin wrapper around it."
    mechanical = True
    tensorflow = False
    before = """\
import numpy as np

raw = np.full(3, np.NaN, dtype=np.float).tostring()
"""
    after = """\
import numpy as np

raw = np.full(3, np.nan, dtype=float).tobytes()
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module = file.module
        if "numpy" not in file.source.text and not module.tensorflow_references:
            return
        is_old = not file.modes.is_tensorflow_2
        yield from rename_aliases(module, ALIASES | CAME_BACK if is_old else ALIASES)
        for _, node in steps_to(module, _CALLS | ADVICE):
            dotted = module.resolve(node) or ""
            if edit := _convert(module, node, dotted, is_old):
                yield Rewrite.of(edit)
            elif dotted in ADVICE and not _reads_text(module.call_of(node), dotted):
                name = dotted.replace("numpy", "np")
                yield self.finding(node, f"{name} is not in NumPy 2: {ADVICE[dotted]}")
        for reference in module.references:
            if call := module.call_of(reference.node):
                edit = _with_new_keywords(module, call, reference.dotted)
                yield from [Rewrite.of(edit)] if edit else ()
        if not any(function.name == "tostring" for function in module.nodes(ast.FunctionDef)):
            for call, method in module.method_calls("tostring"):
                if not call.args and not call.keywords and not module.resolve(method.value):
                    yield Rewrite.of(rename_attribute(file.source, method, "tobytes"))


def _with_new_keywords(module: Module, call: ast.Call, dotted: str) -> Edit | None:
    source = module.source
    if dotted in ("numpy.array", "numpy.asarray"):
        if len(call.args) != 1 or call.keywords or not _is_ragged(module.value_of(call.args[0])):
            return None
        as_objects = Argument(["object"], "dtype")
        return rewrite_call(source, call, [*arguments_of(source, call), as_objects])
    renamed = RENAMED_KEYWORDS.get(dotted, {})
    words = [word.arg for word in call.keywords]
    if renamed.keys().isdisjoint(words) or not set(renamed.values()).isdisjoint(words):
        return None
    arguments = arguments_of(source, call)
    if dotted == "numpy.reshape" and words[-1:] == ["newshape"] and words[:-1] in ([], ["a"]):
        # By position it works on every NumPy; `shape=` came only in 2.1.
        return rewrite_call(source, call, [with_changes(a, keyword=None) for a in arguments])
    new = [with_changes(a, keyword=renamed.get(a.keyword or "", a.keyword)) for a in arguments]
    return rewrite_call(source, call, new)


def _is_ragged(node: ast.expr) -> bool:
    """Whether the rows of a literal differ in length, which used to give an array of objects."""
    level = [node]
    while level and all(isinstance(row, ast.List | ast.Tuple) for row in level):
        rows = [getattr(row, "elts", []) for row in level]
        level = [item for row in rows for item in row]
        if any(isinstance(item, ast.Starred) for item in level):
            return False
        if len(set(map(len, rows))) > 1:
            return True
    return False


def _reads_text(call: ast.Call | None, dotted: str) -> bool:
    """`fromstring` with a separator is still there."""
    if dotted != "numpy.fromstring" or call is None:
        return False
    return len(call.args) > 3 or any(word.arg in ("sep", None) for word in call.keywords)


def _convert(module: Module, node: ast.expr, dotted: str, is_old: bool) -> Edit | None:
    source, call = module.source, module.call_of(node)
    if dotted == "numpy.NINF":
        parts = ["-", Symbol("numpy", "inf", node)]
        is_tight = isinstance(module.parent(node), ast.Attribute | ast.BinOp)
        return replace(source, node, *(["(", *parts, ")"] if is_tight else parts))  # type: ignore[arg-type]
    if call is None or not isinstance(node, ast.Attribute):
        return None
    arguments = arguments_of(source, call)
    if any(argument.star for argument in arguments):
        return None
    numpy = source.span(node.value)
    words = {word.arg: word.value for word in call.keywords}
    match node.attr, len(call.args):
        case "asscalar", 1:
            return replace(source, call, *operand(source, call.args[0]), ".item()")
        case "asfarray", 1 if not words:
            value = source.span(call.args[0])
            return replace(source, call, numpy, ".asarray(", value, ", dtype=", numpy, ".float64)")
        case "in1d", _:
            edit = rewrite_call(source, call, arguments, [numpy, ".isin"])
            return Edit(edit.span, [*edit.parts, ".ravel()"])
        case "fromstring", _ if not _reads_text(call, dotted):
            edit = rewrite_call(source, call, arguments, [numpy, ".frombuffer"])
            return Edit(edit.span, [*edit.parts, ".copy()"])
        case "array", 1 | 2 if is_old and set(words) - {"dtype"} == {"copy"}:
            # `copy=False` meant "only if need be"; now it raises where a copy is needed.
            if getattr(words["copy"], "value", None) is False:
                kept = [argument for argument in arguments if argument.keyword != "copy"]
                return rewrite_call(source, call, kept, [numpy, ".asarray"])
    return None
