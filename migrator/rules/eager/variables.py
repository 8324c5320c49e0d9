"""Drops initializers, and assigns through the variable."""

from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.rules.eager.writing import EagerRule, example
from migrator.source.calls import arguments_of, rewrite_call
from migrator.source.edits import Edit
from migrator.source.source import Source
from migrator.source.statements import remove_statement


class EagerVariables(EagerRule):
    name = "eager-variables"
    summary = "Initializer runs go, and `tf.assign(v, x)` becomes `v.assign(x)`."
    why_safe = (
        "Eager variables and tables are born initialized. The test ran each initializer exactly "
        "once, before any use, in one session."
    )
    before = example("""\
weight = tf.Variable(1)
with self.test_session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(tf.assign_add(weight, 4))
    self.assertEqual(5, weight.eval())
""")
    after = example("""\
weight = tf.Variable(1)
self.evaluate(weight.assign_add(4))
self.assertEqual(5, self.evaluate(weight))
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        program, resources = conversion.program, conversion.resources
        runs = {program.statement_of(run.call) for run in resources.initializer_runs}
        for statement in (runs & program.removed) | resources.initializer_statements:
            yield remove_statement(source, statement)
        for assignment in resources.assignments:
            if assignment.variable in assignment.call.args and not assignment.is_kept:
                callee = [source.span(assignment.variable), f".{assignment.method}"]
                arguments = arguments_of(source, assignment.call)[1:]
                yield rewrite_call(source, assignment.call, arguments, callee)  # type: ignore[arg-type]
