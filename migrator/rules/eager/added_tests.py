"""Pins the tests that are added to a class on import, once the class has no pin for all."""

from collections.abc import Iterator

from migrator.rules.base import File, Rewrite
from migrator.rules.eager.writing import EagerRule
from migrator.rules.helpers import example_of
from migrator.rules.sessions.graph_helpers import pin_of

_REST = """\
def make_test(size):
    def test(self):
        with self.cached_session():
            self.assertEqual(size, tf.size(tf.ones(size)).eval())

    return test


"""


class EagerAddedTests(EagerRule):
    name = "eager-added-tests"
    summary = "A test that `setattr` adds gets its own decorator, so that the others can convert."
    why_safe = "It stays in a graph, and is set up there if the class's `setUp` builds ops."
    is_bold = True
    before = f"""\
import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_sum(self):
        with self.cached_session():
            self.assertEqual(3, tf.add(1, 2).eval())


{_REST}setattr(SumTest, "test_two", make_test(2))
"""
    after = f"""\
import contextlib

import tensorflow as tf


{example_of("graph_mode")}

class SumTest(tf.test.TestCase):
    def test_sum(self):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))


{_REST}setattr(SumTest, "test_two", _tf1_graph_mode()(make_test(2)))
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        for case in file.modes.suite.cases:
            if case in file.modes.plan.freed:
                pin, again = pin_of(file), case in file.modes.plan.set_up_again
                for test in file.modes.fixtures.added_tests(case):
                    yield Rewrite.of(pin.around(file, test, from_set_up=again))
