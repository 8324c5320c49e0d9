"""An original that ran in a graph and eagerly, beside a migrated test that runs in one mode."""

from collections.abc import Iterable, Iterator, Sequence

from migrator.recording.events import (
    Check,
    Event,
    ExpectedError,
    Place,
)
from migrator.recording.reading import TestRun
from migrator.verify.compare.faults import Fault, Mismatch

_BOTH = {"graph", "eager"}


def lost_passes(
    old: TestRun, new: TestRun, old_events: Sequence[Event], new_events: Sequence[Event]
) -> Iterator[Mismatch]:
    """A pass through a traced function is a graph pass, if each check is made as often."""
    if old.passes.both_at is None or new.passes.both_at is not None:
        return
    is_eager, has_a_graph = "eager" in new.passes.modes, _builds_a_graph(new)
    if is_eager and has_a_graph and len(_checks(new_events)) >= len(_checks(old_events)):
        return
    both = Event(Place(*old.passes.both_at), "both modes")
    lost = "its eager pass" if not is_eager else "a pass" if has_a_graph else "its graph pass"
    reason = f"the test lost {lost}: {both.place} ran in both modes, and now runs in one"
    yield Mismatch(both, None, Fault(reason, in_text=True))


def has_a_twin(run: TestRun, others: Iterable[TestRun]) -> bool:
    """Whether another test makes the same checks in the other mode, as a parameter can choose."""
    return bool(run.passes.check_statements) and any(
        other.passes.check_statements == run.passes.check_statements
        and {_mode(run), _mode(other)} == _BOTH
        for other in others
    )


def lost_twin_pass(old: TestRun, new: TestRun, old_events: Sequence[Event]) -> Iterator[Mismatch]:
    """For an original that has a twin."""
    is_lost = not _builds_a_graph(new) if _mode(old) == "graph" else "eager" not in new.passes.modes
    for check in _checks(old_events)[:1] if is_lost else ():
        reason = (
            f"the test lost its {_mode(old)} pass: {check.place} ran in both modes, "
            "as two tests, and this one has changed its mode"
        )
        yield Mismatch(check, None, Fault(reason, in_text=True))


def _mode(run: TestRun) -> str:
    return "graph" if "graph" in run.passes.used else "eager" if "eager" in run.passes.modes else ""


def _builds_a_graph(run: TestRun) -> bool:
    return "graph" in run.passes.used or "traced" in run.passes.modes


def _checks(events: Sequence[Event]) -> list[Event]:
    return [
        e for e in events if type(e) is ExpectedError or (type(e) is Check and not e.of_library)
    ]
