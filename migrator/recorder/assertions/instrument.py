"""Rewrites a user's module, so that each check in it reports the parts of its expression."""

from __future__ import annotations

import ast
import copy
import re
from types import CodeType
from typing import Any

from ...recording.events import MAY_SWALLOW
from ..basics.callers import CODEMODS_OWN
from ..operands.origins import Provenance, called_name
from ..operands.terms import Spot
from ..watch.coverage import is_compiled, marked

# Not an identifier, so no name of the user's can collide with it.
HOOKS = "@recorder"
_ASSERTIONS = re.compile(r"(?i)(assert|failUnless|failIf)(?!.*raises)")
_CHECKING_FUNCTIONS = re.compile(r"(?i)_*(test|check|assert|verify|expect)")
_PREDICATES = {"all", "any", "allclose", "isclose", "array_equal", "isinstance"}
# Keras reads these out of TensorFlow in ways that differ from version to version.
_KERAS_READERS = {"predict", "predict_on_batch", "train_on_batch", "test_on_batch", "get_weights"}
_LETS_FAILURES_OUT = re.compile(
    r"(?i)_tf1_|assert|raises|warns|.*(session|scope|device|_mode|tape|patch|file|directory)$"
    r"|(as_default|control_dependencies|subTest|open|object|catch_warnings|errstate)$"
)
_MAX_DEPTH = 40  # Of an expression. What lies deeper is compared as one value.
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp)


