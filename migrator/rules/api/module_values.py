"""TensorFlow modules whose members are chosen out of the codemod's sight."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.knowledge.store import COMPAT
from migrator.knowledge.symbols import has_changed_members
from migrator.rules.api.renaming.spelling import rename
from migrator.rules.base import File, Rewrite, Rule

# These do not look up a member, or name it in a string that `names-in-strings` sees.
_SEE_NO_MEMBER = {
    *("dir", "help", "isinstance", "print", "reload", "repr", "str", "type", "getsourcefile"),
    *("delattr", "setattr", "object", "multiple", "Set", "SmartSet", "spy", "format"),
}


class ModuleValues(Rule):
    name = "module-values"
    summary = "Hands tf.compat.v1 to code that is given a TensorFlow module as a value."
    why_safe = (
        "Whatever name is looked up in the module later, by getattr or through a parameter, has "
        "its TensorFlow 1 meaning there."
    )
    before = """\
import tensorflow as tf


def optimizer(kind):
    return getattr(tf.train, kind + "Optimizer")(0.1)
"""
    after = """\
import tensorflow as tf


def optimizer(kind):
    return getattr(tf.compat.v1.train, kind + "Optimizer")(0.1)
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        for reference in module.tensorflow_references:
            dotted = reference.dotted.partition(".__dict__")[0]
            node = reference.node_for(dotted)
            if node is not None and has_changed_members(dotted) and _escapes(module, node):
                target = (COMPAT + dotted.partition(".")[2]).rstrip(".")
                yield Rewrite(rename(module, reference, node, target, is_module=True))


def _escapes(module: Module, node: ast.AST) -> bool:
    match module.parent(node):
        case ast.Call(func=ast.Name(id="getattr" | "hasattr"), args=[_, name, *_]):
            return not isinstance(name, ast.Constant)
        case ast.Call(func=ast.Name(id=callee) | ast.Attribute(attr=callee)):
            return callee not in _SEE_NO_MEMBER
        case ast.Assign(targets=[ast.Name(id=name) as target]):
            # The uses of a plain alias are renamed one by one.
            owner = module.scope_of(target)
            is_member = isinstance(owner.node, ast.ClassDef)
            return is_member or module.meaning(owner.bindings.get(name, [target])) is None
        case ast.IfExp(test=test):
            return node is not test
        case ast.Attribute() | ast.Assign() | ast.Dict() | ast.List() | ast.Tuple():
            return True
        case ast.keyword() | ast.arguments() | ast.Return():
            return True
    return False
