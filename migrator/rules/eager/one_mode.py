"""Runs a test once, eagerly, that TensorFlow's decorators ran in a graph as well."""

import ast
from collections.abc import Iterator

from migrator.analysis.suite.discovery import Case
from migrator.planning.modes.both_modes import is_both_modes
from migrator.rules.base import File, Rewrite
from migrator.rules.eager.writing import EagerRule
from migrator.syntax.edits import Edit, Symbol, insert
from migrator.syntax.statements import remove_decorator

_TEST_UTIL = "tensorflow.python.framework.test_util"


class EagerOneMode(EagerRule):
    name = "eager-one-mode"
    summary = "A test that ran in a graph and then eagerly keeps the eager pass alone."
    why_safe = (
        "Its ops stay where they are, as in the eager pass. It is only written where `--verify` "
        "finds that the graph pass checked nothing more."
    )
    is_bold = True
    before = """\
import tensorflow as tf
from tensorflow.python.framework import test_util


class SumTest(tf.test.TestCase):
    @test_util.run_in_graph_and_eager_modes
    def test_sum(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))
"""
    after = """\
import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_sum(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        converted = file.modes.plan.converted
        for test in converted:
            yield from map(Rewrite.of, _drop(file, test.node))
        for case in dict.fromkeys(test.case for test in converted):
            if case and (edits := _drop(file, case.node)):
                yield Rewrite.of(*edits, *_keep_for_the_rest(file, case))


def _drop(file: File, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> list[Edit]:
    decorators = (each for each in node.decorator_list if is_both_modes(file.module, each))
    return [remove_decorator(file.source, each) for each in decorators]


def _keep_for_the_rest(file: File, case: Case) -> Iterator[Edit]:
    """The class's decorator went around all others of each test."""
    source = file.source
    for test in file.modes.choices:
        if test.case is case and test not in file.modes.plan.converted:
            start = source.line_start(source.statement_span(test.node).start)
            decorator = Symbol(_TEST_UTIL, "run_in_graph_and_eager_modes", test.node)
            yield insert(start, source.indent_of(test.node), "@", decorator, "\n")