class Instrumenter:
    """`is_helper` says that the module's functions may work out a truth for a test."""

    def __init__(self, spots: list[Spot], tree: ast.Module, is_test: bool, is_helper: bool) -> None:
        self.surroundings: list[tuple[int, int, str]] = []
        self._spots = spots
        self._tree = tree
        self.origins = Provenance(tree)
        self._depth = 0
        self._is_test = is_test
        self._is_helper = is_helper
        self._replaced: list[tuple[ast.AST, str, Any]] = []

    def compile(self, path: str) -> CodeType:
        waiting: list[tuple[ast.AST, str]] = [(self._tree, "")]
        while waiting:
            node, function = waiting.pop()
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and _is_left_alone(node):
                continue
            function = node.name if isinstance(node, ast.FunctionDef) else function
            for block in ("body", "orelse", "finalbody", "handlers", "cases"):
                waiting += [(child, function) for child in getattr(node, block, ())]
            self._note_surrounding(node)
            self._statement(node, function)
        # A context manager of this module may be what holds the `try`.
        if any(what == MAY_SWALLOW for _, _, what in self.surroundings):
            self.surroundings = [(first, last, MAY_SWALLOW) for first, last, _ in self.surroundings]
        self._swap()
        code = compile(marked(self._tree, path, self._is_test), path, "exec", dont_inherit=True)
        self._swap()  # `Origins` reads the source as it was.
        return code

    def _replace(self, node: ast.AST, field: str, value: Any) -> None:
        self._replaced.append((node, field, value))

    def _swap(self) -> None:
        for position, (node, field, value) in enumerate(self._replaced):
            self._replaced[position] = node, field, getattr(node, field)
            setattr(node, field, value)

    def _statement(self, node: ast.AST, function: str) -> None:
        if isinstance(node, ast.Assert):
            self._replace(node, "test", self._whole("asserted", node.test, True))
        elif isinstance(node, ast.If) and self._is_helper:
            self._branch(node, self._is_test and bool(_CHECKING_FUNCTIONS.match(function)))
        elif isinstance(node, ast.Try) and self._is_test:
            is_expected = _fails(node.body, False) or _fails(node.orelse, False)
            for handler in node.handlers:
                caught = handler.type or _name("BaseException", handler)
                call = _hook("caught", handler, caught, _constant(is_expected, handler))
                first = ast.copy_location(ast.Expr(call), handler)
                self._replace(handler, "body", [first, *handler.body])
        elif isinstance(node, (ast.Expr, ast.Assign, ast.Return)) and node.value is not None:
            self._value_of(node, node.value)

    def _branch(self, node: ast.If, any_error_fails: bool) -> None:
        for wanted, block in ((False, node.body), (True, node.orelse)):
            if _fails(block, any_error_fails):
                self._replace(node, "test", self._whole("branched", node.test, wanted))
                return
        if self._is_test and _is_truth(node.test):
            on_fetched = self.origins.is_fetched(node.test)
            self._replace(node, "test", self._whole("decided", node.test, on_fetched))

    def _value_of(self, node: ast.stmt, value: ast.expr) -> None:
        if isinstance(value, ast.Call) and _is_assertion(value):
            self._replace(node, "value", self._assertion(value))
        elif (self._is_test and self._nested_assertions(value)) or isinstance(node, ast.Expr):
            return
        elif self._is_test and called_name(value) in _KERAS_READERS:
            self._replace(node, "value", _hook("read", value, value))
        elif self._is_helper and _is_truth(value):
            name = getattr(node.targets[0], "id", None) if isinstance(node, ast.Assign) else ""
            if name is not None:
                self._replace(node, "value", self._whole("kept", value, name))

    def _nested_assertions(self, value: ast.expr) -> bool:
        """Rewrites those in a lambda, a comprehension or a tuple, and says if there were any."""
        before = len(self._replaced)
        for parent in ast.walk(value):
            if isinstance(parent, ast.Lambda) and _is_assertion(parent.body):
                self._replace(parent, "body", self._assertion(parent.body))  # type: ignore[arg-type]
            elif isinstance(parent, _COMPREHENSIONS) and _is_assertion(parent.elt):
                self._replace(parent, "elt", self._assertion(parent.elt))  # type: ignore[arg-type]
            elif isinstance(parent, ast.Tuple) and any(map(_is_assertion, parent.elts)):
                items: list[Any] = parent.elts
                rewritten = [self._assertion(i) if _is_assertion(i) else i for i in items]
                self._replace(parent, "elts", rewritten)
        return len(self._replaced) > before

    def _new_spot(self, node: ast.AST, parent: int | None) -> int:
        number = len(self._spots)
        root = number if parent is None else self._spots[parent].root
        self._spots.append(Spot(node, self.origins, -1 if parent is None else parent, root))
        return number

    def _whole(self, hook: str, node: ast.expr, detail: object) -> ast.expr:
        root = self._new_spot(node, None)
        begun = _hook("begin", node, _constant(root, node))
        return _hook(hook, node, begun, self._inside(node, root), _constant(detail, node))

    def _assertion(self, call: ast.Call) -> ast.expr:
        root = self._new_spot(call, None)
        rewritten = self._with_noted_arguments(call, root)
        rewritten.func = _hook("calling", call, _constant(root, call), call.func)
        return rewritten

    def _with_noted_arguments(self, call: ast.Call, parent: int) -> ast.Call:
        rewritten = copy.copy(call)
        rewritten.args = [self._noted(each, parent) for each in call.args]
        rewritten.keywords = [copy.copy(each) for each in call.keywords]
        for keyword in rewritten.keywords:
            keyword.value = self._noted(keyword.value, parent)
        return rewritten

    def _noted(self, node: ast.expr, parent: int) -> ast.expr:
        if isinstance(node, ast.Starred):
            return node
        number = self._new_spot(node, parent)
        self._depth += 1
        inside = self._inside(node, number) if self._depth < _MAX_DEPTH else node
        self._depth -= 1
        if self._is_test and called_name(node) in _KERAS_READERS:
            inside = _hook("read", node, inside)
        return _hook("note", node, _constant(number, node), inside)

    def _inside(self, node: ast.expr, number: int) -> ast.expr:
        """A copy of the node, whose parts are noted."""
        if isinstance(node, ast.Call):
            return self._inside_call(node, number)
        fields: tuple[str, ...] = ()
        if isinstance(node, (ast.Compare, ast.BinOp, ast.BoolOp, ast.UnaryOp)):
            fields = ("left", "comparators", "right", "values", "operand")
        elif isinstance(node, (ast.Attribute, ast.Subscript)):
            fields = ("value",)
        elif isinstance(node, _COMPREHENSIONS):
            fields = ("elt",)
        elif isinstance(node, (ast.List, ast.Tuple)) and any(map(_is_truth, node.elts)):
            fields = ("elts",)
        rewritten = copy.copy(node)
        for field in fields:
            part = getattr(node, field, None)
            if isinstance(part, list):
                setattr(rewritten, field, [self._noted(each, number) for each in part])
            elif part is not None:
                setattr(rewritten, field, self._noted(part, number))
        return rewritten

    def _inside_call(self, call: ast.Call, number: int) -> ast.expr:
        if isinstance(call.func, ast.Attribute) and call.func.attr in ("run", "evaluate", "numpy"):
            return call
        if len(call.args) == 1 and isinstance(call.args[0], ast.GeneratorExp):
            # Its items come while the call runs, so they are the call's own parts.
            rewritten = copy.copy(call)
            rewritten.args = [self._inside(call.args[0], number)]
            return rewritten
        function = call.func
        if isinstance(function, ast.Attribute):
            function = copy.copy(function)
            function.value = self._noted(function.value, number)
        rewritten = self._with_noted_arguments(call, number)
        rewritten.func = function
        return rewritten

    def _note_surrounding(self, node: ast.AST) -> None:
        kinds = []
        if isinstance(node, ast.Try):
            leaves = any(isinstance(each, (ast.Return, ast.Break)) for each in _all(node.finalbody))
            kinds = [MAY_SWALLOW] if leaves or any(map(_may_catch_failures, node.handlers)) else []
        elif isinstance(node, ast.With) and self._is_helper:
            managers = [item.context_expr for item in node.items]
            names = [called_name(each) or getattr(each, "id", "with") for each in managers]
            kinds = [name for name in names if not _LETS_FAILURES_OUT.match(name)]
        elif isinstance(node, ast.FunctionDef) and node.name == "__exit__" and self._is_helper:
            kinds = [MAY_SWALLOW]
        for kind in kinds:
            last = max(getattr(each, "lineno", 0) for each in _all(node.body))  # type: ignore[attr-defined]
            what = MAY_SWALLOW if kind == "suppress" else kind
            self.surroundings.append((node.lineno, last, what))  # type: ignore[attr-defined]


