"""Describes a mismatch for a person: both source lines and both values."""

from migrator.recording.events import (
    Event,
    ExpectedError,
    FinalValue,
)
from migrator.recording.reading import TestRun
from migrator.recording.values import Value
from migrator.verify.compare.faults import Mismatch
from migrator.verify.compare.values import RecordedValues, form
from migrator.verify.model import Divergence, Observation, Statement


def describe(
    mismatch: Mismatch, old: tuple[Statement, TestRun], new: tuple[Statement, TestRun]
) -> Divergence:
    """`old` and `new` are each the source of a tree and a run of the test in it."""
    found = mismatch.fault.difference
    before = (
        _observation(mismatch.old, found.old if found else None, *old) if mismatch.old else None
    )
    after = _observation(mismatch.new, found.new if found else None, *new) if mismatch.new else None
    if found is None:
        return Divergence(before, after)
    return Divergence(before, after, found.index, found.old_element, found.new_element, found.error)


def _observation(event: Event, value: Value, statement: Statement, run: TestRun) -> Observation:
    values = RecordedValues(run.values_file)
    value = value or getattr(event, "value", None)
    if value:
        shown = values.show(value)
    elif isinstance(event, ExpectedError):
        shown = f"{event.raised[0]}: {event.message[:200]}" if event.raised else ""
    else:
        shown = ", ".join(map(values.show, getattr(event, "operands", ())))
    path, (dtype, shape) = event.place.path, form(value)
    line, source = statement(path, event.place.line)
    what = "variable" if isinstance(event, FinalValue) else event.name
    return Observation(path, line, source, what, shown, dtype, shape if dtype else None)
