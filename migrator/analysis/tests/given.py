"""What a function has from the fixtures and hooks of pytest that run around it."""

import ast

from msgspec import Struct, field

from migrator.analysis.calls.summary import Summary
from migrator.analysis.names.module import Module
from migrator.analysis.tests.scaffolds import handle_name


class Given(Struct):
    """Values are named `parameter` or `self.field`."""

    handles: set[str] = field(default_factory=set)  # Sessions and graphs.
    tensors: set[str] = field(default_factory=set)  # What may hold some.
    code: list[tuple[str, Summary]] = field(default_factory=list)  # But for its scaffolding.


def is_given(module: Module, node: ast.AST, names: set[str]) -> bool:
    """Whether `node` is one of these fields, or may be one of these parameters."""
    if not names or handle_name(node) not in names:
        return False
    return not isinstance(node, ast.Name) or any(
        isinstance(binding, ast.arg) for binding in module.flow.reaching(node)
    )
