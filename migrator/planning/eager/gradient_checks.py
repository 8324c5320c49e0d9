"""Reads the old gradient checker, which took tensors where the new one takes a function."""

import ast

from msgspec import Struct, field

from migrator.analysis.graph.graph_checks import GraphCheck
from migrator.analysis.names.references import root_of
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.motion import inputs_hold
from migrator.planning.eager.scaffolding import Placeholder, Scaffolding
from migrator.planning.eager.steps import Origin, Program
from migrator.source.calls import bind
from migrator.source.statements import owns_lines

CHECKERS = ("test.compute_gradient", "test.compute_gradient_error")
_PARAMETERS = ("x", "x_shape", "y", "y_shape", "x_init_value", "delta")


class CheckedFunction(Struct, eq=False):
    """The steps that compute one name from the sources."""

    sources: list[ast.Name]
    result: ast.Name  # Its binding.
    steps: list[ast.stmt]
    static_reads: list[ast.Name]  # Of the result. A symbolic tensor takes its place there.
    leaving: list[ast.stmt] = field(default_factory=list)  # Nothing else needs them in place.
    is_traced: bool = False
    is_called_too: bool = False  # Its last step leaves, and other code reads the result.


class Point(Struct, eq=False):
    """Where the gradient is taken, for one source. Without a value the old checker drew one."""

    source: ast.Name
    shape: ast.expr
    value: ast.expr | None
    placeholder: Placeholder | None = None  # The source's, which will be gone.


class GradientCheck(Struct, eq=False):
    call: ast.Call
    gives_error: bool  # The largest difference, and not the Jacobians.
    has_list: bool  # Of sources, so that it gives a list of pairs.
    function: CheckedFunction
    target: ast.expr  # The function's result, or an item of it.
    points: list[Point]
    delta: ast.expr | None
    target_shape: ast.expr  # The new checker takes none, so it is asserted.

    @property
    def rewritten(self) -> list[ast.AST]:
        """The code whose tensors the function's take the place of."""
        gone = (point.source for point in self.points if point.placeholder)
        return [*self.function.steps, self.target, *gone]


def read_gradient_checks(program: Program, scaffolding: Scaffolding) -> list[GradientCheck]:
    values = program.values
    functions: dict[tuple[ast.AST | None, ...], CheckedFunction] = {}
    calls = [call for call in values.calls if values.tensorflow_name(call) in CHECKERS]
    program.opaque.update(calls)  # They give arrays.
    checks = [_read(program, call, functions) for call in calls]
    for function in functions.values():
        others = {
            step for other in functions.values() if other is not function for step in other.steps
        }
        _find_leaving(program, function, others, checks)
    for check in checks:
        _drop_placeholders(program, scaffolding, check, checks)
    return checks


def _read(
    program: Program, call: ast.Call, functions: dict[tuple[ast.AST | None, ...], CheckedFunction]
) -> GradientCheck:
    arguments, statement = bind(call, _PARAMETERS) or {}, program.statement_of(call)
    is_simple = isinstance(statement, ast.Assign | ast.Expr | ast.Return | ast.Assert)
    if not (
        arguments.keys() >= {"x", "x_shape", "y", "y_shape"}
        and is_simple
        and owns_lines(program.module.source, statement)
        and program.context(call) == program.context(statement)
    ):
        raise Refusal(Cause.GRADIENT_CHECKER, call)
    points, target = _read_points(program, call, arguments), arguments["y"]
    sources = [point.source for point in points]
    result = program.binding_of(target.value if isinstance(target, ast.Subscript) else target)
    bindings = [program.binding_of(source) for source in sources]
    if (
        not isinstance(result, ast.Name)
        or None in bindings
        or program.opaque.intersection(bindings)
    ):
        raise Refusal(Cause.GRADIENT_CHECKER, call)
    if (key := (result, *bindings)) not in functions:
        functions[key] = _function(program, sources, result, target)
    if not _can_be_a_function(program, functions[key], call):
        raise Refusal(Cause.GRADIENT_CHECKER, call)
    program.understood.add(call.func)
    gives_error = program.values.tensorflow_name(call).endswith("_error")
    has_list = isinstance(arguments["x"], ast.List)
    delta, shape = arguments.get("delta"), arguments["y_shape"]
    return GradientCheck(call, gives_error, has_list, functions[key], target, points, delta, shape)


