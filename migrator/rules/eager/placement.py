"""Keeps a session's choice between the CPU and the GPU."""

import ast
from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.rules.eager.writing import EagerRule, example, tensorflow
from migrator.syntax.edits import Edit, operand
from migrator.syntax.source import Source, Span


class EagerPlacement(EagerRule):
    name = "eager-placement"
    summary = "A session that is opened with and without the GPU in turn becomes a device scope."
    why_safe = "`use_gpu=False` put ops on the CPU, and `True` left their place open."
    before = example("""\
for use_gpu in (False, True):
    with self.test_session(use_gpu=use_gpu):
        self.assertEqual(3, tf.add(1, 2).eval())
""")
    after = example("""\
for use_gpu in (False, True):
    with tf.device(None if use_gpu else "/cpu:0"):
        self.assertEqual(3, self.evaluate(tf.add(1, 2)))
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        for item, use_gpu in conversion.scaffolding.placements.items():
            start = source.span(item.context_expr).start
            span = Span(start, source.span(item.optional_vars or item.context_expr).end)
            device = tensorflow("device", item.context_expr)
            is_loose = isinstance(use_gpu, ast.IfExp)
            test = operand(source, use_gpu) if is_loose else [source.span(use_gpu)]
            yield Edit(span, [device, "(None if ", *test, ' else "/cpu:0")'])
