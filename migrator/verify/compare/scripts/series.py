"""One run of a script, read into series: all that one statement gave in one place, in order."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum

from migrator.recording.events import (
    Event,
    FinalValue,
    Recomputed,
    RestoredCheckpoint,
    SavedAs,
    SavedModel,
    Step,
)
from migrator.recording.reading import TestRun
from migrator.recording.values import Value
from migrator.verify.compare.values import RecordedValues, form

AT_THE_END = math.inf  # The run of what is read once the script has ended.


class Channel(Enum):
    FETCHED = "fetch"
    SAVED = "checkpoint"
    VARIABLE = "variable"


@dataclass(eq=False)
class Series:
    source: Channel
    key: Hashable  # The same in every run of one side.
    name: str
    part: str = ""
    is_summary: bool = False
    values: list[Value] = field(default_factory=list)  # None for an op.
    events: list[Event] = field(default_factory=list)

    @property
    def is_op(self) -> bool:
        return self.values[0] is None

    @property
    def form(self) -> Hashable:
        return form(self.values[0])

    def run_at(self, index: int) -> float:
        """Past its end, the run after its last."""
        event = self.event_at(index)
        return event.run + (index >= len(self.events)) if isinstance(event, Step) else AT_THE_END

    def event_at(self, index: int) -> Event:
        return self.events[min(index, len(self.events) - 1)]

    @property
    def eager(self) -> bool | None:
        return self.events[0].eager if isinstance(self.events[0], Step) else None

    @property
    def in_keras(self) -> bool:
        return isinstance(self.events[0], Step) and self.events[0].in_keras

    @property
    def variable(self) -> FinalValue | None:
        return self.events[0] if isinstance(self.events[0], FinalValue) else None


@dataclass(eq=False)
class SavedFile:
    kind: str
    path: str
    tensors: dict[str, Series]


class History:
    def __init__(self, run: TestRun) -> None:
        self.run = run
        self.values = RecordedValues(run.values_file)
        self.fetched: dict[Hashable, Series] = {}
        self.saved: list[SavedFile] = []
        self.saved_as: dict[str, str] = {}  # In the last checkpoint, by the variable's name.
        self.variables: list[Series] = []
        self.computed: dict[Hashable, Value] = {}  # From the restored checkpoint, by series.
        self.restore: RestoredCheckpoint | None = None
        assert run.script is not None
        self.summary = run.script
        for event in run.events():
            self._add(event)

    def _add(self, event: Event) -> None:
        match event:
            case Step():
                for each in event.values:
                    key = (*event.place.statement, each.part)
                    if key not in self.fetched:
                        described = each.name, each.part, each.is_summary
                        self.fetched[key] = Series(Channel.FETCHED, key, *described)
                    self.fetched[key].values.append(each.value)
                    self.fetched[key].events.append(event)
            case SavedModel():
                tensors = {
                    name: _single(Channel.SAVED, (len(self.saved), name), name, value, event)
                    for name, value in event.values.items()
                }
                self.saved.append(SavedFile(event.name, event.place.path, tensors))
            case SavedAs():
                self.saved_as = event.keys
            case FinalValue(name=name, value=value):
                number = len(self.variables)
                self.variables.append(_single(Channel.VARIABLE, number, name, value, event))
            case Recomputed():
                for each in event.values:
                    self.computed[(*event.place.statement, each.part)] = each.value
            case RestoredCheckpoint():
                self.restore = event

    def by_key(self) -> dict[Hashable, Series]:
        tensors = [series for file in self.saved for series in file.tensors.values()]
        return {each.key: each for each in (*self.fetched.values(), *tensors, *self.variables)}

    @property
    def last_checkpoint(self) -> str:
        """One in a temporary folder is gone with its process."""
        paths = [each.path for each in self.saved if each.kind == "checkpoint"]
        return next((path for path in reversed(paths) if not path.startswith("<")), "")


def _single(source: Channel, key: Hashable, name: str, value: Value, event: Event) -> Series:
    return Series(source, key, name, values=[value], events=[event])
