"""Spellings that NumPy 1.24 and NumPy 2 removed."""

import ast
from collections.abc import Iterator

from migrator.analysis.module import Module
from migrator.model import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.renaming.aliases import rename_aliases, steps_to
from migrator.syntax.calls import arguments_of, rewrite_call
from migrator.syntax.edits import Edit, Symbol, operand, rename_attribute, replace
from migrator.tables.overrides.numpy_names import ADVICE, ALIASES, CAME_BACK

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
        if not any(function.name == "tostring" for function in module.nodes(ast.FunctionDef)):
            for call, method in module.method_calls("tostring"):
                if not call.args and not call.keywords and not module.resolve(method.value):
                    yield Rewrite.of(rename_attribute(file.source, method, "tobytes"))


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
