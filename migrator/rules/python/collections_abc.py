"""The abstract classes that Python 3.10 took out of `collections`."""

import ast
import collections.abc
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.rules.api.renaming.aliases import rename_aliases, steps_to
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.statements import insert_after

_MOVED = {f"collections.{name}": f"collections.abc.{name}" for name in collections.abc.__all__}


class CollectionsAbc(Rule):
    name = "collections-abc"
    summary = "Takes Mapping, Iterable and their kin from collections.abc."
    why_safe = "They are the same classes, and have been in collections.abc since Python 3.3."
    mechanical = True
    tensorflow = False
    before = """\
import collections

is_mapping = isinstance({}, collections.Mapping)
"""
    after = """\
import collections
import collections.abc

is_mapping = isinstance({}, collections.abc.Mapping)
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        yield from rename_aliases(module, _MOVED)
        # `import collections` alone does not promise the attribute `abc`.
        statements = {
            module.flow.statement_of(binding): None
            for reference, node in steps_to(module, _MOVED)
            for binding in reference.bindings
            if isinstance(node, ast.Attribute) and isinstance(module.parent(binding), ast.Import)
        }
        for statement in statements:
            if not _has_abc(module, statement):
                yield Rewrite.of(insert_after(file.source, statement, ["import collections.abc"]))


def _has_abc(module: Module, statement: ast.stmt) -> bool:
    return any(
        alias.name == "collections.abc"
        for other in module.flow.block_of(statement)
        if isinstance(other, ast.Import)
        for alias in other.names
    )
