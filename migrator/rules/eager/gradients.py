"""Takes gradients with a tape."""

import ast
from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.steps import Program
from migrator.planning.eager.tapes import Tape
from migrator.rules.eager.writing import EagerRule, example, fresh_name, tensorflow
from migrator.syntax.edits import Edit, Part, Reindented, replace
from migrator.syntax.source import Source, Span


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
        for tape in conversion.tapes:
            is_named = isinstance(tape.target, ast.Name)
            target = source.code(tape.target) if is_named else fresh_name(program, "target")
            yield _record(program, tape, name, None if is_named else target)
            yield _gradient(program, tape, f"{name}.gradient({target}, ")


def _record(program: Program, tape: Tape, name: str, target: str | None) -> Edit:
    source, statement = program.module.source, program.statement_of(tape.call)
    outer = source.indent_of(statement)
    inner = outer + source.indent_unit
    parts: list[Part] = ["with ", tensorflow("GradientTape", tape.call), f"() as {name}:"]
    parts += [f"\n{inner}{name}.watch({watched.id})" for watched in tape.watched]
    start, end = source.span(statement)
    rest: list[Part] = [f"\n{outer}", Span(start, end)]
    if tape.recorded:
        start = source.span(tape.recorded[0]).start
        recorded = Span(start, source.line_end(source.span(tape.recorded[-1]).end))
        parts += [f"\n{inner}", Reindented([recorded], outer, inner)]
        rest = [Span(recorded.end, end)]
    if target:
        parts += [f"\n{inner}{target} = ", Reindented([source.span(tape.target)], outer, inner)]
    return Edit(Span(start, end), parts + rest)


def _gradient(program: Program, tape: Tape, opening: str) -> Edit:
    source, parent = program.module.source, program.module.parent(tape.call)
    sources = source.span(tape.sources)
    if not isinstance(tape.sources, ast.Name):
        return replace(source, tape.call, opening, sources, ")")
    # `tf.gradients` gives a list even for one source.
    if isinstance(parent, ast.Subscript) and getattr(parent.slice, "value", None) == 0:
        return replace(source, parent, opening, sources, ")")
    return replace(source, tape.call, opening, "[", sources, "])")
