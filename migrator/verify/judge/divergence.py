"""Describes a mismatch for a person: both source lines and both values."""

import ast
import tokenize
from pathlib import Path

from migrator.recording.events import (
    Event,
    ExpectedError,
    FinalValue,
)
from migrator.recording.reading import TestRun
from migrator.recording.values import Value
from migrator.verify.compare.faults import Mismatch
from migrator.verify.compare.values import RecordedValues, form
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


def _observation(event: Event, value: Value, root: Path, run: TestRun) -> Observation:
    values = RecordedValues(run.values_file)
    value = value or getattr(event, "value", None)
    if value:
        shown = values.show(value)
    elif isinstance(event, ExpectedError):
        shown = f"{event.raised[0]}: {event.message[:200]}" if event.raised else ""
    else:
        shown = ", ".join(map(values.show, getattr(event, "operands", ())))
    path, (dtype, shape) = event.place.path, form(value)
    line, source = statement_at(root / path, event.place.line)
    what = "variable" if isinstance(event, FinalValue) else event.name
    return Observation(path, line, source, what, shown, dtype, shape if dtype else None)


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
