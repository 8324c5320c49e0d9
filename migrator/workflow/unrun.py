"""Finds the code in a converted function that no run has shown to be right."""

import ast
import re
import warnings
from collections.abc import Container, Iterator

from migrator.planning.modes.fixtures import EACH_TEST, OTHER_HOOKS

Place = tuple[int, int]  # The line and column of a statement.

_LIFTED_PIN = "<set-up>"  # After the name of a class.
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_EVALUATES = re.compile(r"evaluate|numpy|eval|run")
_EXPECTS_AN_ERROR = re.compile(r"(?i).*raises.*")
_ONLY_CHECKS = re.compile(r"assert(?!.*Raises)[A-Z]\w*|fail\w*|assert_(allclose|\w*equal)")
_ONLY_LEAVES = re.compile(r"fail|skip|skipTest|xfail")


class MigratedFile:
    def __init__(self, text: bytes) -> None:
        with warnings.catch_warnings(action="ignore"):
            self._functions = dict(_functions(ast.parse(text), ""))

    def unrun(self, name: str, ran: Container[Place], *, is_shared: bool) -> str:
        """The first such statement. In shared code only what evaluates counts: the rest is old."""
        if name.endswith(_LIFTED_PIN):
            hooks = (name.removesuffix(_LIFTED_PIN) + hook for hook in (*EACH_TEST, *OTHER_HOOKS))
            found = (self.unrun(h, ran, is_shared=True) for h in hooks if h in self._functions)
            return next(filter(None, found), "")
        if (function := self._functions.get(name)) is None:
            return f"def {name.rpartition('::')[2]}"
        first = next(_unrun(function.body, ran, not is_shared, False), None)
        return ast.unparse(first).partition("\n")[0] if first else ""


def _functions(node: ast.AST, owner: str) -> Iterator[tuple[str, ast.FunctionDef]]:
    """A function of a nested class is listed under each end of its full name."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef):
            yield owner + child.name, child
            if owner.count("::") > 1:
                yield f"{owner.split('::')[-2]}::{child.name}", child
        elif isinstance(child, ast.ClassDef):
            yield from _functions(child, f"{owner}{child.name}::")
        elif not isinstance(child, ast.expr):
            yield from _functions(child, owner)


def _unrun(
    block: list[ast.stmt], ran: Container[Place], strict: bool, may_be_cut_short: bool
) -> Iterator[ast.stmt]:
    is_entered = _is_entered(block, ran)
    for statement in block:
        own = list(_own_nodes(statement))
        if _place(statement) in ran:
            if any(map(_evaluates_conditionally, own)):
                yield statement
        elif _counts(statement, own, strict) and not (
            may_be_cut_short and is_entered and _builds_no_op(statement, own)
        ):
            yield statement
        if isinstance(statement, _FUNCTIONS):
            # AutoGraph runs a copy of it, and `tf.cond` may never call it.
            is_seen = _is_entered(statement.body, ran)
            yield from _unrun(statement.body, ran, strict and is_seen, may_be_cut_short)
            continue
        cut = may_be_cut_short or _catches(statement)
        yield from _unrun(getattr(statement, "body", []), ran, strict, cut)
        parts = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
        others = [getattr(statement, field, []) for field in ("orelse", "finalbody")]
        for other in others + [part.body for part in parts]:
            yield from _unrun(other, ran, strict, may_be_cut_short)


def _place(statement: ast.stmt) -> Place:
    return statement.lineno, statement.col_offset


def _is_entered(block: list[ast.stmt], ran: Container[Place]) -> bool:
    return any(_place(statement) in ran for statement in block)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All that is in a statement, but for the statements below it."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += [n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.stmt)]


def _calls(node: ast.AST, names: re.Pattern[str]) -> bool:
    match node:
        case ast.Call(ast.Attribute(attr=name) | ast.Name(id=name)):
            return bool(names.fullmatch(name))
    return False


def _evaluates(node: ast.AST) -> bool:
    return _calls(node, _EVALUATES)


def _evaluates_conditionally(node: ast.AST) -> bool:
    """Which arm of an expression ran is not recorded."""
    arms = [node.body, node.orelse] if isinstance(node, ast.IfExp) else []
    return any(_evaluates(each) for arm in arms for each in ast.walk(arm))


def _counts(statement: ast.stmt, own: list[ast.AST], strict: bool) -> bool:
    match statement:
        case ast.Raise() | ast.Pass() | ast.Break() | ast.Continue():
            strict = False
        case ast.Return(None | ast.Constant()) | ast.Expr(ast.Constant()):
            strict = False
        case ast.Expr(value) if _calls(value, _ONLY_LEAVES):
            strict = False
    return strict or any(map(_evaluates, own))


def _catches(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.With):
        return any(_calls(item.context_expr, _EXPECTS_AN_ERROR) for item in statement.items)
    return isinstance(statement, ast.Try | ast.TryStar)


def _builds_no_op(statement: ast.stmt, own: list[ast.AST]) -> bool:
    """Eagerly an op raises where it is built, so the reading of its value is never reached."""
    if not isinstance(statement, ast.Expr | ast.Assign | ast.Assert | ast.Return):
        return False
    for node in own:
        match node:
            case ast.UnaryOp(operand=ast.Constant()):
                continue
            case ast.Compare() if isinstance(statement, ast.Assert):
                continue
            case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.Subscript():
                return False
            case ast.Call() if not (_evaluates(node) or _calls(node, _ONLY_CHECKS)):
                return False
    return True
