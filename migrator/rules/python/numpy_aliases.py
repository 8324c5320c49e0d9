"""Spellings that NumPy 1.24 and NumPy 2 removed."""

import ast
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace as with_changes

from migrator.analysis.arrays.lists import is_ragged_literal
from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import bound_name
from migrator.analysis.versions.fallbacks import expects_absence
from migrator.knowledge import store
from migrator.knowledge.overrides.numpy_names import (
    ADVICE,
    ALIASES,
    BY_POSITION,
    CAME_BACK,
    NOT_IN_NUMPY_1,
    RENAMED_KEYWORDS,
    STAND_INS,
)
from migrator.model.results import Finding
from migrator.rules.api.renaming.aliases import imports_of, rename_aliases, respell, steps_to
from migrator.rules.api.renaming.spelling import removed
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.source.calls import Argument, arguments_of, bind, rewrite_call
from migrator.source.edits import Edit, Part, Symbol, Template, operand, rename_attribute, replace
from migrator.source.imports import rewrite_import

# Still there, but not for all that they took.
_CALLS = dict.fromkeys(("numpy.array", "numpy.fromstring"))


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
        if not file.source.mentions("numpy") and not module.tensorflow_references:
            return
        is_old = not file.modes.is_tensorflow_2
        yield from rename_aliases(module, _renamed() | CAME_BACK if is_old else _renamed())
        yield from respell(module, NOT_IN_NUMPY_1, _on_either_numpy)
        yield from self._removed(module, is_old)
        for reference in module.references:
            if call := module.call_of(reference.node):
                edit = _with_new_keywords(module, call, reference.dotted)
                yield from [Rewrite.of(edit)] if edit else ()
        if not any(function.name == "tostring" for function in module.nodes(ast.FunctionDef)):
            for call, method in module.method_calls("tostring"):
                if not call.args and not call.keywords and not module.resolve(method.value):
                    yield Rewrite.of(rename_attribute(file.source, method, "tobytes"))

    def _removed(self, module: Module, is_old: bool) -> Iterator[Rewrite | Finding]:
        """Writes out a call where that is short, and otherwise names a stand-in."""
        for reference, node in steps_to(module, _CALLS | _lost()):
            dotted, call = module.resolve(node) or "", module.call_of(node)
            is_bound_here = isinstance(node, ast.Name) and bool(reference.bindings)
            if edit := _convert(module, node, dotted, is_old):
                yield Rewrite.of(edit)
            elif dotted == "numpy.array" or _reads_text(call, dotted):
                continue
            elif not expects_absence(module, node):
                yield from self._report(node, dotted)
                fails_in_time = dotted not in STAND_INS and module.function_of(node)
                if dotted in _lost() and not (is_bound_here or fails_in_time):
                    yield Rewrite.of(replace(module.source, node, *_in_place_of(dotted, node)))
        for statement, old in imports_of(module, _lost()):
            if not expects_absence(module, statement):
                added: list[Template] = []
                for alias in old:
                    dotted = module.imported(alias)
                    yield from self._report(statement, dotted)
                    added.append([bound_name(alias), " = ", *_in_place_of(dotted, statement)])
                yield Rewrite.of(rewrite_import(module.source, statement, old, added))

    def _report(self, node: ast.AST, dotted: str) -> Iterator[Finding]:
        if dotted not in STAND_INS and dotted != "numpy.NINF":
            advice = ADVICE.get("numpy." + dotted.rpartition(".")[2], ADVICE["numpy."])
            yield self.finding(node, f"{_shown(dotted)} is not in NumPy 2: {advice}")


def _shown(dotted: str) -> str:
    return dotted.replace("numpy", "np", 1)


def _in_place_of(dotted: str, at: ast.AST) -> list[Part]:
    if dotted == "numpy.NINF":
        return ["-", Symbol("numpy", "inf", at)]
    return [helper(STAND_INS[dotted])] if dotted in STAND_INS else removed(_shown(dotted))


@cache
def _renamed() -> dict[str, str]:
    return {old: new for old, new in store.moves("numpy").items() if new} | ALIASES


@cache
def _lost() -> dict[str, None]:
    mended = {*_renamed(), *NOT_IN_NUMPY_1, *CAME_BACK}
    return dict.fromkeys(store.moves("numpy").keys() - mended)


def _with_new_keywords(module: Module, call: ast.Call, dotted: str) -> Edit | None:
    source = module.source
    if is_ragged_literal(module, call):
        as_objects = Argument(["object"], "dtype")
        return rewrite_call(source, call, [*arguments_of(source, call), as_objects])
    words = [word.arg for word in call.keywords]
    if dotted == "numpy.histogram" and _is_normed_unevenly(module, call):
        return replace(source, call.func, helper("histogram"))
    renamed = RENAMED_KEYWORDS.get(dotted, {})
    if renamed.keys().isdisjoint(words) or not set(renamed.values()).isdisjoint(words):
        return None
    arguments = arguments_of(source, call)
    by_word = {argument.keyword: argument for argument in arguments}
    leading = BY_POSITION.get(dotted, ())[len(call.args) :]
    if leading and by_word.keys() >= set(leading):
        rest = [argument for argument in arguments if argument.keyword not in leading]
        moved = [with_changes(by_word[word], keyword=None) for word in leading]
        return rewrite_call(source, call, rest[: len(call.args)] + moved + rest[len(call.args) :])
    new = [with_changes(a, keyword=renamed.get(a.keyword or "", a.keyword)) for a in arguments]
    return rewrite_call(source, call, new)


def _is_normed_unevenly(module: Module, call: ast.Call) -> bool:
    """`normed` was `density` only for bins of one width, and gave way to a `density` beside it."""
    bound = bind(call, ("a", "bins", "range", "normed", "weights", "density")) or {}
    is_even = "bins" not in bound or isinstance(module.value_of(bound["bins"]), ast.Constant)
    return len(call.args) > 5 or ("normed" in bound and ("density" in bound or not is_even))


def _on_either_numpy(dotted: str, at: ast.AST) -> list[Part]:
    """A name whose successor NumPy 1.26 does not have yet is looked up when the code runs."""
    numpy, old = Symbol("numpy", "", at), dotted.removeprefix("numpy.")
    parts: list[Part] = ["getattr(", numpy, f', "{old}", None) or ', numpy]
    parts += [".", NOT_IN_NUMPY_1[dotted]]
    return parts if isinstance(at, ast.ImportFrom) else ["(", *parts, ")"]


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
