"""Replaces `self.test_session`."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.bindings import LOOPS
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.placement import may_build_under
from migrator.analysis.tests.sessions import SESSION_METHODS, SESSION_PARAMETERS
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.source.calls import Argument, arguments_of, bind, rewrite_call
from migrator.source.edits import Edit, rename_attribute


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

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, sessions = file.module, file.modes.sessions
        methods = [m for m in module.attributes(*SESSION_METHODS) if not file.modes.is_converted(m)]
        calls = [c for c in map(module.call_of, methods) if c and sessions.method_of(c)]
        mixed = {_class_of(file, call) for call in calls if _may_clash(file, call)}
        for method in filter(sessions.is_stock_method, methods):
            call = module.call_of(method)
            edits: list[Edit] = []
            bound = bind(call, SESSION_PARAMETERS) if call else None
            is_old = call in calls and method.attr == "test_session"
            if call and is_old and _can_rename(file, bound, _class_of(file, call) in mixed):
                name = "session" if _graph_of(bound) else "cached_session"
                edits.append(rename_attribute(file.source, method, name))
            if not file.runs_eagerly(method):
                edits += _keep_on_cpu(file, method)
            yield Rewrite(edits)


def _keep_on_cpu(file: File, method: ast.Attribute) -> Iterator[Edit]:
    """Where the session may rely on the default of `use_gpu`, which was False."""
    module, source, on_cpu = file.module, file.source, helper("on_cpu")
    call = module.call_of(method)
    if call is None:
        is_wrapped = getattr(getattr(module.parent(method), "func", None), "id", "") == on_cpu.name
        # `self.session` is as often an attribute that code out of sight has set to one.
        if is_wrapped or method.attr == "session" or not isinstance(method.ctx, ast.Load):
            return
    elif any(word.arg == "use_gpu" for word in call.keywords) or not may_build_under(module, call):
        return
    elif (bound := bind(call, SESSION_PARAMETERS)) is not None:
        if "use_gpu" not in bound and getattr(bound.get("force_gpu"), "value", None) is not True:
            arguments = [*arguments_of(source, call), Argument(["False"], "use_gpu")]
            yield rewrite_call(source, call, arguments)
        return
    yield Edit(source.span(method), [on_cpu, "(", source.span(method), ")"])


def _graph_of(bound: dict[str, ast.expr] | None) -> ast.expr | None:
    graph = (bound or {}).get("graph")
    return None if isinstance(graph, ast.Constant) else graph


def _can_rename(file: File, bound: dict[str, ast.expr] | None, is_mixed: bool) -> bool:
    """Otherwise `test_session` stays, which TensorFlow 2 still has."""
    if bound is None:
        return False  # Unpacked arguments may hold a graph.
    graph = _graph_of(bound)
    if graph is None:
        return not is_mixed  # `cached_session` refuses options that differ from the first call's.
    for binding in file.module.flow.reaching(graph) if isinstance(graph, ast.Name) else []:
        signature = file.module.parent(binding)
        values = [file.module.assigned_value(binding)]
        if isinstance(signature, ast.arguments):
            values = list(signature.defaults)
        if any(isinstance(value, ast.Constant) and value.value is None for value in values):
            return False  # Without a graph the session is cached.
    return True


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
