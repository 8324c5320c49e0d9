"""Decides whether one test is right under eager execution as it stands."""

import ast

from migrator.analysis.effects.call_graph import combined
from migrator.analysis.effects.kinds import USES_TENSORFLOW
from migrator.analysis.effects.summary import Effects
from migrator.analysis.tensors.datasets import is_dataset
from migrator.analysis.tensors.expectations import expected_error
from migrator.analysis.tensors.values import Values
from migrator.planning.causes import Cause, Obstacle
from migrator.planning.eager.liveness import maybe_unrun
from migrator.planning.eager.steps import MAX_RUNS, Program
from migrator.planning.effect_causes import obstacle_in
from migrator.planning.hazards import hazards
from migrator.tables.effects import Effect

# Anywhere in a test's reach, these do the same in both modes.
_ALWAYS_ALIKE = Effect.TENSORS | Effect.EVALUATE | Effect.DATASET | Effect.VALIDATES
# In the test's own body, where `hazards` sees how they are used.
_ALIKE_IN_SIGHT = _ALWAYS_ALIKE | Effect.SHAPE | Effect.SESSION | Effect.RAISES
GRAPH_ERA = Effect.SESSION | Effect.INITIALIZER | Effect.PLACEHOLDER | Effect.GRADIENT


def is_written_for_eager(values: Values, own: Effects, everything: Effects) -> bool:
    """Whether the test could not have passed in a graph."""
    if combined(own) & GRAPH_ERA or combined(everything) & Effect.SESSION:
        return False
    for call in values.calls:
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
        # A nested function may be a `py_function`, which is eager inside a graph too.
        in_test = values.module.function_of(call) is values.test.node
        if name == "numpy" and not call.args and (in_test or not combined(own) & Effect.GRAPH):
            return True
        if name == "iter" and in_test and call.args and is_dataset(values.module, call.args[0]):
            return True
    # State that is read without having been initialized.
    has_state = any(
        values.tensorflow_name(call) in ("Variable", "lookup.StaticHashTable")
        for call in values.calls
    )
    unprepared = not combined(everything) & (GRAPH_ERA | Effect.GRAPH | Effect.UNKNOWN)
    return has_state and unprepared and bool(values.runs)


def why_own_code_needs_graph(values: Values) -> Obstacle | None:
    """An obstacle that holds whatever the test calls, if its own code has one."""
    own = values.own.effects
    is_certain = combined(own) & GRAPH_ERA and combined(own) & (USES_TENSORFLOW & ~Effect.SESSION)
    return obstacle_in(own, ~_ALIKE_IN_SIGHT, values.module.path) if is_certain else None


def why_graph(values: Values, own: Effects, beyond: Effects) -> Obstacle | None:
    """What makes the test need a graph, or None. `beyond` is what its callees do."""
    path = values.module.path
    if not (combined(own) | combined(beyond)) & USES_TENSORFLOW:
        return None
    if found := obstacle_in(own, ~_ALIKE_IN_SIGHT, path) or obstacle_in(
        beyond, ~_ALWAYS_ALIKE, path
    ):
        return found
    if len(values.runs) > MAX_RUNS:
        return Obstacle.at(Cause.TOO_MANY_RUNS, values.test.node)
    for node, hazard in hazards(values):
        return Obstacle.at(hazard, node)
    for node in values.nodes:
        if cause := _why_node_needs_graph(values, node):
            return Obstacle.at(cause, node)
    for statement in maybe_unrun(Program(values), values.runs):
        return Obstacle.at(Cause.UNRUN_OP, statement)
    return obstacle_in(values.tensor_uses, ~Effect.NONE, path)


def _why_node_needs_graph(values: Values, node: ast.AST) -> Cause | None:
    sessions = values.sessions
    if isinstance(node, ast.Try) or expected_error(values, node):
        return Cause.EXPECTED_ERROR
    items = node.items if isinstance(node, ast.With) else []
    if not all(map(sessions.is_mode_neutral, filter(None, map(sessions.blocks.get, items)))):
        return Cause.SESSION
    if isinstance(node, ast.Attribute) and not values.module.resolve(node):
        call = values.module.call_of(node)
        if node.attr in ("eval", "run") and not (call and sessions.block_of(node.value)):
            return Cause.SESSION
        opens = node.attr in ("test_session", "cached_session", "session")
        if opens and not (call and values.module.parent(call) in sessions.blocks):
            return Cause.SESSION
    if isinstance(node, ast.Call) and (run := values.run_of(node)):
        fetch = values.module.value_of(run.fetch)
        leaves = values.module.walk(fetch) if not values.is_graph(fetch) else []
        if any(isinstance(leaf, ast.Constant) and isinstance(leaf.value, str) for leaf in leaves):
            return Cause.UNSEEN_FETCH
    return None
