"""Finds ops that a graph might never run, and that eager execution would."""

import ast
from collections.abc import Iterator

from migrator.analysis.effects.kinds import BUILDS
from migrator.analysis.names.scopes import COMPREHENSIONS
from migrator.analysis.tensors.datasets import is_dataset
from migrator.analysis.tensors.values import Run
from migrator.planning.causes import Cause
from migrator.planning.eager.steps import Dependencies, Origin, Program
from migrator.tables.effects import Effect

_CANNOT_FAIL = {"constant", "zeros", "ones", "placeholder", "convert_to_tensor", "Variable"}
_CONTAINERS = (ast.List, ast.Tuple, ast.Dict, ast.IfExp, ast.BoolOp, *COMPREHENSIONS)


def is_harmless(program: Program, statement: ast.stmt) -> bool:
    """Whether executing the ops of a statement cannot raise what running them would."""
    values = program.values
    value = getattr(statement, "value", None)
    if isinstance(value, ast.Call) and values.tensorflow_name(value) in _CANNOT_FAIL:
        return not any(map(values.is_graph, value.args))
    # A dataset fails only when it is read.
    return any(
        program.origins.get(node) is Origin.NEXT
        or (isinstance(node, ast.expr) and values.effect(node) & Effect.DATASET)
        or values.own_method(node) == "getNext"
        or (
            isinstance(node, ast.Name)
            and isinstance(node.ctx, ast.Load)
            and is_dataset(program.module, node)
        )
        for node in program.module.walk(statement)
    )


def maybe_unrun(program: Program, runs: list[Run]) -> Iterator[ast.Assign]:
    """The statements that build ops which no run is sure to need."""
    values = program.values
    needs: list[tuple[ast.AST, ast.AST]] = [(run.call, run.fetch) for run in runs]
    helpers = [call for call in values.calls if values.own_method(call) and not values.run_of(call)]
    evaluating = Effect.EVALUATE | Effect.SESSION
    needs += [(call, call) for call in helpers if values.effect(call.func) & evaluating]
    reached: set[ast.stmt] = set()
    for call, fetch in needs:
        branches = {block for block in program.context(call) if isinstance(block[0], ast.If)}
        for statement in program.trace(fetch).statements:
            if not branches or branches.issubset(program.context(statement)):
                reached.update(program.step(statement).statements)
    for node in values.nodes:
        if (
            isinstance(node, ast.Assign)
            and node not in reached
            and node not in program.removed
            and program.module.function_of(node) is program.function
            and not program.opaque.intersection(node.targets)
            and values.is_graph(node.value)
            and any(values.effect(call.func) & BUILDS for call in _calls(program, node))
            and not is_harmless(program, node)
        ):
            yield node


def builds_directly(program: Program, statement: ast.stmt) -> bool:
    """Whether a statement calls an op that can fail itself, not through the project's code."""
    names = (program.values.tensorflow_name(call) for call in _calls(program, statement))
    return any(name and name not in _CANNOT_FAIL and "random" not in name for name in names)


def check_effects_are_fetched(program: Program, run: Run, trace: Dependencies) -> None:
    """A run may take one op out of a container, and leave an op with an effect beside it."""
    module = program.module
    if not trace.of_kind(Origin.ASSIGN, Origin.NEXT):
        return
    whole = module.value_of(run.fetch)
    code = [run.fetch, *(statement for step in trace.steps for statement in step.statements)]
    for part in code:
        for node in module.walk(part):
            holder = module.parent(node)
            if isinstance(holder, ast.keyword):
                holder = module.parent(holder)
            is_operand = isinstance(holder, ast.Call) and program.values.tensorflow_name(holder)
            is_built = not isinstance(getattr(node, "ctx", None), ast.Store)
            if isinstance(node, _CONTAINERS) and is_built and node is not whole and not is_operand:
                inner = program.trace(node).of_kind(Origin.ASSIGN, Origin.NEXT)
                if inner and not (part is run.fetch and _is_literal_nest(module.walk(part), node)):
                    program.doubt(Cause.RUN_ORDER, node)


def _is_literal_nest(fetch: list[ast.AST], container: ast.AST) -> bool:
    picks = any(isinstance(node, ast.Subscript) and node.value is container for node in fetch)
    return isinstance(container, ast.List | ast.Tuple | ast.Dict) and not picks


def _calls(program: Program, statement: ast.stmt) -> list[ast.Call]:
    return [node for node in program.module.walk(statement) if isinstance(node, ast.Call)]
