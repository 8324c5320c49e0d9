"""Replaces placeholders and feeds."""

from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.rules.eager.replay_edits import replay_edits
from migrator.rules.eager.writing import EagerRule, example
from migrator.source.edits import Edit
from migrator.source.source import Source
from migrator.source.statements import remove_statement


class EagerFeeds(EagerRule):
    name = "eager-feeds"
    summary = "A placeholder fed once becomes a tensor; a graph fed several times, a function."
    why_safe = (
        "Each value is cast to the placeholder's dtype, as a feed is. A placeholder that leaves "
        "its shape unknown, or that project code sees, goes into the input signature of a traced "
        "function instead."
    )
    before = example("""\
x = tf.placeholder(tf.float32, [2])
total = tf.reduce_sum(x)
with self.test_session() as sess:
    self.assertEqual(3.0, sess.run(total, {x: [1, 2]}))
    self.assertEqual(5.0, sess.run(total, {x: [5, 0]}))
""")
    after = example("""\
def compute_total(x):
    return tf.reduce_sum(x)

self.assertEqual(3.0, self.evaluate(compute_total(tf.constant([1, 2], tf.float32))))
self.assertEqual(5.0, self.evaluate(compute_total(tf.constant([5, 0], tf.float32))))
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        for statement in conversion.scaffolding.feed_statements:
            yield remove_statement(source, statement)
        yield from replay_edits(conversion, source, fed=True)
