"""The statement at a line of a file or of a notebook's cell, for reports."""

import ast
import tokenize
import warnings
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from migrator.recording.events import CELL_MARK

_SOURCE_SHOWN = 400


def statements_in(
    root: Path, cells: Sequence[tuple[int, str]] | None, path: str, line: int
) -> tuple[int, str]:
    """Its start and its text: versions of Python blame different lines of one statement."""
    if cell := path.partition(CELL_MARK)[2]:
        text = dict(cells or ()).get(int(cell), "")
    else:
        try:
            with tokenize.open(root / path) as file:
                text = file.read()
        except (OSError, SyntaxError, ValueError):
            return line, ""
    first, last = _spans(text).get(line, (line, line))
    source = " ".join(each.strip() for each in text.split("\n")[first - 1 : last])
    return first, source[:_SOURCE_SHOWN]


@lru_cache(16)
def _spans(text: str) -> dict[int, tuple[int, int]]:
    """Of the statements that hold no others, by each of their lines."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError):
        return {}
    simple = (node for node in nodes if isinstance(node, ast.stmt) and not hasattr(node, "body"))
    spans = [(node.lineno, node.end_lineno or node.lineno) for node in simple]
    return {line: span for span in spans for line in range(span[0], span[1] + 1)}
