"""Whether code gives the same result when it is evaluated somewhere else."""

import ast
from itertools import chain

from migrator.analysis.effects.habits import habit_at, habits_of
from migrator.analysis.effects.kinds import STATIC_ATTRIBUTES
from migrator.analysis.effects.summary import Site
from migrator.analysis.names.flow import end_of, start_of
from migrator.analysis.names.references import callee_name, is_builtin, name_of
from migrator.analysis.names.scopes import Function
from migrator.planning.causes import Cause
from migrator.planning.eager.steps import Program, Step
from migrator.planning.effect_causes import obstacle_at
from migrator.syntax.statements import owns_lines

_PURE_BUILTINS = (
    *("len", "range", "int", "float", "bool", "list", "tuple", "dict", "zip", "enumerate"),
    *("min", "max", "sum", "abs", "sorted", "slice", "str"),
)
_PURE_METHODS = {"astype", "reshape", "as_list", "tolist", "transpose", *STATIC_ATTRIBUTES}
_ONE_PASS = ("zip", "map", "filter", "iter", "enumerate", "reversed", "open")


def is_repeatable(program: Program, node: ast.AST) -> bool:
    """Whether evaluating `node` again, or later, does nothing in Python but give its value."""
    return _unrepeatable(program, node) is None


def check_repeatable(program: Program, node: ast.AST) -> None:
    if site := _unrepeatable(program, node):
        program.doubts.append(obstacle_at(Cause.REPEATED_PYTHON, site, program.module.path))


def _unrepeatable(program: Program, node: ast.AST) -> Site | None:
    module = program.module
    for part in module.walk(node):
        if isinstance(part, ast.NamedExpr) or _may_be_used_up(program, part):
            return Site.of(module, part)
        if isinstance(part, ast.Call) and not _is_pure(program, part):
            return Site.of(module, part)
        if site := side_effect_behind(program, part):
            return site
    return None


def side_effect_behind(program: Program, node: ast.AST) -> Site | None:
    """Where the function that `node` calls, or passes to be called, has a side effect."""
    module, values = program.module, program.values
    if not isinstance(node, ast.Name | ast.Attribute) or type(node.ctx) is not ast.Load:
        return None
    local = program.binding_of(node)
    if isinstance(local, Function) and module.function_of(local):
        calls = (n.func for n in module.walk(local) if isinstance(n, ast.Call))
        own = habits_of(module, module.walk(local)).values()
        sites = (site for callee in calls for site in values.callee_habits(callee).values())
        return next(chain(own, sites), None)
    if module.call_of(node) or name_of(module, node) or values.own_method(node):
        return next(iter(values.callee_habits(node).values()), None)
    return None


def _is_pure(program: Program, call: ast.Call) -> bool:
    """Whether the call is known to do no more than the project's code behind it does."""
    module, values = program.module, program.values
    if habit_at(module, call) or getattr(call.func, "attr", "") == "pop":
        return False
    return bool(
        callee_name(module, call).startswith(("numpy.", "math."))
        or is_builtin(module, call.func, *_PURE_BUILTINS)
        or getattr(call.func, "attr", "") in _PURE_METHODS
        or values.tensorflow_name(call)
        or values.is_graph(call)
    )


def _may_be_used_up(program: Program, node: ast.AST) -> bool:
    """Whether `node` names an iterator, which a second evaluation would find empty."""
    module = program.module
    is_read = isinstance(node, ast.Name) and type(node.ctx) is ast.Load
    for binding in module.flow.reaching(node) if is_read else []:  # type: ignore[arg-type]
        assigned = module.assigned_value(binding)
        match assigned and module.value_of(assigned):
            case ast.GeneratorExp():
                return True
            case ast.Call(callee) as call if (
                is_builtin(module, callee, *_ONE_PASS)
                or callee_name(module, call).startswith(("itertools.", "six.moves.", "six.iter"))
                or program.values.gives_generator(callee)
            ):
                return True
    return False


def inputs_hold(program: Program, node: ast.AST, other: ast.AST, *, own: set[ast.AST]) -> bool:
    """Whether the names in `node` mean the same all the way to `other`, before or after it.

    Bindings in `own` travel with `node`.
    """
    module = program.module
    start, end = sorted([start_of(node), start_of(other)])
    if start_of(other) > start_of(node):  # A loop around `other` brings later code before it.
        entered = program.context(other)[len(program.context(node)) :]
        end = max([end, *(end_of(block) for block, _ in entered[:1])])
    scope = module.index.scopes[program.function]
    inside = set(module.walk(node))
    for name in inside:
        if not isinstance(name, ast.Name) or not isinstance(name.ctx, ast.Load):
            continue
        reaching = module.flow.reaching(name)
        if reaching and own.issuperset(reaching):
            continue
        if own.intersection(reaching):
            return False
        if module.scope_of(name).owner(name.id) not in (scope, module.index.top, None):
            if not inside.issuperset(reaching):
                return False
            continue
        rebinds = scope.bindings.get(name.id, [])
        for event in [*rebinds, *program.changes.get(name.id, [])]:
            if event in own or start <= start_of(event) <= end:
                return False
    return True


def can_leave(program: Program, step: Step, own: set[ast.AST], to: ast.AST) -> bool:
    """Whether a step can be taken from its place and executed at `to`, as often as that is."""
    return all(
        isinstance(statement, ast.Assign)
        and all(_is_plain_target(target) for target in statement.targets)
        and owns_lines(program.module.source, statement)
        and program.always_precedes(statement, to)
        and inputs_hold(program, statement.value, to, own=own)
        for statement in step.statements
    )


def _is_plain_target(target: ast.expr) -> bool:
    if isinstance(target, ast.Tuple | ast.List):
        return all(map(_is_plain_target, target.elts))
    return isinstance(target, ast.Name)
