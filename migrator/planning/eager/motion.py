"""Whether code gives the same result when it is evaluated somewhere else."""

import ast

from migrator.analysis.calls.kinds import STATIC_ATTRIBUTES
from migrator.analysis.flow.values import Run
from migrator.analysis.names.bindings import end_of, start_of
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name, is_builtin
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.steps import Program, Step
from migrator.source.statements import owns_lines

_PURE_BUILTINS = (
    *("len", "range", "int", "float", "bool", "list", "tuple", "dict", "zip", "enumerate"),
    *("min", "max", "sum", "abs", "sorted", "slice", "str"),
)
_PURE_METHODS = {"astype", "reshape", "as_list", "tolist", "transpose", *STATIC_ATTRIBUTES}
_ENVIRONMENT = {"os.environ", "os.putenv", "os.unsetenv"}
_OF_MONKEYPATCH = {"setenv", "delenv"}


def is_repeatable(program: Program, node: ast.AST) -> bool:
    """Whether evaluating `node` earlier does nothing in Python but give its value."""
    module = program.module
    return not any(
        isinstance(part, ast.NamedExpr)
        or (isinstance(part, ast.Call) and not _is_pure(module, part))
        for part in module.walk(node)
    )


def _is_pure(module: Module, call: ast.Call) -> bool:
    dotted = callee_name(module, call)
    return (
        (dotted.startswith(("numpy.", "math.")) and not dotted.startswith("numpy.random."))
        or is_builtin(module, call.func, *_PURE_BUILTINS)
        or getattr(call.func, "attr", "") in _PURE_METHODS
    )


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


def check_environment_holds(program: Program, runs: list[Run]) -> None:
    """Kernels read environment variables when they run, and eagerly that is when they are built."""
    changes = [node for node in program.values.nodes if _changes_environment(program.module, node)]
    for run in runs if changes else ():
        built = [start_of(each) for each in program.trace(run.fetch).statements]
        for change in changes if built else ():
            loops = [
                block for block in program.context(change) if block in program.context(run.call)
            ]
            if min(built) < start_of(change) and (start_of(change) < start_of(run.call) or loops):
                raise Refusal(Cause.IMMOVABLE, change)


def _changes_environment(module: Module, node: ast.AST) -> bool:
    if module.resolve(node) not in _ENVIRONMENT:
        return getattr(node, "attr", "") in _OF_MONKEYPATCH
    match module.parent(node):
        case ast.Subscript(ctx=ast.Load()) | ast.Attribute(attr="get") | ast.Compare():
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
