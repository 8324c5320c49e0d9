"""The errors that a test expects."""

import ast

from migrator.analysis.flow.values import Values
from migrator.analysis.names.references import callee_name


def expected_error(values: Values, node: ast.AST) -> ast.expr | None:
    """What `assertRaises(...)` or `pytest.raises(...)` expects, if `node` is such a call."""
    if not isinstance(node, ast.Call):
        return None
    method = values.own_method(node)
    if method == "assertRaisesOpError":
        return node.func
    is_raises = callee_name(values.module, node) == "pytest.raises"
    if is_raises or method.startswith("assertRaises"):
        return node.args[0] if node.args else node
    return None


def is_op_error(values: Values, expected: ast.expr | None) -> bool:
    """Whether `expected` is what running an op raises."""
    if expected is None:
        return False
    name = values.tensorflow_name(expected)
    is_method = values.own_method(expected) == "assertRaisesOpError"
    return is_method or name.startswith("errors.") or name == "OpError"
