"""Takes an optimizer's step with a tape."""

from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.rules.eager.writing import EagerRule, example, training_names
from migrator.syntax.edits import Edit, Part, replace
from migrator.syntax.source import Source


class EagerTraining(EagerRule):
    name = "eager-training"
    summary = "`minimize` becomes a tape and `apply_gradients`, in a function that each run calls."
    why_safe = (
        "The optimizer is the same, and each run takes one step from the variables' values of that "
        "moment. It is only written where `--verify` finds the test equivalent."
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

def step():
    with tf.GradientTape() as tape:
        loss = weight * weight
    trained = tape.watched_variables()
    return optimizer.apply_gradients(zip(tape.gradient(loss, trained), trained))

self.evaluate(step())
self.assertEqual(1.0, self.evaluate(weight))
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        for step in conversion.resources.training_steps:
            tape, loss, variables = training_names(conversion.program, step)
            pairs = f"zip({tape}.gradient({loss}, {variables}), {variables})"
            count: list[Part] = [", ", source.span(step.global_step)] if step.global_step else []
            optimizer = source.span(step.optimizer)
            yield replace(source, step.call, optimizer, f".apply_gradients({pairs}", *count, ")")
