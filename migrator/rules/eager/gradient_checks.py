"""Hands the gradient checker a function."""

import ast
import re
from collections.abc import Iterator

from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.gradient_checks import CheckedFunction, GradientCheck, Point
from migrator.planning.eager.steps import Program
from migrator.rules.eager.writing import (
    EagerRule,
    at_margin,
    example,
    fresh_name,
    tensor_spec,
    tensorflow,
    tracing_decorator,
)
from migrator.source.blocks import (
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
from migrator.source.edits import Edit, Part, Symbol, replace
from migrator.source.source import Source

_CHECKER = "tensorflow.python.ops.gradient_checker_v2"


class EagerGradientChecks(EagerRule):
    name = "eager-gradient-checks"
    summary = "The ops whose gradient is checked become a function, which the new checker takes."
    why_safe = (
        "The step is the same, and so is the point, which is given or drawn as the old checker "
        "drew it. The shapes that the old checker took are asserted, and the Jacobians are turned "
        "as they were. It is only written where `--verify` finds the test equivalent."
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
self.assertAllEqual([2], x.shape)
self.assertAllEqual([2], compute_y(point).shape)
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
            yield from _at_step(conversion, step, names)
        jacobians = fresh_name(program, "jacobians")
        for check in checks:
            points, lines = [], []
            for point in check.points:
                wanted = f"{point.source.id}_point" if check.has_list else "point"
                points.append(fresh_name(program, wanted))
                lines.append(Line([f"{points[-1]} = ", *_point(source, check, point)]))
            lines += _shape_checks(program, check, names[check.function], points)
            checker = Symbol("tensorflow", "test.compute_gradient", check.call)
            checked = _callable(source, check, names[check.function])
            delta = at_margin(source, check.delta) if check.delta else "1e-3"
            arguments: list[Part] = [*checked, f", [{', '.join(points)}], delta=", delta]
            lines.append(Line([f"{jacobians} = ", checker, "(", *arguments, ")"]))
            yield put_before(source, program.statement_of(check.call), lines)
            yield replace(source, check.call, *_result(check, jacobians))


def _shape_checks(
    program: Program, check: GradientCheck, function: str, points: list[str]
) -> Iterator[Line]:
    source, arguments = program.module.source, ", ".join(points)
    item = ""
    if isinstance(check.target, ast.Subscript):
        item = f"[{source.code(check.target.slice)}]"
    shapes = [
        (point.shape, name if point.placeholder else point.source.id)
        for point, name in zip(check.points, points, strict=True)
        if (point.value or not point.placeholder)
        and not source.code(point.shape).startswith(f"{point.source.id}.")
    ]
    result: list[Part] = [f"{function}({arguments}){item}"]
    if re.fullmatch(r"[\[(]1,?[\])]", source.code(program.module.value_of(check.target_shape))):
        result = [Symbol("numpy", "atleast_1d", check.call), "(", *result, ")"]  # A scalar passed.
    tensors: list[tuple[ast.expr, list[Part]]] = [(shape, [name]) for shape, name in shapes]
    for shape, tensor in [*tensors, (check.target_shape, result)]:
        expected = at_margin(source, shape)
        if this := program.values.evaluator(check.call):
            yield Line([f"{this}.assertAllEqual(", expected, ", ", *tensor, ".shape)"])
        else:
            yield Line(["assert list(", *tensor, ".shape) == list(", expected, ")"])


def _at_step(
    conversion: Conversion, step: ast.stmt, names: dict[CheckedFunction, str]
) -> Iterator[Edit]:
    """The functions that end with the step, and the step itself unless it leaves."""
    source = conversion.program.module.source
    new: list[Statement] = []
    for function, name in names.items():
        if function.steps[-1] is step:
            check = next(each for each in conversion.gradient_checks if each.function is function)
            new.append(_definition(source, check, name))
            if function.static_reads:
                twin = fresh_name(conversion.program, f"traced_{function.result.id}")
                has_specs = any(point.placeholder for point in check.points)
                traced = (
                    f"{name}.get_concrete_function({'' if has_specs else _parameters(function)})"
                )
                new.append(Line([f"{twin} = {traced}.structured_outputs"]))
                yield from (replace(source, read, twin) for read in function.static_reads)
            if function.is_called_too:
                new.append(Line([f"{function.result.id} = {name}({_parameters(function)})"]))
    if any(step in function.leaving for function in names):
        yield replace_statements(source, [step], new, moves_comments=True)
    elif new:
        yield put_after(source, step, new)


def _definition(source: Source, check: GradientCheck, name: str) -> Compound:
    function = check.function
    body: list[Statement] = []
    for step in function.steps:
        assert isinstance(step, ast.Assign)
        is_result = step.targets == [function.result]
        body += [CommentsAbove(step)] if step in function.leaving else []
        body.append(Returned(step) if is_result else Copy([step]))
    if not isinstance(body[-1], Returned):
        body.append(Line([f"return {function.result.id}"]))
    header = _decorator(source, check) if function.is_traced else []
    return Compound([*header, f"def {name}({_parameters(function)}):"], body)


def _decorator(source: Source, check: GradientCheck) -> list[Part]:
    specs: list[list[Part]] = []
    for point in check.points if any(each.placeholder for each in check.points) else ():
        like: list[Part] = [
            tensorflow("TensorSpec.from_tensor", check.call),
            f"({point.source.id})",
        ]
        specs.append(tensor_spec(source, point.placeholder) if point.placeholder else like)
    return tracing_decorator(source, check.call, specs)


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
    made = point.placeholder
    dtype = at_margin(source, made.dtype) if made else f"{point.source.id}.dtype"
    given = [at_margin(source, point.value)] if point.value else value
    return [tensorflow("constant", check.call), "(", *given, ", ", dtype, ")"]


def _result(check: GradientCheck, jacobians: str) -> list[Part]:
    if check.gives_error:
        return [Symbol(_CHECKER, "max_error", check.call), f"(*{jacobians})"]
    # The old checker gave each Jacobian with a row for each input.
    if check.has_list:
        return [f"[(exact.T, numeric.T) for exact, numeric in zip(*{jacobians})]"]
    return [f"[jacobian.T for [jacobian] in {jacobians}]"]
