"""Tells where the device that a test's session chose can make a difference."""

import ast
import re

from migrator.analysis.names.module import Module
from migrator.knowledge.effects import public_name

# On a GPU these give zeros or NaN for an index out of range, where the CPU raises.
_CHECKS_INDICES = re.compile(
    r"gather|scatter|segment|embedding_lookup|sparse_softmax_cross_entropy|sparse_categorical"
    r"|reverse_sequence|bincount|dynamic_(partition|stitch)|in_top_k"
)
_EXPECTS_ERROR = re.compile(r"assertRaises|raises$")
_BUILD_NOTHING = re.compile(r"run|eval|evaluate|assert(?!Raises)\w+|\w+_initializer")
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Subscript, ast.Compare, ast.AugAssign, ast.For)


def may_build_under(module: Module, session: ast.Call) -> bool:
    """Whether ops may be built while the session is entered. Its device applies to no others."""
    item = module.parent(session)
    block = module.parent(item) if isinstance(item, ast.withitem) else None
    if not isinstance(block, ast.With) or block.items[-1] is not item:
        return True
    return any(_may_build(module, node) for part in block.body for node in module.walk(part))


def expects_index_error(module: Module, function: ast.AST) -> bool:
    """Whether `function` expects an error, and has an op that checks indices only on the CPU."""
    # Not only callees: a test may list the ops that it tries.
    names = [node for node in module.walk(function) if isinstance(node, ast.Name | ast.Attribute)]
    return any(_EXPECTS_ERROR.match(getattr(name, "attr", "")) for name in names) and any(
        _CHECKS_INDICES.search(public_name(module.resolve(name) or "") or "") for name in names
    )


def _may_build(module: Module, node: ast.AST) -> bool:
    match node:
        case ast.Call(callee):
            is_numpy = (module.resolve(callee) or "").startswith("numpy.")
            return not is_numpy and not _BUILD_NOTHING.fullmatch(getattr(callee, "attr", ""))
        case ast.UnaryOp(operand=ast.Constant()):
            return False
    return isinstance(node, (*_OPERATIONS, ast.Yield))
