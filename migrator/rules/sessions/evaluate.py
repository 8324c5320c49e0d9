"""Replaces plain runs of the default session."""

import ast
from collections.abc import Iterator

from migrator.analysis.tests.sessions import SessionBlock
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.calls import call_on
from migrator.source.edits import Edit
from migrator.source.source import Span


class Evaluate(Rule):
    name = "evaluate"
    summary = "`sess.run(x)` becomes `self.evaluate(x)`, and an unused `as sess` goes."
    why_safe = (
        "`evaluate` runs the default session. Only runs of that very session, in its own thread, "
        "with no feed, options or metadata, are changed."
    )
    mechanical = True
    order = 30
    before = """\
import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_sum(self):
        with self.cached_session() as sess:
            self.assertEqual(3, sess.run(tf.add(1, 2)))
"""
    after = before.replace(" as sess", "").replace("sess.run", "self.evaluate")

    def apply(self, file: File) -> Iterator[Rewrite]:
        sessions, source = file.modes.sessions, file.source
        for block in sessions.blocks.values():
            if file.modes.is_converted(block.statement):
                continue
            calls = [call for call in sessions.evaluable(block) if not file.is_skipped(call)]
            this = sessions.evaluator(block.statement) or ""
            yield Rewrite([call_on(source, call, this, "evaluate") for call in calls])
            if len(calls) == len(block.uses) and (edit := _drop_name(file, block)):
                yield Rewrite.of(edit)


def _drop_name(file: File, block: SessionBlock) -> Edit | None:
    name, source = block.item.optional_vars, file.source
    function = file.module.function_of(block.statement)
    if not isinstance(name, ast.Name) or function is None:
        return None
    scope = file.module.index.scopes[function]
    if name.id in scope.outer_names or scope.exposes_locals:
        return None
    span = Span(source.span(block.call).end, source.span(name).end)
    return Edit(span, []) if source.text[span.start : span.end].split() == ["as", name.id] else None
