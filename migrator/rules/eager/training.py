"""Tells an optimizer which variables to train."""

from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.rules.eager.writing import EagerRule, example
from migrator.source.calls import Argument, arguments_of, rewrite_call
from migrator.source.edits import Edit
from migrator.source.source import Source


class EagerTraining(EagerRule):
    name = "eager-training"
    summary = "`minimize` is told its variables, and stands in a traced function that runs call."
    why_safe = (
        "The optimizer and its method are the same, and the variables are those that the graph "
        "had collected. It is only written where `--verify` finds the test equivalent."
    )
    is_bold = True
    before = example("""\
weight = tf.Variable(2.0)
loss = weight * weight
optimizer = tf.train.GradientDescentOptimizer(0.25)
step = optimizer.minimize(loss)
with self.test_session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(step)
    self.assertEqual(1.0, sess.run(weight))
""")
    after = example("""\
weight = tf.Variable(2.0)
optimizer = tf.compat.v1.train.GradientDescentOptimizer(0.25)

@tf.function(autograph=False)
def run_step():
    loss = weight * weight
    optimizer.minimize(loss, var_list=[weight])

run_step()
self.assertEqual(1.0, self.evaluate(weight))
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        for call, names in conversion.resources.unlisted.items():
            listed = Argument([f"[{', '.join(names)}]"], "var_list")
            yield rewrite_call(source, call, [*arguments_of(source, call), listed])
