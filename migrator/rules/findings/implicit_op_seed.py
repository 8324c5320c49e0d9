"""Reports tests that assert draws which no rewrite can bring back."""

from collections.abc import Iterator

from migrator.analysis.graph.draws import asserted_draws
from migrator.model.results import Finding
from migrator.rules.base import File, Rule


class ImplicitOpSeed(Rule):
    name = "implicit-op-seed"
    summary = "Reports an assertion on the draws of a random op that has no seed of its own."
    why_safe = (
        "Nothing is changed. TensorFlow 1 seeded such an op with its position in the graph, and "
        "TensorFlow 2 does not, so it draws other numbers."
    )
    before = after = """\
import tensorflow as tf


class DrawTest(tf.test.TestCase):
    def test_draw(self):
        draw = tf.random.uniform([2], maxval=1000, dtype=tf.int32)
        self.assertAllEqual([767, 183], self.evaluate(draw))
"""

    def apply(self, file: File) -> Iterator[Finding]:
        text = file.source.text
        if not any(
            word in text for word in ("random", "truncated_normal", "multinomial", "dropout")
        ):
            return
        for test in file.modes.suite.tests:
            for op, assertion in asserted_draws(file.modes.values(test)):
                yield self.finding(
                    op,
                    f"line {assertion.lineno} asserts the draws of this call, which has no seed "
                    "and may draw other numbers on TensorFlow 2; give it `seed=` and update the "
                    "expected values",
                )
