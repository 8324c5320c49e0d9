"""Decides whether one test is right under eager execution as it stands."""

import ast

from migrator.analysis.effects.call_graph import Effects, combined, first_cause
from migrator.analysis.effects.kinds import USES_TENSORFLOW, Effect
from migrator.analysis.tensors.datasets import is_dataset
from migrator.analysis.tensors.hazards import expected_error, hazards
from migrator.analysis.tensors.values import Values
from migrator.planning.eager.liveness import maybe_unrun
from migrator.planning.eager.steps import MAX_RUNS, Program

# Anywhere in a test's reach, these do the same in both modes.
_ALWAYS_ALIKE = Effect.TENSORS | Effect.EVALUATE | Effect.DATASET | Effect.VALIDATES
# In the test's own body, where `hazards` sees how they are used.
_ALIKE_IN_SIGHT = _ALWAYS_ALIKE | Effect.SHAPE | Effect.COMPARES | Effect.SESSION | Effect.RAISES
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


def why_own_code_needs_graph(values: Values) -> str | None:
    """A reason that holds whatever the test calls, if its own code gives one."""
    own = values.own.effects
    cause = first_cause(own, ~_ALIKE_IN_SIGHT) if combined(own) & GRAPH_ERA else None
    is_certain = cause and combined(own) & (USES_TENSORFLOW & ~Effect.SESSION)
    return f"it uses {cause.describe(values.module.path)}" if cause and is_certain else None


def why_graph(values: Values, own: Effects, beyond: Effects) -> str | None:
    """The reason why the test needs a graph, or None. `beyond` is what its callees do."""
    module = values.module
    if not (combined(own) | combined(beyond)) & USES_TENSORFLOW:
        return None
    cause = first_cause(own, ~_ALIKE_IN_SIGHT) or first_cause(beyond, ~_ALWAYS_ALIKE)
    if cause:
        return f"it uses {cause.describe(module.path)}"
    if len(values.runs) > MAX_RUNS:
        return f"it has more than {MAX_RUNS} runs"
    for node, message in hazards(values):
        return f"line {node.lineno} {message}"  # type: ignore[attr-defined]
    for node in values.nodes:
        if reason := _why_node_needs_graph(values, node):
            return f"line {node.lineno} {reason}"  # type: ignore[attr-defined]
    for statement in maybe_unrun(Program(values), values.runs):
        return f"line {statement.lineno} builds an op that may never be run"
    return None


def _why_node_needs_graph(values: Values, node: ast.AST) -> str | None:
    sessions = values.sessions
    if isinstance(node, ast.Try) or expected_error(values, node):
        return "expects an error, which an eager op raises as it is built"
    items = node.items if isinstance(node, ast.With) else []
    if not all(map(sessions.is_mode_neutral, filter(None, map(sessions.blocks.get, items)))):
        return "opens a session of its own, or uses one for more than plain runs"
    if isinstance(node, ast.Attribute) and not values.module.resolve(node):
        call = values.module.call_of(node)
        if node.attr in ("eval", "run") and not (call and sessions.block_of(node.value)):
            return f"calls `.{node.attr}`, which eager tensors lack"
        opens = node.attr in ("test_session", "cached_session", "session")
        if opens and not (call and values.module.parent(call) in sessions.blocks):
            return "opens a session outside a `with`"
    if isinstance(node, ast.Call) and (run := values.run_of(node)):
        fetch = values.module.value_of(run.fetch)
        leaves = values.module.walk(fetch) if not values.is_graph(fetch) else []
        if any(isinstance(leaf, ast.Constant) and isinstance(leaf.value, str) for leaf in leaves):
            return "fetches by name"
    return None
