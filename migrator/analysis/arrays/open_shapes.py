"""Where a test leaves the size of a tensor unknown."""

import ast
import re

from migrator.analysis.flow.origins import Supplier, Suppliers
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project

_NONE = re.compile(r"\bNone\b")


def may_be_open(project: Project, module: Module, shape: ast.expr | None) -> bool:
    if shape is None:
        return True
    origins, seen = Suppliers(project, _NONE), set()
    waiting = [Supplier(module, shape)]
    while waiting:
        for origin in origins.of(waiting.pop()):
            if origin not in seen:
                seen.add(origin)
                if isinstance(origin.node, ast.Constant) and origin.node.value is None:
                    return True
                waiting += (Supplier(origin.module, part) for part in _parts(*origin[:2]))
    return False


def _parts(module: Module, node: ast.AST) -> list[ast.AST]:
    """What the sizes in `node` may be taken from."""
    match node:
        case ast.arg():  # A decorator may give it its values.
            return [
                d for each in module.ancestors(node) for d in getattr(each, "decorator_list", ())
            ]
        case ast.Attribute():  # Such as `array.shape`, which is whole.
            return []
        case ast.Subscript(whole):
            return [whole]
        case ast.Call(_, arguments, keywords):
            return [*arguments, *keywords]
    return list(ast.iter_child_nodes(node))
