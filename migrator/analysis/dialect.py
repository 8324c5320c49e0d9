"""Tells which TensorFlow a file was written for, and which switches it throws."""

import ast
import re

from migrator import tables
from migrator.analysis.module import Module, is_within
from migrator.analysis.scopes import Function

_V1_METHODS = ("test_session", "make_one_shot_iterator", "make_initializable_iterator")
_IMPORT = re.compile(
    r"\b(?:from|import)\s+(?:[\w.]+(?: as \w+)?,\s*)*"
    r"(?:tensorflow\w*|tf_\w+|keras|sonnet|tflearn|tensor2tensor|tensorpack|gpflow|edward)\b"
)
_SWITCH = re.compile(
    r"(en|dis)able_(v2_behavior|eager_execution|resource_variables|control_flow_v2"
    r"|v2_tensorshape|tensor_equality)"
)


def is_tensorflow_2(module: Module, notebook: bool) -> bool:
    """Whether nothing in the file needs TensorFlow 1, and something in it needs 2.

    A notebook needs no such proof: one without a name of TensorFlow 1 cannot run a graph.
    """
    references = module.tensorflow_references
    if any(tables.only_in_v1(reference.dotted) for reference in references):
        return False
    if any(not module.resolve(node) for node in module.attributes(*_V1_METHODS)):
        return False
    imports = [module.imported(alias) for alias in module.nodes(ast.alias)]
    if any(tables.only_in_v1(name) for name in imports):
        return False
    if notebook:
        return "tensorflow.compat.v1" not in imports
    return "tensorflow.compat.v2" in imports or any(
        tables.only_in_v2(reference.dotted) and not _is_guarded(module, reference.node)
        for reference in references
        if not is_within(reference.dotted, "tensorflow.compat")
    )


def imports_tensorflow(text: str) -> bool:
    """Whether the text imports TensorFlow, or a package that is built on it."""
    return bool(_IMPORT.search(text))


def switches(module: Module) -> list[tuple[str, ast.Call]]:
    """The calls that change how the whole process runs, such as `disable_v2_behavior`."""
    found = []
    for reference in module.tensorflow_references:
        name = reference.dotted.rpartition(".")[2]
        if "able_" in name and _SWITCH.fullmatch(name) and (call := module.call_of(reference.node)):
            found.append((name, call))
    return found


def main_guard(module: Module) -> ast.If | None:
    """The `if __name__ == "__main__"` block."""
    for statement in reversed(module.tree.body):
        if isinstance(statement, ast.If) and "__main__" in module.source.code(statement.test):
            return statement
    return None


def _is_guarded(module: Module, node: ast.AST) -> bool:
    """Whether `node` may be for one version only: in a branch, or in a function's `try`."""
    for ancestor in module.ancestors(node):
        if isinstance(ancestor, ast.If | ast.IfExp | ast.Try | ast.BoolOp):
            return True
        if isinstance(ancestor, Function) and "v2" in ancestor.name.lower():
            return True
    return False
