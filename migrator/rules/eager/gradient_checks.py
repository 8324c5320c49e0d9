"""Hands the gradient checker a function."""

import ast
from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.gradient_checks import CheckedFunction, GradientCheck, Point
from migrator.rules.eager.writing import EagerRule, at_margin, example, fresh_name, tensorflow
from migrator.syntax.blocks import (
    CommentsAbove,
    Compound,
    Copy,
    Line,
    Returned,
    Statement,
    put_after,
    put_before,
    replace_statements,
)
from migrator.syntax.edits import Edit, Part, Symbol, replace
from migrator.syntax.source import Source

_CHECKER = "tensorflow.python.ops.gradient_checker_v2"


class EagerGradientChecks(EagerRule):
    name = "eager-gradient-checks"
    summary = "The ops whose gradient is checked become a function, which the new checker takes."
    why_safe = (
        "The step is the same, and so is a point that was given. Otherwise it is the source's own "
        "value if that is a constant, or drawn as the old checker drew it. The Jacobians are "
        "turned as they were. It is only written where `--verify` finds the test equivalent."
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
    return x * x

point = tf.constant(self.point, x.dtype)
jacobians = tf.test.compute_gradient(compute_y, [point], delta=1e-3)
exact, numeric = [jacobian.T for [jacobian] in jacobians]
self.assertAllClose(exact, numeric, atol=1e-2)
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        program, checks = conversion.program, conversion.gradient_checks
        names: dict[CheckedFunction, str] = {}
        for function in dict.fromkeys(check.function for check in checks):
            names[function] = fresh_name(program, f"compute_{function.result.id}", names.values())
        for step in dict.fromkeys(step for function in names for step in function.steps):
            yield from _at_step(source, step, names)
        jacobians = fresh_name(program, "jacobians")
        for check in checks:
            points, lines = [], []
            for point in check.points:
                points.append(point.source.id)
                if point.value or not point.is_given:
                    wanted = f"{point.source.id}_point" if check.has_list else "point"
                    points[-1] = fresh_name(program, wanted)
                    lines.append(Line([f"{points[-1]} = ", *_point(source, check, point)]))
            checker = Symbol("tensorflow", "test.compute_gradient", check.call)
            checked = _callable(source, check, names[check.function])
            delta = at_margin(source, check.delta) if check.delta else "1e-3"
            arguments: list[Part] = [*checked, f", [{', '.join(points)}], delta=", delta]
            lines.append(Line([f"{jacobians} = ", checker, "(", *arguments, ")"]))
            yield put_before(source, program.statement_of(check.call), lines)
            yield replace(source, check.call, *_result(check, jacobians))


def _at_step(source: Source, step: ast.stmt, names: dict[CheckedFunction, str]) -> Iterator[Edit]:
    """The functions that end with the step, and the step itself unless it leaves."""
    new: list[Statement] = []
    for function, name in names.items():
        if function.steps[-1] is step:
            new.append(_definition(function, name))
            if function.is_called_too:
                new.append(Line([f"{function.result.id} = {name}({_parameters(function)})"]))
    if any(step in function.leaving for function in names):
        yield replace_statements(source, [step], new, moves_comments=True)
    elif new:
        yield put_after(source, step, new)


def _definition(function: CheckedFunction, name: str) -> Compound:
    body: list[Statement] = []
    for step in function.steps:
        assert isinstance(step, ast.Assign)
        is_result = step.targets == [function.result]
        body += [CommentsAbove(step)] if step in function.leaving else []
        body.append(Returned(step) if is_result else Copy([step]))
    if not isinstance(body[-1], Returned):
        body.append(Line([f"return {function.result.id}"]))
    return Compound([f"def {name}({_parameters(function)}):"], body)


def _parameters(function: CheckedFunction) -> str:
    return ", ".join(source.id for source in function.sources)


def _callable(source: Source, check: GradientCheck, name: str) -> list[Part]:
    if not isinstance(check.target, ast.Subscript):
        return [name]
    parameters = _parameters(check.function)
    return [f"lambda {parameters}: {name}({parameters})[", source.span(check.target.slice), "]"]


def _point(source: Source, check: GradientCheck, point: Point) -> list[Part]:
    value: list[Part] = [Symbol("numpy", "random.random_sample", check.call)]
    value += ["(", at_margin(source, point.shape), ")"]
    dtype = at_margin(source, point.dtype) if point.dtype else f"{point.source.id}.dtype"
    given = [at_margin(source, point.value)] if point.value else value
    return [tensorflow("constant", check.call), "(", *given, ", ", dtype, ")"]


def _result(check: GradientCheck, jacobians: str) -> list[Part]:
    if check.gives_error:
        return [Symbol(_CHECKER, "max_error", check.call), f"(*{jacobians})"]
    # The old checker gave each Jacobian with a row for each input.
    if check.has_list:
        return [f"[(exact.T, numeric.T) for exact, numeric in zip(*{jacobians})]"]
    return [f"[jacobian.T for [jacobian] in {jacobians}]"]
