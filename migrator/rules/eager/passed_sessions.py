"""Takes the session out of a helper's parameters, and out of all calls of it."""

from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.rules.eager.writing import EagerRule
from migrator.source.calls import Argument, arguments_of, rewrite_call
from migrator.source.edits import Edit
from migrator.source.parameters import remove_parameters
from migrator.source.source import Source


class EagerPassedSessions(EagerRule):
    name = "eager-passed-sessions"
    summary = "A helper that was handed a session evaluates through the test case."
    why_safe = (
        "Every caller passed the default session, which `evaluate` takes in a test that stays in "
        "a graph."
    )
    is_bold = True
    before = """\
import tensorflow as tf


def total(sess, values):
    return sess.run(tf.reduce_sum(values))


class SumTest(tf.test.TestCase):
    def test_sum(self):
        with self.test_session() as sess:
            self.assertEqual(3, total(sess, [1, 2]))
"""
    after = """\
import tensorflow as tf


def total(test_case, values):
    return test_case.evaluate(tf.reduce_sum(values))


class SumTest(tf.test.TestCase):
    def test_sum(self):
        self.assertEqual(3, total(self, [1, 2]))
"""

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        values = conversion.program.values
        if (passed := values.passed_session) is None:
            return
        helper = values.test.node
        name = values.evaluator(helper.body[0])
        if passed.becomes_a_case:
            yield Edit(source.span(passed.parameter), [name or ""])
        else:
            yield from remove_parameters(source, helper, [passed.parameter])
        for call, session in passed.arguments.items():
            arguments = arguments_of(source, call)
            [at] = [number for number, each in enumerate(arguments) if each.node is session]
            this = values.sessions.evaluator(call) or ""
            new = Argument([this], name if arguments[at].keyword else None, node=session)
            arguments[at : at + 1] = [new] if passed.becomes_a_case else []
            yield rewrite_call(source, call, arguments)
