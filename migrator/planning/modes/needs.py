"""Decides whether one test is right under eager execution as it stands."""

import ast

from migrator.analysis.calls.call_graph import combined
from migrator.analysis.calls.kinds import USES_TENSORFLOW
from migrator.analysis.calls.summary import Effects, Site
from migrator.analysis.flow.datasets import is_dataset
from migrator.analysis.flow.values import Values
from migrator.analysis.graph.expectations import expected_error
from migrator.knowledge.effects import Effect
from migrator.planning.causes import Cause, Obstacle, Refusal
from migrator.planning.effect_causes import obstacle_at, obstacle_in
from migrator.planning.modes.fixtures import EACH_TEST, OTHER_HOOKS
from migrator.planning.plain.statements import StatementReader

# Anywhere in a test's reach, these do the same in both modes.
_ALWAYS_ALIKE = Effect.TENSORS | Effect.EVALUATE | Effect.DATASET
# In the test's own body, where it can be seen how they are used.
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


def why_in_own_graph(values: Values) -> Obstacle | None:
    """Whether all of a test, in a file that is eager otherwise, is a session on a new graph."""
    function = values.test.node
    match function.body[ast.get_docstring(function) is not None :]:
        case [ast.With([ast.withitem(ast.Call(ast.Attribute(ast.Call() as graph))), *_])] if (
            values.tensorflow_name(graph) == "Graph" and Effect.SESSION in values.own.effects
        ):
            return Obstacle.at(Cause.EXPLICIT_GRAPH, graph)
    return None


def why_graph(values: Values, own: Effects, beyond: Effects) -> Obstacle | None:
    """What makes the test need a graph, or None. `beyond` is what its callees do."""
    path = values.module.path
    if not (combined(own) | combined(beyond)) & USES_TENSORFLOW:
        return None
    if found := obstacle_in(own, ~_ALIKE_IN_SIGHT, path) or obstacle_in(
        beyond, ~_ALWAYS_ALIKE, path
    ):
        return found
    for node in values.nodes:
        if cause := _why_node_needs_graph(values, node):
            return Obstacle.at(cause, node)
    has_ops = (combined(own) | combined(beyond)) & (Effect.TENSORS | Effect.DATASET)
    return why_not_plain(values, follows_functions=False) if has_ops else None


def why_not_plain(values: Values, *, follows_functions: bool) -> Obstacle | None:
    """The first form of the test, or of what runs around it, that is not on the list.

    Functions outside its class may be what it tests. Only a conversion still traces those.
    """
    test, path, hooks = values.test, values.module.path, []
    cases = {id(case.lineage.own): case for case in values.suite.cases}
    users = values.suite.users(test.case) if test.case else []
    for cls in {id(cls): cls for user in users for _, cls in user.lineage.classes[::-1]}.values():
        methods = cases[id(cls)].methods if id(cls) in cases else {}
        for name in (name for name in (*EACH_TEST, *OTHER_HOOKS) if name in cls.members):
            if name not in methods or name not in EACH_TEST:
                return Obstacle.at(Cause.NOT_PLAIN, test.node, name)
            hooks.append(methods[name])
    try:
        StatementReader(values, follows_functions=follows_functions).whole(hooks)
    except Refusal as refusal:
        return obstacle_at(refusal.obstacle.cause, Site.of(values.module, refusal.node), path)
    return None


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
    return None
