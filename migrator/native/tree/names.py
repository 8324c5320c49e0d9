"""Which scope a name belongs to, and what a statement reads and writes."""

import ast
import builtins
import keyword
import re
from collections.abc import Container, Iterator
from itertools import count

from migrator.native.tree.forest import Forest
from migrator.native.tree.origins import BLOCKS, is_compound

Scope = ast.Module | ast.FunctionDef
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
LOOPS = (ast.For, ast.While)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_RESERVED = {*keyword.kwlist, *dir(builtins), "tf", "np", "keras", "self"}


def scope_of(forest: Forest, node: ast.AST) -> Scope:
    found = forest.enclosing(node, (ast.FunctionDef, ast.Module))
    assert isinstance(found, ast.FunctionDef | ast.Module)
    return found


def class_of(forest: Forest, scope: ast.AST) -> ast.ClassDef | None:
    """Of which it is a method."""
    parent = forest.parent(scope)
    is_method = isinstance(scope, ast.FunctionDef) and parameters_of(scope)[:1] == ["self"]
    return parent if is_method and isinstance(parent, ast.ClassDef) else None


def parameters_of(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    own = function.args
    listed = [*own.posonlyargs, *own.args, own.vararg, *own.kwonlyargs, own.kwarg]
    return [each.arg for each in listed if each]


def blocks_of(statement: ast.AST) -> Iterator[list[ast.stmt]]:
    for name in BLOCKS if is_compound(statement) or isinstance(statement, ast.Module) else ():
        if name == "handlers":
            yield from (handler.body for handler in getattr(statement, name, ()))
        elif hasattr(statement, name):
            yield getattr(statement, name)


def statements_in(node: ast.AST) -> Iterator[ast.stmt]:
    """At any depth and in the order of the text, but not inside other definitions."""
    for block in blocks_of(node):
        for statement in list(block):
            yield statement
            if not isinstance(statement, DEFINITIONS):
                yield from statements_in(statement)


def own_parts(statement: ast.stmt) -> Iterator[ast.AST]:
    """All of a simple statement, and the header of a compound one. Values before targets."""
    if isinstance(statement, DEFINITIONS):
        return
    fields = [(n, v) for n, v in ast.iter_fields(statement) if n not in (*BLOCKS, "cases")]
    for _, value in sorted(fields, key=lambda field: field[0].startswith("target")):
        for each in value if isinstance(value, list) else [value]:
            yield from ast.walk(each) if isinstance(each, ast.AST) else ()


def nodes_in(scope: ast.AST) -> Iterator[ast.AST]:
    return (node for statement in statements_in(scope) for node in own_parts(statement))


def bound_in(forest: Forest, scope: Scope) -> set[str]:
    found = set(parameters_of(scope)) if isinstance(scope, ast.FunctionDef) else set()
    outer: set[str] = set()
    for statement in statements_in(scope):
        if isinstance(statement, DEFINITIONS):
            found.add(statement.name)
        elif isinstance(statement, ast.Global | ast.Nonlocal):
            outer.update(statement.names)
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            found.update((a.asname or a.name).partition(".")[0] for a in statement.names)
        found.update(each.name or "" for each in getattr(statement, "handlers", ()))
        found.update(
            node.id
            for node in own_parts(statement)
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)
            if not is_inner(forest, node)
        )
    return found - outer


def is_inner(forest: Forest, name: ast.Name) -> bool:
    """Whether a comprehension or a lambda around it binds it."""
    for outer in forest.ancestors(name):
        if isinstance(outer, ast.stmt):
            break
        targets = (n for each in getattr(outer, "generators", ()) for n in ast.walk(each.target))
        bound = parameters_of(outer) if isinstance(outer, ast.Lambda) else []
        first = outer.generators[0].iter if isinstance(outer, COMPREHENSIONS) else None
        if name.id in [*bound, *(each.id for each in targets if isinstance(each, ast.Name))]:
            return first is None or not forest.is_within(name, first)
    return False


def scopes_around(forest: Forest, node: ast.AST) -> list[Scope]:
    """The nearest first."""
    return [e for e in forest.ancestors(node) if isinstance(e, ast.FunctionDef | ast.Module)]


def owner_of(forest: Forest, name: ast.Name) -> Scope | None:
    return next((s for s in scopes_around(forest, name) if name.id in bound_in(forest, s)), None)


def words_in(node: ast.AST) -> set[str]:
    """Every name that is used or bound anywhere below it."""
    found = (getattr(n, field, None) for n in ast.walk(node) for field in ("id", "name", "asname"))
    parameters = (each.arg for each in ast.walk(node) if isinstance(each, ast.arg))
    return {word for word in (*found, *parameters) if isinstance(word, str)}


def attributes_in(node: ast.AST) -> set[str]:
    found = {each.attr for each in ast.walk(node) if _is_on_self(each)}  # type: ignore[attr-defined]
    classes = (each for each in ast.walk(node) if isinstance(each, ast.ClassDef))
    return found | {m.name for each in classes for m in each.body if isinstance(m, ast.FunctionDef)}


def _is_on_self(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"


def fresh(wanted: str, taken: Container[str]) -> str:
    wanted = re.sub(r"\W+", "_", wanted).strip("_") or "value"
    wanted = f"layer_{wanted}" if wanted[0].isdigit() else wanted
    options = (f"{wanted}_{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in options if name not in taken and name not in _RESERVED)


def last_word(node: ast.AST) -> str:
    """Of a name or an attribute."""
    return getattr(node, "id", None) or getattr(node, "attr", None) or ""
