"""Replaces `self.test_session`."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.flow import LOOPS
from migrator.analysis.names.scopes import Function
from migrator.analysis.suite.placement import may_build_under
from migrator.analysis.suite.sessions import SESSION_METHODS, SESSION_PARAMETERS
from migrator.model import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.syntax.calls import Argument, arguments_of, bind, rewrite_call
from migrator.syntax.edits import Edit
from migrator.syntax.reshapes import OpenSessionWith, reshape

_KEPT = (
    "`test_session` is kept, and still works in graph mode: {}. "
    "To drop it, choose `self.cached_session` or `self.session` by hand"
)


class CachedSession(Rule):
    name = "cached-session"
    summary = "`self.test_session` becomes `self.cached_session`, or `self.session` given a graph."
    why_safe = (
        "`test_session` called exactly these two. Where a graph is built in the session, "
        "`use_gpu=False` keeps the old default, which put its ops on the CPU."
    )
    mechanical = True
    order = 30
    before = """\
import tensorflow as tf


class SumTest(tf.test.TestCase):
    def test_sum(self):
        with self.test_session():
            self.assertAllEqual(3, tf.add(1, 2))
"""
    after = before.replace("test_session", "cached_session")

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        sessions = file.modes.sessions
        calls = [c for c, _ in file.module.method_calls(*SESSION_METHODS) if sessions.method_of(c)]
        calls = [call for call in calls if not file.modes.is_converted(call)]
        if not calls:
            return
        mixed = {_class_of(file, call) for call in calls if _may_clash(file, call)}
        for call in calls:
            assert isinstance(call.func, ast.Attribute)
            bound = bind(call, SESSION_PARAMETERS)
            edits: list[Edit] = []
            if call.func.attr == "test_session":
                if obstacle := _obstacle(file, bound, _class_of(file, call) in mixed):
                    yield self.finding(call, _KEPT.format(obstacle))
                else:
                    name = "session" if _graph_of(bound) else "cached_session"
                    edits.append(reshape(file.source, call, OpenSessionWith(name)))
            in_graph = not file.runs_eagerly(call)
            if in_graph and _took_the_cpu(call) and may_build_under(file.module, call):
                arguments = [*arguments_of(file.source, call), Argument(["False"], "use_gpu")]
                edits.append(rewrite_call(file.source, call, arguments))
            yield Rewrite(edits)


def _took_the_cpu(call: ast.Call) -> bool:
    """Whether `call` relies on the default of `use_gpu`, which was False."""
    bound = bind(call, SESSION_PARAMETERS)
    return bound is not None and bound.keys().isdisjoint({"use_gpu", "force_gpu"})


def _graph_of(bound: dict[str, ast.expr] | None) -> ast.expr | None:
    graph = (bound or {}).get("graph")
    return None if isinstance(graph, ast.Constant) else graph


def _obstacle(file: File, bound: dict[str, ast.expr] | None, is_mixed: bool) -> str | None:
    if bound is None:
        return "its arguments are unpacked, so they may hold a graph"
    graph = _graph_of(bound)
    if graph is None:
        clash = "this class passes it different options, which `cached_session` would refuse"
        return clash if is_mixed else None
    for binding in file.module.flow.reaching(graph) if isinstance(graph, ast.Name) else []:
        signature = file.module.parent(binding)
        values = [file.module.assigned_value(binding)]
        if isinstance(signature, ast.arguments):
            values = list(signature.defaults)
        if any(isinstance(value, ast.Constant) and value.value is None for value in values):
            return "its graph may be None, and then the session is cached"
    return None


def _class_of(file: File, node: ast.AST) -> ast.AST | None:
    return next((a for a in file.module.ancestors(node) if isinstance(a, ast.ClassDef)), None)


def _may_clash(file: File, call: ast.Call) -> bool:
    """Whether `call` gives the cached session options that another call may not repeat."""
    module = file.module
    bound = bind(call, SESSION_PARAMETERS) or {}
    is_old = file.modes.sessions.method_of(call) == "test_session"
    if not is_old or _graph_of(bound) or not bound.keys() & {"config", "force_gpu"}:
        return False
    function = module.function_of(call)
    if not isinstance(function, Function) or not function.name.startswith("test"):
        return True
    if any(isinstance(ancestor, LOOPS) for ancestor in module.ancestors(call)):
        return True
    case = file.modes.suite.case_of_self(call.func.value)  # type: ignore[attr-defined]
    if case is None:  # It was handed in, and its callers may have opened a session.
        return True
    members = [m for _, m in [*case.lineage.members("setUp"), *case.lineage.members("tearDown")]]
    for node in module.walk(function):
        if isinstance(node, ast.Attribute) and node is not call.func:
            members += [member for _, member in case.lineage.members(node.attr)]
            is_early = node.attr == "evaluate" and node.lineno < call.lineno
            if is_early or node.attr in SESSION_METHODS[:2]:
                return True
    return any(member.attributes & {*SESSION_METHODS[:2], "evaluate"} for member in members)
