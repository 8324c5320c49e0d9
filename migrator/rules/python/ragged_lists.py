"""Rows of different lengths, of which NumPy used to make an array of objects."""

import ast
from collections.abc import Iterator

from migrator.analysis.arrays.lists import (
    LISTS_OF_LISTS,
    has_array_among_scalars,
    is_ragged_literal,
    may_be_ragged,
)
from migrator.analysis.flow.numbers import Numbers
from migrator.analysis.names.module import Module
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import example_of, helper
from migrator.rules.python.numpy_scope import ran_on_numpy_1
from migrator.source.edits import replace

# The functions that make an array of some of their arguments, and of which.
_FIRST, _SECOND, _BOTH = slice(1), slice(1, 2), slice(2)
_MAKE_AN_ARRAY = {
    **dict.fromkeys(("array", "asarray", "asanyarray", "atleast_1d", "copy"), _FIRST),
    **dict.fromkeys(("shape", "ndim", "size", "ravel", "reshape", "squeeze", "unique"), _FIRST),
    **dict.fromkeys(("take", "delete", "roll", "repeat", "flip", "split", "array_split"), _FIRST),
    **dict.fromkeys(("array_equal", "testing.assert_array_equal", "append"), _BOTH),
    **{"save": _SECOND, "savez": slice(1, None), "savez_compressed": slice(1, None)},
}


class RaggedLists(Rule):
    name = "ragged-lists"
    summary = "Makes an array of objects of rows that may differ in length, as NumPy used to."
    why_safe = (
        "The helper makes the array that the function would, and of objects where that raises."
    )
    order = 5  # It wraps an expression that other rules may replace.
    before = """\
import numpy as np
import tensorflow as tf


def shuffled(path):
    return np.random.permutation([line.split() for line in tf.gfile.Open(path)])
"""
    after = f"""\
import numpy as np
import tensorflow as tf


{example_of("ragged")}

def shuffled(path):
    return np.random.permutation(
        _tf1_ragged([line.split() for line in tf.gfile.Open(path)]))
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        if not source.mentions("numpy") or not ran_on_numpy_1(file):
            return
        numbers = Numbers(file.project, LISTS_OF_LISTS)
        for node in _made_into_arrays(module):
            is_done = source.code(node).startswith(helper("ragged").name)
            checks = may_be_ragged, has_array_among_scalars
            if not is_done and any(check(numbers, module, node) for check in checks):
                parts = helper("ragged"), "(", source.span(node), ")"
                yield Rewrite.of(replace(source, node, *parts))


def _made_into_arrays(module: Module) -> Iterator[ast.expr]:
    for draw, method in module.method_calls("permutation", "choice"):
        owner = module.resolve(method) or module.source.code(module.value_of(method.value))
        is_own = any(each.name == method.attr for each in module.nodes(ast.FunctionDef))
        if (
            (method.attr == "permutation" and not is_own)
            or "numpy." in owner
            or "RandomState" in owner
        ):
            yield from draw.args[:1]
    for reference in module.references:
        root, _, name = reference.dotted.partition(".")
        call = module.call_of(reference.node) if root == "numpy" else None
        if call is None or name not in _MAKE_AN_ARRAY:
            continue
        if name.endswith("array"):
            # With a dtype nothing has changed, and `numpy-aliases` gives one to a literal.
            has_dtype = len(call.args) != 1 or any(word.arg == "dtype" for word in call.keywords)
            if has_dtype or is_ragged_literal(module, call):
                continue
        yield from call.args[_MAKE_AN_ARRAY[name]]
        yield from (word.value for word in call.keywords if name.startswith("savez") and word.arg)
