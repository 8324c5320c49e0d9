"""Tells whether a file imports TensorFlow, and which switches it throws."""

import ast
import re

from migrator.analysis.names.module import Module

_IMPORT = re.compile(
    r"\b(?:from|import)\s+(?:[\w.]+(?: as \w+)?,\s*)*"
    r"(?:tensorflow\w*|tf_\w+)\b"
)
IMPORTS_KERAS = re.compile(
    r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+|import[ \t]+(?:[\w.]+(?: as \w+)?,[ \t]*)*)keras\b"
)
_IMPORTED = re.compile(r"""__name__ *(!=|not in)|__main__["'] *!=|^not +\(?__name__""")
_SWITCH = re.compile(
    r"(en|dis)able_(v2_behavior|eager_execution|resource_variables|control_flow_v2"
    r"|v2_tensorshape|tensor_equality)"
)


def imports_tensorflow(text: str) -> bool:
    """Whether the text imports TensorFlow, a package that is named after it, or Keras."""
    return bool(_IMPORT.search(text) or ("keras" in text and IMPORTS_KERAS.search(text)))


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
        test = module.source.code(statement.test) if isinstance(statement, ast.If) else ""
        if isinstance(statement, ast.If) and "__main__" in test and not _IMPORTED.search(test):
            return statement
    return None