def _function(
    program: Program, sources: list[ast.Name], result: ast.Name, target: ast.expr
) -> CheckedFunction:
    needed, found = program.trace(target).statements, program.checks.found
    steps = needed & _dependents(program, list(filter(None, map(program.binding_of, sources))))
    checks = {found[node] for step in steps for node in program.module.walk(step) if node in found}
    if GraphCheck.PROJECT_CODE in checks:  # It must get no eager tensor from around the function.
        steps |= needed.difference(*(program.trace(each).statements for each in sources))
    in_order = sorted(steps, key=lambda step: step.lineno)
    subjects = (node for node, check in found.items() if check is GraphCheck.STATIC_SHAPE)
    roots = {root_of(each) for each in subjects if isinstance(each, ast.expr)}
    static = [n for n in program.uses.get(result, []) if n in roots and program.binding_of(n)]
    program.spent.update(static)
    return CheckedFunction(sources, result, in_order, static, is_traced=bool(checks or static))


def _dependents(program: Program, bindings: list[ast.AST]) -> set[ast.stmt]:
    """The statements that compute with these names, directly or not."""
    found: set[ast.stmt] = set()
    while bindings:
        for use in program.uses.get(bindings.pop(), []):
            statement = program.statement_of(use)
            if statement not in found and statement not in program.removed:
                found.add(statement)
                stores = program.module.walk(statement)
                bindings += [n for n in stores if isinstance(getattr(n, "ctx", None), ast.Store)]
    return found


def _read_points(program: Program, call: ast.Call, arguments: dict[str, ast.expr]) -> list[Point]:
    given = [arguments[name] for name in ("x", "x_shape", "x_init_value") if name in arguments]
    is_list = isinstance(given[0], ast.List)
    columns = [getattr(each, "elts", []) if is_list else [each] for each in given]
    is_named = all(isinstance(source, ast.Name) for source in columns[0])
    if not is_named or len(set(map(len, columns))) > 1:
        raise Refusal(Cause.GRADIENT_CHECKER, call)
    return [Point(x, shape, next(iter(at), None)) for x, shape, *at in zip(*columns, strict=True)]


def _can_be_a_function(program: Program, function: CheckedFunction, call: ast.Call) -> bool:
    """Whether the steps give the same when the check executes them."""
    steps = function.steps
    own: set[ast.AST] = {name for step in steps for name in program.bound_by(program.step(step))}
    own.update(filter(None, map(program.binding_of, function.sources)))
    starts = (program.module.assigned_value(binding) for binding in own)
    changing = {
        node
        for step in steps
        for node, kind in program.trace(step).origins.items()
        if kind is not Origin.DRAW
    }
    return (
        steps[-1:] == [program.statement_of(function.result)]
        and not changing.difference(starts)
        and all(
            isinstance(step, ast.Assign)
            and owns_lines(program.module.source, step)
            and program.always_precedes(step, call)
            and inputs_hold(program, step.value, call, own=own)
            for step in steps
        )
    )


def _find_leaving(
    program: Program, function: CheckedFunction, others: set[ast.stmt], checks: list[GradientCheck]
) -> None:
    module = program.module
    own = [part for each in checks for part in (each.target, *each.function.static_reads)]
    inside = {node for part in own for node in module.walk(part)}
    for step in reversed(function.steps):
        names = program.bound_by(program.step(step))
        wanted = [name for name in names if not inside.issuperset(program.uses.get(name, []))]
        is_result = wanted == [function.result]
        if not wanted or (is_result and step not in others):
            function.leaving.append(step)
            function.is_called_too |= is_result
            inside.update(module.walk(step))
    if function.is_called_too and len(function.leaving) < len(function.steps):
        function.leaving, function.is_called_too = [], False  # The call would repeat the rest.


def _drop_placeholders(
    program: Program, scaffolding: Scaffolding, check: GradientCheck, checks: list[GradientCheck]
) -> None:
    """One that only the checker feeds becomes the function's parameter."""
    gone = [
        *(each.call for each in checks),
        *(s for each in checks if not each.function.is_called_too for s in each.function.leaving),
    ]
    inside = {node for part in gone for node in program.module.walk(part)}
    for point in check.points:
        if placeholder := scaffolding.placeholders.get(program.binding_of(point.source)):  # type: ignore[arg-type]
            shapes = [p.shape for each in checks for p in each.points]
            read = {node for shape in shapes for node in program.module.walk(shape)}
            if not (inside - read).issuperset(program.uses[placeholder.name]):
                raise Refusal(Cause.GRADIENT_CHECKER, check.call)
            point.placeholder = placeholder
            check.function.is_traced |= placeholder.is_open
            program.spent.update(program.uses[placeholder.name])
