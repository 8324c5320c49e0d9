"""Names each string of a file in a way that survives edits elsewhere in it."""

import ast
from collections import Counter
from collections.abc import Iterator

from migrator.model.ids import (
    join_id,
)


def named_strings(tree: ast.Module) -> Iterator[tuple[ast.Constant, tuple[str, str, int]]]:
    """Each with its function or class, its text, and how many there have that text before it."""
    counts: Counter[tuple[str, str]] = Counter()
    waiting: list[tuple[ast.AST, str]] = [(tree, "")]
    while waiting:
        node, owner = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            owner = join_id(owner, node.name)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node, (owner, node.value, counts[owner, node.value])
            counts[owner, node.value] += 1
        elif not isinstance(node, ast.JoinedStr):
            waiting += [(child, owner) for child in reversed(list(ast.iter_child_nodes(node)))]
