"""Describes a mismatch for a person: both source lines and both values."""

import ast
import tokenize
from pathlib import Path

from migrator.recording.reading import Record, TestRun
from migrator.verify.compare.faults import Mismatch
from migrator.verify.compare.values import RecordedValues, Value
from migrator.verify.model import Divergence, Observation

_SOURCE_SHOWN = 400


def describe(
    mismatch: Mismatch, old: tuple[Path, TestRun], new: tuple[Path, TestRun]
) -> Divergence:
    """`old` and `new` are each a tree and a run of the test in it."""
    found = mismatch.fault.difference
    before = (
        _observation(mismatch.old, found.old if found else None, *old) if mismatch.old else None
    )
    after = _observation(mismatch.new, found.new if found else None, *new) if mismatch.new else None
    if found is None:
        return Divergence(before, after)
    return Divergence(before, after, found.index, found.old_element, found.new_element, found.error)


def _observation(event: Record, value: Value, root: Path, run: TestRun) -> Observation:
    values = RecordedValues(run.values_file)
    value = value or event.get("value")
    if value:
        shown = values.show(value)
    elif "raised" in event:
        shown = f"{event['raised'][0]}: {event['message'][:200]}" if event["raised"] else ""
    else:
        shown = ", ".join(map(values.show, event.get("operands", ())))
    line, source = statement_at(root / event["path"], event["line"])
    value = value or {}
    shape = tuple(value["shape"]) if "shape" in value else None
    what = "variable" if event["kind"] == "state" else event.get("name", "fetch")
    return Observation(event["path"], line, source, what, shown, value.get("dtype", ""), shape)


def statement_at(path: Path, line: int) -> tuple[int, str]:
    try:
        with tokenize.open(path) as file:
            return statement_in(file.read(), line)
    except (OSError, SyntaxError, ValueError):
        return line, ""


def statement_in(text: str, line: int) -> tuple[int, str]:
    """The start and text of the statement at a line: versions of Python blame different ones."""
    try:
        nodes = ast.walk(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError):
        return line, ""
    first = last = line
    for node in nodes:
        is_simple = isinstance(node, ast.stmt) and not hasattr(node, "body")
        if (
            isinstance(node, ast.stmt)
            and is_simple
            and node.lineno <= line <= (node.end_lineno or 0)
        ):
            first, last = node.lineno, node.end_lineno or line
    source = " ".join(each.strip() for each in text.split("\n")[first - 1 : last])
    return first, source[:_SOURCE_SHOWN]
