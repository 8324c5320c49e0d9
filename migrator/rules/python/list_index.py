"""A list as an index, which NumPy read as a tuple until 1.23."""

import ast
from collections.abc import Iterator

from migrator.analysis.arrays import lists
from migrator.analysis.flow.numbers import Library
from migrator.analysis.flow.origins import Suppliers
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.rules.python.numpy_scope import ran_on_numpy_1
from migrator.source.edits import replace

_MAY_BE_LISTS = (ast.Name, ast.Attribute, ast.List, ast.ListComp, ast.BinOp, ast.Call)


class ListIndex(Rule):
    name = "list-index"
    summary = "Makes a tuple of an index that is a list of slices, or of a sequence per axis."
    why_safe = "NumPy made that tuple itself, and a tensor takes either."
    mechanical = True
    order = 5  # It wraps an expression that other rules may replace.
    before = """\
import numpy as np
import tensorflow as tf


def last(values, axis):
    index = [slice(None)] * values.ndim
    index[axis] = -1
    return tf.constant(values[index])
"""
    after = before.replace("values[index]", "values[tuple(index)]")

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        if not ran_on_numpy_1(file):
            return
        origins, numbers = Suppliers(file.project, lists.LISTS_OF_LISTS), file.numbers
        has_slices = any(source.mentions(word) for word in ("slice(", "Ellipsis", "newaxis", "s_["))
        for node in module.nodes(ast.Subscript):
            index = node.slice
            if not isinstance(index, _MAY_BE_LISTS) or module.resolve(node.value):
                continue
            if not lists.lists_axes(numbers, module, index) and not (
                has_slices and lists.lists_slices(origins, module, index)
            ):
                continue
            if {number.home for number in numbers.of(module, node.value)} == {Library.TENSOR}:
                continue
            if lists.is_always_sequence(origins, module, index):
                yield Rewrite.of(replace(source, index, "tuple(", source.span(index), ")"))
            elif not source.code(index).startswith("_tf1_"):
                parts = helper("lib_index"), "(", source.span(index), ")"
                yield Rewrite.of(replace(source, index, *parts))
