"""Reads the old gradient checker, which took two tensors where the new one takes a function."""

import ast
from dataclasses import dataclass

from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.steps import Program
from migrator.planning.eager.tapes import dependents_of
from migrator.syntax.calls import bind
from migrator.syntax.statements import owns_lines

CHECKERS = ("test.compute_gradient", "test.compute_gradient_error")
_PARAMETERS = ("x", "x_shape", "y", "y_shape", "x_init_value", "delta")


@dataclass(eq=False)
class GradientCheck:
    call: ast.Call
    gives_error: bool  # The largest difference, and not the two Jacobians.
    source: ast.Name
    target: ast.Name
    steps: list[ast.stmt]  # They compute the target from the source, and become the function.
    point: ast.expr | None  # Where the gradient is taken; at the source if None.
    delta: ast.expr | None


def read_gradient_checks(program: Program) -> list[GradientCheck]:
    values = program.values
    return [
        _read(program, call) for call in values.calls if values.tensorflow_name(call) in CHECKERS
    ]


def _read(program: Program, call: ast.Call) -> GradientCheck:
    arguments = bind(call, _PARAMETERS) or {}
    source, target = arguments.get("x"), arguments.get("y")
    if not (isinstance(source, ast.Name) and isinstance(target, ast.Name)):
        raise Refusal(Cause.GRADIENT_CHECKER, call)
    statement = program.statement_of(call)
    is_simple = isinstance(statement, ast.Assign | ast.Expr | ast.Return | ast.Assert)
    if not (is_simple and owns_lines(program.module.source, statement)) or (
        program.context(call) != program.context(statement)
    ):
        raise Refusal(Cause.GRADIENT_CHECKER, call)
    binding = program.binding_of(source)
    if binding is None or binding in program.opaque or program.trace(target).origins:
        raise Refusal(Cause.GRADIENT_CHECKER, call)
    behind = dependents_of(program, [binding]) & program.trace(target).statements
    steps = sorted(behind, key=lambda step: step.lineno)
    if not steps or not _can_be_a_function(program, steps, call):
        raise Refusal(Cause.GRADIENT_CHECKER, call)
    program.doubt(Cause.GRADIENT_CHECKER, call)
    program.understood.add(call.func)
    gives_error = program.values.tensorflow_name(call).endswith("_error")
    point, delta = arguments.get("x_init_value"), arguments.get("delta")
    return GradientCheck(call, gives_error, source, target, steps, point, delta)


def _can_be_a_function(program: Program, steps: list[ast.stmt], call: ast.Call) -> bool:
    """Whether the steps stand together, and nothing but the check needs what they compute."""
    module = program.module
    block = module.flow.block_of(steps[0])
    start = block.index(steps[0])
    inside = {node for part in [*steps, call] for node in module.walk(part)}
    return block[start : start + len(steps)] == steps and all(
        isinstance(step, ast.Assign)
        and owns_lines(module.source, step)
        and program.always_precedes(step, call)
        and all(
            inside.issuperset(program.uses.get(name, []))
            for name in program.bound_by(program.step(step))
        )
        for step in steps
    )
