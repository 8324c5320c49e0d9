"""Finds the helper methods that open a session only to evaluate, which both modes can do."""

import ast

from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Suite
from migrator.analysis.tests.sessions import SESSION_METHODS, Sessions


def evaluating_helpers(
    module: Module, suite: Suite, sessions: Sessions, *, with_eval: bool
) -> dict[Function, list[ast.Call]]:
    """Each such helper, and its `x.eval()` calls, which count only `with_eval`."""
    tests = {test.node for test in suite.tests}
    found = {}
    for case in suite.cases:
        for method in case.methods.values():
            if method not in tests and not method.decorator_list:
                evals = _evals_if_neutral(module, sessions, method)
                if evals is not None and (with_eval or not evals):
                    found[method] = evals
    return found


def _evals_if_neutral(
    module: Module, sessions: Sessions, method: Function
) -> list[ast.Call] | None:
    nodes = module.walk(method)
    blocks = [sessions.blocks[node] for node in nodes if node in sessions.blocks]
    if not blocks or not all(map(sessions.is_mode_neutral, blocks)):
        return None
    known = {block.call for block in blocks} | {c for b in blocks for c in sessions.evaluable(b)}
    evals = []
    for node in nodes:
        if isinstance(node, ast.Try) or getattr(node, "attr", "") == "Session":
            return None
        if isinstance(node, ast.Attribute) and node.attr in ("eval", "run", *SESSION_METHODS):
            call = module.call_of(node)
            if call in known:
                continue
            if call is None or node.attr != "eval" or call.args or call.keywords:
                return None
            if sessions.default_at(call) is None:
                return None
            evals.append(call)
    return evals
