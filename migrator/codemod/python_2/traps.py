"""What Python 3 does otherwise, and no rewrite can mend."""

import ast
import builtins
from collections.abc import Iterator

from migrator.analysis.names.bindings import end_of, start_of
from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Scope
from migrator.codemod.python_2.file import Python2File
from migrator.model.results import Finding

_OTHER_DRAWS = {
    f"random.{name}" for name in ("choice", "randint", "randrange", "sample", "shuffle")
}
_ORDERING = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def steps(file: Python2File) -> Iterator[Finding]:
    if file.is_for_both:
        return
    module = file.module
    yield from _comprehensions(file)
    yield from _handlers(file)
    yield from _ordered_nones(file)
    for call in file.calls("input"):
        message = "input evaluated what was typed, and now gives it as text; convert the answer"
        yield file.finding(call, "input", message)
    for call in file.calls("exec"):
        if len(call.args) == 1 and module.function_of(call):
            message = (
                "exec no longer sets the variables of a function; give it a dict, and read that"
            )
            yield file.finding(call, "scope", message)
    for alias in module.nodes(ast.alias):
        if alias.name == "*" and module.function_of(alias):
            message = "Python 3 allows `import *` only at the top level; name what is imported"
            yield file.finding(alias, "scope", message)
    if any(reference.dotted in _OTHER_DRAWS for reference in module.references):
        for reference in module.references:
            seeding = module.call_of(reference.node)
            if reference.dotted == "random.seed" and seeding and seeding.args:
                yield file.finding(
                    seeding,
                    "random",
                    "from the same seed, Python 3 shuffles and draws integers otherwise; if an "
                    "earlier split or order matters, save it on Python 2 and load it",
                )


def _comprehensions(file: Python2File) -> Iterator[Finding]:
    module = file.module
    for node in module.nodes(ast.ListComp):
        inner = module.index.scopes[node]
        outer = inner.parent
        assert outer
        for word in inner.bindings:
            if use := _first_use_after(module, node, word, outer):
                yield file.finding(
                    use,
                    "scope",
                    f"on Python 2, `{word}` here was the last value of the comprehension in line "
                    f"{node.lineno}, which no longer sets it; assign the value that is meant",
                )
        if isinstance(outer.node, ast.ClassDef):
            names = (each for each in module.walk(node) if isinstance(each, ast.Name))
            for name in (each for each in names if module.scope_of(each) is inner):
                if name.id in outer.bindings and name.id not in inner.bindings:
                    message = f"a comprehension no longer sees `{name.id}` of its class; use a loop"
                    yield file.finding(name, "scope", message)


def _first_use_after(module: Module, node: ast.AST, word: str, scope: Scope) -> ast.Name | None:
    """The first that reads `word` as `node` left it."""
    for use in sorted(module.names(word), key=start_of):
        is_read = isinstance(use.ctx, ast.Load) or isinstance(module.parent(use), ast.AugAssign)
        if not is_read or start_of(use) < end_of(node) or _are_exclusive(module, node, use):
            continue
        seen_from = module.scope_of(use)
        while isinstance(seen_from.node, ast.ListComp) and word not in seen_from.bindings:
            seen_from = seen_from.parent or scope
        if seen_from is scope:
            later = (b for b in module.flow.reaching(use) if start_of(b) > start_of(node))
            is_assigned = module.flow.statement_of(node) in map(
                module.flow.statement_of, module.flow.reaching(use)
            )
            if not any(start_of(each) < start_of(use) for each in later) and not (
                is_assigned and isinstance(node, ast.ListComp)
            ):
                return use
    return None


def _are_exclusive(module: Module, first: ast.AST, second: ast.AST) -> bool:
    """Whether they are in two branches of one `if`."""
    around = [first, *module.ancestors(first)]
    return any(
        isinstance(branch, ast.If)
        and any(each in branch.body for each in around)
        and any(each in branch.orelse for each in module.ancestors(second))
        for branch in around
    )


def _handlers(file: Python2File) -> Iterator[Finding]:
    module = file.module
    for handler in module.nodes(ast.ExceptHandler):
        if handler.name is None or handler.type is None:
            continue
        if use := _first_use_after(module, handler, handler.name, module.scope_of(handler.body[0])):
            message = f"`{use.id}` now ends with its except block; assign it to another name there"
            yield file.finding(use, "scope", message)
        if hasattr(builtins, getattr(handler.type, "id", "")):
            for node in module.walk(handler):
                match node:
                    case ast.Attribute(ast.Name(handler.name), "message"):
                        message = f"exceptions have no message now; write str({handler.name})"
                        yield file.finding(node, "name", message)


def _ordered_nones(file: Python2File) -> Iterator[Finding]:
    """`best = None`, and then `score > best` with no test for it."""
    module = file.module
    for node in module.nodes(ast.Compare):
        sides = [node.left, *node.comparators] if isinstance(node.ops[0], _ORDERING) else []
        for name in (side for side in sides if isinstance(side, ast.Name)):
            values = map(module.assigned_value, module.flow.reaching(name))
            if any(map(_is_none, values)) and not any(
                _is_test(module, use) for use in module.names(name.id)
            ):
                yield file.finding(
                    node,
                    "none",
                    f"`{name.id}` may be None, which was less than any number and can no longer "
                    "be compared; start from float('-inf')",
                )


def _is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def _is_test(module: Module, use: ast.Name) -> bool:
    user = module.parent(use)
    if isinstance(user, ast.Compare):
        return any(map(_is_none, user.comparators))
    return isinstance(user, ast.BoolOp | ast.If | ast.IfExp | ast.UnaryOp)
