"""Executes stateful and failing ops where they were run, not where they were built."""

from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.rules.eager.replay_edits import replay_edits
from migrator.rules.eager.writing import EagerRule, example
from migrator.source.edits import Edit
from migrator.source.source import Source
from migrator.source.statements import remove_statement


class EagerRunOrder(EagerRule):
    name = "eager-run-order"
    summary = "Ops with state, or with an expected error, are executed at each of their runs."
    why_safe = (
        "A graph computes an op once for every run that needs it, and never otherwise. So does the "
        "new code; what the op is built from is shown not to change in between."
    )
    before = example("""\
count = tf.Variable(0)
bump = tf.assign_add(count, 5)
number = tf.strings.to_number("seven")
with self.test_session() as sess:
    sess.run(count.initializer)
    self.assertEqual(5, sess.run(bump))
    self.assertEqual(10, sess.run(bump))
    with self.assertRaises(tf.errors.InvalidArgumentError):
        sess.run(number)
""")
    after = example("""\
count = tf.Variable(0)

def bump():
    return count.assign_add(5)

self.assertEqual(5, self.evaluate(bump()))
self.assertEqual(10, self.evaluate(bump()))
with self.assertRaises(tf.errors.InvalidArgumentError):
    number = tf.strings.to_number("seven")
    self.evaluate(number)
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        for statement in conversion.unrun:
            yield remove_statement(source, statement)
        yield from replay_edits(conversion, source, fed=False)
