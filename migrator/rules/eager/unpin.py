"""Lifts the pins of an earlier migration from the tests that are converted now."""

import ast
from collections.abc import Iterator

from migrator.analysis.calls.import_time import is_pin
from migrator.analysis.names.scopes import Function
from migrator.planning.modes.unpinning import Unpinning, plan_unpinning
from migrator.rules.base import File, Rewrite
from migrator.rules.eager.writing import EagerRule
from migrator.rules.sessions.graph_helpers import Pin
from migrator.source.edits import Edit
from migrator.source.statements import remove_decorator, remove_definitions, remove_statement


class EagerUnpin(EagerRule):
    name = "eager-unpin"
    summary = (
        "In a tree that was migrated already, a converted test loses its graph-mode decorator."
    )
    why_safe = "Where that was on its class, each test that stays in a graph gets its own."
    before = """\
import tensorflow as tf

from _tf1_support import _tf1_graph_mode


class SumTest(tf.test.TestCase):
    @_tf1_graph_mode()
    def test_sum(self):
        with self.cached_session():
            self.assertEqual(3, tf.add(1, 2).eval())
"""
    after = """\
import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_sum(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        if file.modes.has_eager_edits and any(map(is_pin, file.module.nodes(ast.Call))):
            yield from map(Rewrite.of, _edits(file, plan_unpinning(file.modes)))


def _edits(file: File, plan: Unpinning) -> Iterator[Edit]:
    source = file.source
    yield from (remove_decorator(source, decorator) for decorator in plan.decorators)
    for statement in plan.statements:
        alone = len(file.module.flow.block_of(statement)) == 1
        yield remove_statement(source, statement, leave_pass=alone)
    for function, arguments in plan.repinned.items():
        yield _pin(file, function, arguments)
    # An edit that starts on a line of a helper would be skipped.
    yield from remove_definitions(source, plan.definitions, from_above=True)


def _pin(file: File, function: Function, arguments: list[ast.expr | ast.keyword]) -> Edit:
    pin = Pin([[file.source.code(argument)] for argument in arguments])
    return pin.around(file, function, from_set_up=file.modes.plan.sets_up_again(function))
