"""Reads the sessions and graphs that a function assigns, or has from a fixture or hook."""

import ast

from migrator.analysis.tests.placement import expects_index_error
from migrator.analysis.tests.scaffolds import SESSIONS
from migrator.analysis.tests.sessions import SESSION_METHODS, SESSION_PARAMETERS
from migrator.planning.causes import Cause, Refusal
from migrator.planning.eager.steps import Program
from migrator.source.calls import bind


def dropped_statements(program: Program) -> list[ast.stmt]:
    """Those that only open or close one."""
    values = program.values
    found: list[ast.stmt] = []
    for node in values.nodes:
        match node:
            case ast.Assign([ast.Name()], ast.Call() as call) | ast.Expr(ast.Call() as call) if (
                values.sessions.is_handle(call) or _closes(program, call)
            ):
                found.append(node)
            case ast.Assign([ast.Name() as name], ast.Call() as call) if (
                values.sessions.is_made_case(call)
            ):
                program.understood.add(call.func)
                methods = map(program.module.parent, program.uses.get(name, []))
                if all(getattr(each, "attr", "") in SESSION_METHODS for each in methods):
                    found.append(node)
    return found


def _closes(program: Program, call: ast.Call) -> bool:
    sessions = program.values.sessions
    match call:
        case ast.Call(ast.Attribute(owner, "close"), [], []):
            return sessions.is_handle(owner) or sessions.block_of(owner) is not None
    return False


def check_handles(
    program: Program, statements: list[ast.stmt], items: list[ast.withitem], graphs: set[ast.AST]
) -> None:
    """Refuses any use of one but in a run, or in the `statements` and `items` that go."""
    values, module, sessions = program.values, program.module, program.values.sessions
    blocks = [sessions.blocks[item].call for item in items if item in sessions.blocks]
    operands = [
        *(item.context_expr for item in items if item not in sessions.blocks),
        *(each for call in blocks for each in [*call.args, *(w.value for w in call.keywords)]),
        *(run.session for run in values.runs if run.session),
        *values.passed.arguments.intersection(values.nodes),
    ]
    gone = [*statements, *filter(sessions.is_handle, operands)]
    spent = {node for each in gone for node in module.walk(each)}
    annotations = (
        p.annotation
        for p in module.walk(program.function.args)
        if isinstance(p, ast.arg) and p.arg in values.given.handles
    )
    program.understood.update(node for each in annotations if each for node in module.walk(each))
    entered = {item.optional_vars for item in items}
    for node in values.nodes:
        if node in spent:
            program.understood.add(node)
            if isinstance(node, ast.Call):
                _check_options(program, node, {*graphs, *entered})
        elif isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store):
            is_kept = node not in program.understood and module.parent(node) not in sessions.blocks
            if is_kept and sessions.is_handle(node):
                raise Refusal(_misuse(module.parent(node), node), node)


def _misuse(*nodes: ast.AST | None) -> Cause:
    names = (getattr(node, "attr", None) or getattr(node, "id", "") for node in nodes)
    return Cause.EXPLICIT_GRAPH if any("graph" in name for name in names) else Cause.SESSION


def _check_options(program: Program, call: ast.Call, graphs: set[ast.AST | None]) -> None:
    values = program.values
    is_method = getattr(call.func, "attr", "") in SESSION_METHODS
    if not (is_method or values.tensorflow_name(call) in SESSIONS):
        return
    arguments = bind(call, SESSION_PARAMETERS if is_method else ("target", "graph"))
    if arguments is None or set(arguments) - {"graph", "use_gpu"}:
        raise Refusal(Cause.SESSION_OPTIONS, call)
    if (graph := arguments.get("graph")) and not (
        values.sessions.is_handle(graph)
        or program.binding_of(graph) in graphs - {None}
        or values.tensorflow_name(graph) in ("Graph", "get_default_graph")
    ):
        raise Refusal(Cause.EXPLICIT_GRAPH, call)
    # Such a session kept to the CPU, which alone raises an index error.
    use_gpu = arguments.get("use_gpu")
    needs_the_cpu = use_gpu or expects_index_error(program.module, program.function)
    if is_method and needs_the_cpu and getattr(use_gpu, "value", None) is not True:
        raise Refusal(Cause.SESSION_OPTIONS, call)