def _is_left_alone(definition: ast.FunctionDef | ast.ClassDef) -> bool:
    """The codemod's helpers check nothing for a test."""
    return definition.name.startswith(CODEMODS_OWN) or is_compiled(definition)


def _is_assertion(node: ast.AST) -> bool:
    return bool(_ASSERTIONS.match(called_name(node)))


def _all(block: list[ast.stmt]) -> list[ast.AST]:
    return [node for statement in block for node in ast.walk(statement)]


def _may_catch_failures(handler: ast.ExceptHandler) -> bool:
    classes = getattr(handler.type, "elts", [handler.type])
    names = [getattr(each, "id", "") or getattr(each, "attr", "") for each in classes]
    narrow = ("Error", "StopIteration", "Empty")
    return any(name == "AssertionError" or not name.endswith(narrow) for name in names)


def _fails(block: list[ast.stmt], any_error: bool) -> bool:
    """Whether a block ends by failing the test."""
    last = block[-1] if block else None
    if isinstance(last, ast.Raise) and last.exc is not None:
        name = called_name(last.exc) or getattr(last.exc, "id", "")
        is_error = name.endswith(("Error", "Exception")) and name != "NotImplementedError"
        return name in ("AssertionError", "failureException") or (any_error and is_error)
    if isinstance(last, ast.Assert):
        return not getattr(last.test, "value", getattr(last.test, "n", True))
    return isinstance(last, ast.Expr) and called_name(last.value) == "fail"


def _is_truth(node: ast.expr) -> bool:
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.Not)
    if isinstance(node, _COMPREHENSIONS[:2]):
        return _is_truth(node.elt)
    return isinstance(node, (ast.Compare, ast.BoolOp)) or called_name(node) in _PREDICATES


def _name(name: str, at: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Name(name, ast.Load()), at)


def _constant(value: Any, at: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Constant(value), at)


def _hook(hook: str, at: ast.AST, *arguments: ast.expr) -> ast.expr:
    function = ast.copy_location(ast.Attribute(_name(HOOKS, at), hook, ast.Load()), at)
    return ast.copy_location(ast.Call(function, list(arguments), []), at)
