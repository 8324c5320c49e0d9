"""Rewrites the import statements that would fail, or bind the wrong thing, on TensorFlow 2."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from msgspec import Struct, field

from migrator.analysis.names.import_habits import is_taken_from
from migrator.analysis.names.module import Module, is_within
from migrator.analysis.names.scopes import bound_name
from migrator.analysis.versions.fallbacks import expects_absence
from migrator.knowledge import homes, store
from migrator.knowledge.overrides.moves import HIDDEN_PACKAGES
from migrator.knowledge.standalone import is_standalone
from migrator.knowledge.successor import Area, OldName, Successor
from migrator.rules.api.renaming import spelling
from migrator.rules.api.renaming.uses import Use, gone, is_ours, new_meaning, symbol_in
from migrator.rules.base import File
from migrator.source.edits import Edit, Template
from migrator.source.imports import rewrite_import
from migrator.source.statements import insert_after, owns_lines


class NewImports(Struct):
    """What takes the place of some names of one statement."""

    statement: ast.Import | ast.ImportFrom
    symbols: list[OldName] = field(default_factory=list)
    dropped: list[ast.alias] = field(default_factory=list)
    from_imports: dict[str, list[str]] = field(default_factory=dict)
    others: list[Template] = field(default_factory=list)
    assignments: dict[str, Template] = field(default_factory=dict)  # For what cannot be imported.
    targets: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def bind(self, name: str, target: str, is_module: bool) -> None:
        self.targets.append(target)
        package, _, last = target.rpartition(".")
        clause = last if last == name else f"{last} as {name}"
        if target.startswith("_") or (package and not homes.is_importable(package)):
            self.assignments[name] = [spelling.spell(target, self.statement, is_module)]
        elif package:
            self.from_imports.setdefault(package, []).append(clause)
        else:
            self.others.append([f"import {clause}"])

    def edits(self, file: File) -> list[Edit]:
        module = file.module
        lines = [f"from {home} import {', '.join(n)}" for home, n in self.from_imports.items()]
        added: list[Template] = [*([line] for line in lines), *self.others]
        assignments: list[Template] = [[f"{n} = ", *v] for n, v in self.assignments.items()]
        moved = []
        if last := self._last_import_below(file):
            assignments[0] = ["\n", *assignments[0]]
            moved = [insert_after(file.source, last, assignment) for assignment in assignments]
        else:
            added += assignments
        leave_pass = needs_pass(module, self.statement)
        edit = rewrite_import(
            file.source, self.statement, self.dropped, added, leave_pass=leave_pass
        )
        return [edit, *moved]

    def _last_import_below(self, file: File) -> ast.stmt | None:
        """The end of the imports that follow, if the assignments can wait until then."""
        module, body = file.module, file.module.tree.body
        if not self.assignments or module.parent(self.statement) is not module.tree:
            return None
        start, end = file.source.span(self.statement)
        if "#" in file.source.text[start : file.source.line_end(end)]:
            return None  # The comment belongs with it.
        bindings = module.index.top.bindings
        # An import below could rebind the name, or come back to this file for it.
        if "*" in bindings or any(
            len(bindings[name]) > 1
            or _is_exported(module, name)
            or is_taken_from(file.project, module.path, name)
            for name in self.assignments
        ):
            return None
        below = body[body.index(self.statement) + 1 :]
        run = list(takewhile(lambda each: isinstance(each, ast.Import | ast.ImportFrom), below))
        return run[-1] if run and owns_lines(file.source, run[-1]) else None


def needs_pass(module: Module, statement: ast.stmt) -> bool:
    """Whether the block could be empty without `statement`, if its other bindings go too."""
    if module.parent(statement) is module.tree:
        return False
    block = module.flow.block_of(statement)
    removable = (ast.Import, ast.ImportFrom, ast.Assign)
    return statement is block[-1] and all(isinstance(other, removable) for other in block)


def is_needed(module: Module, binding: ast.AST, name: str, uses: Sequence[Use]) -> bool:
    """Whether anything still looks up `name`, which `binding` binds, after the migration."""
    if any(use.keeps_binding for use in uses) or _is_exported(module, name):
        return True
    # A name with several meanings is no reference, so `uses` would not show it.
    owner = module.scope_of(binding).owner(name)
    return name != "*" and owner is not None and len(owner.bindings[name]) > 1


def _is_exported(module: Module, name: str) -> bool:
    """Whether code outside the project may look `name` up in this file."""
    return module.path.endswith("__init__.py") or any(
        isinstance(node, ast.Constant) and node.value == name
        for binding in module.index.top.bindings.get("__all__", [])
        for node in module.walk(module.flow.statement_of(binding))
    )


def rewrite_imports(file: File, uses: Mapping[ast.AST, Sequence[Use]]) -> Iterator[NewImports]:
    """`uses` has the outcome of every reference, by the node that binds its first name."""
    module = file.module
    statements: list[ast.Import | ast.ImportFrom] = [*module.nodes(ast.Import)]
    for statement in statements + module.nodes(ast.ImportFrom):
        new = NewImports(statement)
        for alias in statement.names:
            dotted = _imported(module, statement, alias)
            symbol = symbol_in(file, dotted) if is_ours(dotted) else None
            if symbol and new_meaning(file, dotted) != dotted:
                new.symbols.append(symbol)
                _replace(file, new, alias, dotted, uses.get(alias, ()))
            elif symbol and symbol.is_unknown and not expects_absence(module, statement):
                new.symbols.append(symbol)
                new.problems.append(gone(dotted))
            elif _is_shadowed(statement, alias, dotted):
                new.symbols.append(OldName(dotted, Area.PUBLIC, (Successor(dotted),)))
                _replace(file, new, alias, dotted, uses.get(alias, ()))
        if new.symbols:
            yield new


def _is_shadowed(statement: ast.Import | ast.ImportFrom, alias: ast.alias, dotted: str) -> bool:
    if isinstance(statement, ast.Import):
        return dotted.startswith("tensorflow.") and homes.is_shadowed(dotted)
    if f"{statement.module}.{alias.name}" in HIDDEN_PACKAGES:
        return True
    is_public = is_within(dotted, "tensorflow") and dotted.removeprefix(store.ROOT) in store.v2()
    return is_public and alias.name != "*" and homes.is_shadowed(statement.module or "")


def _imported(module: Module, statement: ast.stmt, alias: ast.alias) -> str:
    if isinstance(statement, ast.Import):
        return module.imported(alias) if is_standalone(alias.name) else alias.name
    if alias.name == "*":
        return module.imported(alias).removesuffix(".*")
    return module.meaning([alias]) or ""


def _is_public_enough(file: File, alias: ast.alias, uses: Sequence[Use]) -> bool:
    """Whether all that is ever taken from a module of Keras is the same in the public one."""
    kept, name = [use for use in uses if use.keeps_binding], bound_name(alias)
    return (
        bool(kept)
        and all(use.is_public_keras for use in kept)
        and not is_needed(file.module, alias, name, ())
        and not is_taken_from(file.project, file.module.path, name)
    )


def _replace(
    file: File, new: NewImports, alias: ast.alias, dotted: str, uses: Sequence[Use]
) -> None:
    module, name = file.module, bound_name(alias)
    target = new_meaning(file, dotted)
    needed = is_needed(module, alias, name, uses)
    if target is None and (needed or not uses) and expects_absence(module, new.statement):
        new.problems.append(gone(dotted))
        return
    new.dropped.append(alias)
    if isinstance(new.statement, ast.Import) and not alias.asname and not is_standalone(dotted):
        new.others.append(["import tensorflow"])  # All that it bound.
    elif name == "*":
        if target and homes.is_importable(target) and needed:
            new.from_imports[target] = ["*"]
            new.targets.append(target)
        elif target is None:
            new.problems.append(gone(dotted))
    elif target and (needed or not (uses or homes.packages(target))):
        public = homes.public_keras(target)
        if public and _is_public_enough(file, alias, uses):
            target = public
        new.bind(name, target, new.symbols[-1].is_module)
    elif needed:
        new.assignments[name] = spelling.removed(dotted)
        new.problems.append(gone(dotted))
