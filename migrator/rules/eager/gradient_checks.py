"""Hands the gradient checker a function."""

from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.gradient_checks import GradientCheck
from migrator.rules.eager.writing import EagerRule, at_margin, example, fresh_name, tensorflow
from migrator.syntax.blocks import Compound, Line, Original, Statement, put_before, surround
from migrator.syntax.edits import Edit, Part, Symbol, replace
from migrator.syntax.source import Source

_CHECKER = "tensorflow.python.ops.gradient_checker_v2"


class EagerGradientChecks(EagerRule):
    name = "eager-gradient-checks"
    summary = "The ops whose gradient is checked become a function, which the new checker takes."
    why_safe = (
        "The step is the same, and so is the point, or it is the source's own value where the old "
        "checker drew one. The Jacobians are turned as they were. It is only written where "
        "`--verify` finds the test equivalent."
    )
    is_bold = True
    before = example("""\
x = tf.constant([1.0, 2.0])
y = x * x
with self.test_session():
    exact, numeric = tf.test.compute_gradient(x, [2], y, [2], x_init_value=self.point)
self.assertAllClose(exact, numeric, atol=1e-2)
""")
    after = example("""\
x = tf.constant([1.0, 2.0])

def compute_y(x):
    y = x * x
    return y

point = tf.constant(self.point, x.dtype)
jacobians = tf.test.compute_gradient(compute_y, [point], delta=1e-3)
exact, numeric = [jacobian.T for [jacobian] in jacobians]
self.assertAllClose(exact, numeric, atol=1e-2)
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        program = conversion.program
        taken: list[str] = []
        for check in conversion.gradient_checks:
            for wanted in (f"compute_{check.target.id}", "point", "jacobians"):
                taken.append(fresh_name(program, wanted, taken))
            function, point, jacobians = taken[-3:]
            body: list[Statement] = [Original(), Line([f"return {check.target.id}"])]
            yield surround(
                source, check.steps, Compound([f"def {function}({check.source.id}):"], body)
            )
            checker = Symbol("tensorflow", "test.compute_gradient", check.call)
            delta = at_margin(source, check.delta) if check.delta else "1e-3"
            lines = [Line([f"{point} = ", *_point(source, check)])] if check.point else []
            at = point if check.point else check.source.id
            lines.append(
                Line([f"{jacobians} = ", checker, f"({function}, [{at}], delta=", delta, ")"])
            )
            yield put_before(source, program.statement_of(check.call), lines)
            yield replace(source, check.call, *_result(check, jacobians))


def _point(source: Source, check: GradientCheck) -> list[Part]:
    assert check.point
    value = at_margin(source, check.point)
    return [tensorflow("constant", check.call), "(", value, f", {check.source.id}.dtype)"]


def _result(check: GradientCheck, jacobians: str) -> list[Part]:
    if check.gives_error:
        return [Symbol(_CHECKER, "max_error", check.call), f"(*{jacobians})"]
    # The old checker gave each Jacobian with a row for each input.
    return [f"[jacobian.T for [jacobian] in {jacobians}]"]
