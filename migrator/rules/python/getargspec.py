"""`inspect.getargspec`, which Python 3.11 removed."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import bound_name
from migrator.rules.api.renaming.aliases import steps_to
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.source.edits import rename_attribute, replace
from migrator.source.imports import rewrite_import

_OLD = "inspect.getargspec"


class Getargspec(Rule):
    name = "getargspec"
    summary = "Replaces inspect.getargspec by inspect.getfullargspec."
    why_safe = (
        "The new result starts with the same four fields. Where it is unpacked or passed on, a "
        "small function written into the file cuts it to those four, under their old names."
    )
    mechanical = True
    tensorflow = False
    before = """\
import inspect

names = inspect.getargspec(lambda x, y: x).args
"""
    after = """\
import inspect

names = inspect.getfullargspec(lambda x, y: x).args
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        for reference, node in steps_to(module, {_OLD: None}):
            if isinstance(node, ast.Attribute) and _reads_a_common_field(module, node):
                yield Rewrite.of(rename_attribute(source, node, "getfullargspec"))
            elif isinstance(node, ast.Attribute) or not reference.bindings:
                yield Rewrite.of(replace(source, node, helper("getargspec")))
        for statement in module.nodes(ast.ImportFrom):
            if old := [alias for alias in statement.names if module.imported(alias) == _OLD]:
                added = [(f"{bound_name(alias)} = ", helper("getargspec")) for alias in old]
                yield Rewrite.of(rewrite_import(source, statement, old, added))


def _reads_a_common_field(module: Module, function: ast.expr) -> bool:
    call = module.call_of(function)
    match call and module.parent(call):
        case ast.Attribute(attr="args" | "varargs" | "defaults"):
            return True
        case ast.Subscript(slice=ast.Constant(value=0 | 1 | 2 | 3)):
            return True
    return False
