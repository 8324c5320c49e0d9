"""Joins the surveys of several programs that share files."""

from dataclasses import replace
from typing import Any

from migrator.recording.survey import Making, Note, Ran, Surveyed


def joined(surveys: list[Surveyed]) -> Surveyed:
    """As if they had run one after the other."""
    whole = replace(surveys[0], notes={}, elements=[], slots=[])
    time = 0
    for survey in surveys:
        start = len(whole.elements)
        whole.elements += [
            replace(e, variables=_moved(e.variables, start)) for e in survey.elements
        ]
        whole.slots += survey.slots
        for path, notes in survey.notes.items():
            known = whole.notes.setdefault(path, {})
            for key, note in notes.items():
                moved = _moved_note(note, start, time)
                known[key] = _both(known[key], moved) if key in known else moved
        time += sum(map(len, survey.notes.values()))
    return whole


def _moved(numbers: Any, by: int) -> Any:
    if isinstance(numbers, dict):
        return {key: _moved(each, by) for key, each in numbers.items()}
    if isinstance(numbers, list):
        return [_moved(each, by) for each in numbers]
    return None if numbers is None else numbers + by


def _moved_note(note: Note, by: int, later: int) -> Note:
    return replace(
        note,
        time=note.time + later,
        made=[
            Making(_moved(m.variables, by), _moved(m.instance, by), m.invocation + later)
            for m in note.made
        ],
        runs=[Ran(*_moved([r.fed, r.listed, r.variables, r.summaries], by)) for r in note.runs],
        **{
            name: _moved(getattr(note, name), by)
            for name in ("layout", "elements", "summaries", "trained")
        },
    )


def _both(first: Note, second: Note) -> Note:
    lists = ("elements", "made", "summaries", "trained", "runs")
    return replace(
        first,
        count=first.count + second.count,
        is_late=first.is_late and second.is_late,
        layout=second.layout if first.layout is None else first.layout,
        types=list(dict.fromkeys(first.types + second.types)),
        forms=list(dict.fromkeys(first.forms + second.forms)),
        builds_flow=first.builds_flow or second.builds_flow,
        is_sparse=first.is_sparse or second.is_sparse,
        rounds=first.rounds or second.rounds,
        **{name: getattr(first, name) + getattr(second, name) for name in lists},
    )
