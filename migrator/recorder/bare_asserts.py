"""Records `assert` statements and `except` clauses, by rewriting the user's modules on import."""

from __future__ import annotations

import ast
import builtins
import operator
import sys
from importlib.machinery import SourceFileLoader
from types import FrameType
from typing import Any

from tensorflow.python.framework import ops

from . import assertions, raising
from .hooks import Function, around
from .trace import Trace

# Not an identifier, so no name of the user's can collide with it.
_HOOKS = "@recorder"
_TRUTH_ASSERTIONS = ("assertTrue", "assertFalse", "assert_")
_OPERATORS: dict[str, tuple[str, Function]] = {
    "Eq": ("==", operator.eq),
    "NotEq": ("!=", operator.ne),
    "Lt": ("<", operator.lt),
    "LtE": ("<=", operator.le),
    "Gt": (">", operator.gt),
    "GtE": (">=", operator.ge),
    "Is": ("is", operator.is_),
    "IsNot": ("isnot", operator.is_not),
    "In": ("in", lambda item, container: item in container),
    "NotIn": ("notin", lambda item, container: item not in container),
}


def install(trace: Trace) -> None:
    setattr(builtins, _HOOKS, _Hooks(trace))

    # This also keeps bytecode out of the user's trees, and stale bytecode out of the run.
    @around(SourceFileLoader, "get_code")
    def get_code(original: Function, loader: Any, name: str) -> Any:
        path = loader.get_filename(name)
        if not trace.callers.is_users_file(path):
            return original(loader, name)
        source = loader.get_data(path)
        is_test_code = trace.callers.is_test_code(path)
        if b"assert" in source or (is_test_code and b"except" in source):
            source = ast.parse(source, path)
            trace.callers.shielded[path] = _instrument(source, is_test_code)
        return compile(source, path, "exec", dont_inherit=True)


def _instrument(tree: ast.AST, is_test_code: bool) -> set[int]:
    """Also returns the lines on which an `except` would swallow a failed assertion."""
    shielded: set[int] = set()
    statements = [tree]
    while statements:
        node = statements.pop()
        if isinstance(node, ast.Assert):
            node.test = _call("asserted", node, _Comparisons("compared").visit(node.test))
        elif isinstance(node, ast.Expr) and _asserts_truth(node.value):
            node.value = _Comparisons("held_to_bound").visit(node.value)
        elif isinstance(node, ast.Try) and any(map(_swallows_failures, node.handlers)):
            shielded.update(range(node.lineno, node.handlers[0].lineno))
        elif isinstance(node, ast.ExceptHandler) and is_test_code:
            caught = node.type or ast.copy_location(ast.Name("BaseException", ast.Load()), node)
            node.body.insert(0, ast.copy_location(ast.Expr(_call("caught", node, caught)), node))
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            statements.extend(getattr(node, block, ()))
    return shielded


def _asserts_truth(call: ast.expr) -> bool:
    return isinstance(call, ast.Call) and getattr(call.func, "attr", "") in _TRUTH_ASSERTIONS


def _swallows_failures(handler: ast.ExceptHandler) -> bool:
    words = [getattr(node, "id", "") or getattr(node, "attr", "") for node in ast.walk(handler)]
    caught = {getattr(node, "id", "") for node in ast.walk(handler.type)} if handler.type else None
    raises = any(isinstance(node, ast.Raise) for node in ast.walk(handler)) or "fail" in words
    broad = {"AssertionError", "Exception", "BaseException"}
    return not raises and (caught is None or not broad.isdisjoint(caught))


def _call(hook: str, at: ast.AST, *arguments: ast.expr) -> ast.expr:
    hooks = ast.copy_location(ast.Name(_HOOKS, ast.Load()), at)
    function = ast.copy_location(ast.Attribute(hooks, hook, ast.Load()), at)
    return ast.copy_location(ast.Call(function, list(arguments), []), at)


class _Comparisons(ast.NodeTransformer):
    def __init__(self, hook: str) -> None:
        self._hook = hook
        self._in_comprehension = False

    def _visit_comprehension(self, node: ast.expr) -> ast.expr:
        outer, self._in_comprehension = self._in_comprehension, True
        self.generic_visit(node)
        self._in_comprehension = outer
        return node

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _visit_comprehension

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        # `any(name == "x" for name in names)` is one search, however many names a version has.
        is_bound = isinstance(node.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE))
        if len(node.ops) > 1 or (self._in_comprehension and not is_bound):
            return node
        kind = ast.copy_location(ast.Constant(type(node.ops[0]).__name__), node)
        return _call(self._hook, node, kind, node.left, node.comparators[0])


class _Hooks:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace

    def _counts(self, frame: FrameType) -> bool:
        """A library's own sanity checks are not the test's, and AutoGraph drops our rewrite."""
        is_tests = self._trace.active and self._trace.callers.is_test_or_its_helper(frame)
        return is_tests and not ops.inside_function()

    def compared(self, kind: str, left: Any, right: Any) -> Any:
        return self._compare(kind, left, right, left)

    def held_to_bound(self, kind: str, left: Any, right: Any) -> Any:
        """`assertTrue(elapsed < limit)` takes a truth, so only the limit has to repeat."""
        return self._compare(kind, left, right, object() if kind.startswith(("Lt", "Gt")) else left)

    def _compare(self, kind: str, left: Any, right: Any, recorded_left: Any) -> Any:
        name, compare = _OPERATORS[kind]
        result = compare(left, right)
        if self._counts(sys._getframe(2)):
            assertions.note_comparison(self._trace, name, {"a": recorded_left, "b": right}, result)
        return result

    def asserted(self, value: Any) -> bool:
        held = bool(value)
        frame = sys._getframe(1)
        if self._counts(frame):
            assertions.record(self._trace, frame, "assert", {"value": value}, held)
        return held

    def caught(self, expected: Any) -> None:
        frame = sys._getframe(1)
        if self._counts(frame):
            described = raising.describe(self._trace, expected, sys.exc_info()[1])
            self._trace.event("caught", frame, name="except", pattern="", **described)
