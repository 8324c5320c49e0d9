"""Renames plain aliases of other libraries, under any import style."""

import ast
from collections.abc import Callable, Container, Iterator, Mapping

from migrator.analysis.names.module import Module, Reference
from migrator.analysis.names.scopes import bound_name
from migrator.rules.api.renaming.imports import needs_pass
from migrator.rules.base import Rewrite
from migrator.source.edits import Edit, Part, Symbol, rename_attribute, replace
from migrator.source.imports import rewrite_import


def steps_to(module: Module, names: Container[str]) -> Iterator[tuple[Reference, ast.expr]]:
    """Each place that spells one of `names`; the longest, where several start a reference."""
    for reference in module.references:
        name = reference.dotted
        while name and name not in names:
            name = name.rpartition(".")[0]
        node = reference.node_for(name) if name else None
        if node is not None and isinstance(getattr(node, "ctx", None), ast.Load):
            yield reference, node


def imports_of(
    module: Module, names: Container[str]
) -> Iterator[tuple[ast.ImportFrom, list[ast.alias]]]:
    """Each `from` import that has some of `names`."""
    for statement in module.nodes(ast.ImportFrom):
        if old := [alias for alias in statement.names if module.imported(alias) in names]:
            yield statement, old


def respell(
    module: Module, names: Container[str], spell: Callable[[str, ast.AST], list[Part]]
) -> Iterator[Rewrite]:
    """Writes an expression for each of `names`. An import of one becomes an assignment."""
    for reference, node in steps_to(module, names):
        if isinstance(node, ast.Attribute) or not reference.bindings:
            yield Rewrite.of(replace(module.source, node, *spell(module.resolve(node) or "", node)))
    for statement, old in imports_of(module, names):
        added = [[bound_name(a), " = ", *spell(module.imported(a), statement)] for a in old]
        yield Rewrite.of(rewrite_import(module.source, statement, old, added))


def rename_aliases(module: Module, names: Mapping[str, str]) -> Iterator[Rewrite]:
    """`names` maps old dotted names to new ones; `builtins.x` is the builtin."""
    for reference, node in steps_to(module, names):
        # A name that is imported or assigned gets its new meaning where it is bound.
        if isinstance(node, ast.Attribute) or not reference.bindings:
            yield Rewrite.of(_rename(module, node, names[module.resolve(node) or ""]))
    for statement, old in imports_of(module, names):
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
    has_all_at_hand = target.startswith(("numpy.", "pandas.", "scipy."))
    home, _, attribute = target.partition(".") if has_all_at_hand else target.rpartition(".")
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
