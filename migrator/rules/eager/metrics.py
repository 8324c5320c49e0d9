"""Writes a streaming metric as an object of Keras."""

from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.metrics import Metric
from migrator.rules.eager.writing import EagerRule, at_margin, example
from migrator.syntax.blocks import Line, put_before
from migrator.syntax.calls import Argument, rewrite_call
from migrator.syntax.edits import Edit, Symbol, Template, in_brackets, replace
from migrator.syntax.source import Source
from migrator.syntax.statements import comments_in


class EagerMetrics(EagerRule):
    name = "eager-metrics"
    summary = "A streaming metric becomes a Keras metric, which each run of its update calls."
    why_safe = (
        "Calling the metric takes one update and gives the new value, as the update op did. The "
        "two differ at the edges, so it is only written where `--verify` finds the same values."
    )
    is_bold = True
    before = example("""\
mean, update = tf.metrics.mean([1.0, 3.0])
with self.test_session() as sess:
    sess.run(tf.local_variables_initializer())
    for _ in range(3):
        sess.run(update)
    self.assertEqual(2.0, sess.run(mean))
""")
    after = example("""\
mean = tf.keras.metrics.Mean()
for _ in range(3):
    self.evaluate(mean([1.0, 3.0]))
self.assertEqual(2.0, self.evaluate(mean.result()))
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        program = conversion.program
        for metric in conversion.resources.metrics:
            name = metric.name.id
            yield put_before(source, program.statement_of(metric.call), [_made(source, metric)])
            yield replace(source, program.module.index.parents[metric.name], metric.update.id)
            axis = "[None]" if metric.lacks_an_axis else ""
            yield replace(source, metric.call, *_update(source, metric), axis)
            for read in program.uses.get(metric.name, []):
                yield replace(source, read, f"{name}.result(){axis}")


def _update(source: Source, metric: Metric) -> Template:
    name, weights = metric.name.id, metric.weights
    callee = f"{name}.{metric.update_method}" if metric.update_method else name
    arguments = [Argument([source.span(each)], node=each) for each in metric.data]
    if weights:
        arguments.append(Argument([source.span(weights)], "sample_weight", node=weights))
    spreads = any(each.lineno != each.end_lineno for each in filter(None, [*metric.data, weights]))
    if spreads or comments_in(source, source.span(metric.call)):
        return rewrite_call(source, metric.call, arguments, [callee]).parts
    # The call is much shorter than it was, so its line breaks are chosen anew.
    written = ([f"{each.keyword}=" if each.keyword else "", *each.value] for each in arguments)
    return [callee, *in_brackets(written)]


def _made(source: Source, metric: Metric) -> Line:
    successor = Symbol("tensorflow", f"keras.metrics.{metric.successor}", metric.call)
    settings = in_brackets(
        [f"{name}=", at_margin(source, value)] for name, value in metric.settings.items()
    )
    return Line([f"{metric.name.id} = ", successor, *settings])
