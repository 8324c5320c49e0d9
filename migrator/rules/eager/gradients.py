"""Takes gradients with a tape."""

import ast
from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.replays import Way
from migrator.planning.eager.steps import Program
from migrator.planning.eager.tapes import Tape, is_named
from migrator.rules.eager.writing import EagerRule, example, fresh_name, tape_block
from migrator.syntax.blocks import Original, Statement, replace_statements, surround
from migrator.syntax.edits import Edit, Part, replace
from migrator.syntax.source import Source


class EagerGradients(EagerRule):
    name = "eager-gradients"
    summary = "`tf.gradients` becomes a `tf.GradientTape`."
    why_safe = "The tape records every statement between the sources and the target."
    before = example("""\
x = tf.constant(3.0)
y = x * x
slope = tf.gradients(y, x)[0]
with self.test_session():
    self.assertEqual(6.0, slope.eval())
""")
    after = example("""\
x = tf.constant(3.0)
with tf.GradientTape() as tape:
    tape.watch(x)
    y = x * x
slope = tape.gradient(y, x)
self.assertEqual(6.0, self.evaluate(slope))
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        program = conversion.program
        name = fresh_name(program, "tape")
        leaving = {
            step.last
            for replay in conversion.replays
            if replay.way is not Way.STAY
            for step in replay.trace.steps
        }
        for tape in conversion.tapes:
            target = (
                source.code(tape.target) if is_named(tape.target) else fresh_name(program, "target")
            )
            yield _gradient(program, tape, f"{name}.gradient({target}, ")
            if (statement := program.statement_of(tape.call)) in leaving:
                continue  # The tape is written where the step goes.
            if tape.recorded:
                yield surround(source, tape.recorded, tape_block(program, tape, [Original()]))
            else:
                new: list[Statement] = [tape_block(program, tape, []), Original()]
                yield replace_statements(source, [statement], new)


def _gradient(program: Program, tape: Tape, opening: str) -> Edit:
    source, parent = program.module.source, program.module.parent(tape.call)
    sources = source.span(tape.sources)
    weights: list[Part] = [", output_gradients=", source.span(tape.weights)] if tape.weights else []
    if tape.is_list:
        return replace(source, tape.call, opening, sources, *weights, ")")
    # `tf.gradients` gives a list even for one source.
    if isinstance(parent, ast.Subscript) and getattr(parent.slice, "value", None) == 0:
        return replace(source, parent, opening, sources, *weights, ")")
    return replace(source, tape.call, opening, "[", sources, "]", *weights, ")")
