"""Renames plain aliases of other libraries, under any import style."""

import ast
from collections.abc import Iterator, Mapping

from migrator.analysis.names.module import Module, Reference
from migrator.analysis.names.scopes import bound_name
from migrator.rules.api.renaming.imports import needs_pass
from migrator.rules.base import Rewrite
from migrator.syntax.edits import Edit, Part, Symbol, rename_attribute, replace
from migrator.syntax.imports import rewrite_import


def steps_to(module: Module, names: Mapping[str, object]) -> Iterator[tuple[Reference, ast.expr]]:
    """Each place that spells one of `names`, which have two parts: `numpy.float`."""
    for reference in module.references:
        name = ".".join(reference.dotted.split(".", 2)[:2])
        node = reference.node_for(name) if name in names else None
        if node is not None and isinstance(getattr(node, "ctx", None), ast.Load):
            yield reference, node


def rename_aliases(module: Module, names: Mapping[str, str]) -> Iterator[Rewrite]:
    """`names` maps old dotted names to new ones; `builtins.x` is the builtin."""
    for reference, node in steps_to(module, names):
        # A name that is imported or assigned gets its new meaning where it is bound.
        if isinstance(node, ast.Attribute) or not reference.bindings:
            yield Rewrite.of(_rename(module, node, names[module.resolve(node) or ""]))
    for statement in module.nodes(ast.ImportFrom):
        old = [alias for alias in statement.names if module.imported(alias) in names]
        if old:
            lines = _imports([(bound_name(a), names[module.imported(a)]) for a in old])
            leave_pass = needs_pass(module, statement)
            added = [[line] for line in lines]
            yield Rewrite.of(
                rewrite_import(module.source, statement, old, added, leave_pass=leave_pass)
            )


def _rename(module: Module, node: ast.expr, target: str) -> Edit:
    home, _, attribute = target.partition(".")
    if isinstance(node, ast.Attribute) and attribute and module.resolve(node.value) == home:
        return rename_attribute(module.source, node, attribute)
    return replace(module.source, node, _spell(module, node, target))


def _spell(module: Module, node: ast.expr, target: str) -> Part:
    home, _, attribute = target.rpartition(".")
    if home != "builtins":
        return Symbol(home, attribute, node) if home else Symbol(target, "", node)
    is_shadowed = module.scope_of(node).owner(attribute) or "*" in module.index.top.bindings
    return Symbol(home, attribute, node) if is_shadowed else attribute


def _imports(bindings: list[tuple[str, str]]) -> list[str]:
    clauses: dict[str, list[str]] = {}
    for name, target in bindings:
        home, _, last = target.rpartition(".")
        if (home, last) != ("builtins", name):
            clauses.setdefault(home, []).append(last if last == name else f"{last} as {name}")
    return [
        (f"from {home} " if home else "") + f"import {', '.join(names)}"
        for home, names in clauses.items()
    ]
