"""One run of a script, read into series: all that one statement gave in one place, in order."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum

from migrator.recording.reading import Record, TestRun
from migrator.verify.compare.values import RecordedValues, Value, form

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
    events: list[Record] = field(default_factory=list)

    @property
    def is_op(self) -> bool:
        return self.values[0] is None

    @property
    def form(self) -> Hashable:
        return form(self.values[0])

    def run_at(self, index: int) -> float:
        """Past its end, the run after its last."""
        run: float = self.events[min(index, len(self.events) - 1)].get("run", AT_THE_END)
        return run + (index >= len(self.events))


@dataclass(eq=False)
class SavedFile:
    kind: str
    path: str
    tensors: dict[str, Series]


def site_of(event: Record) -> tuple[Hashable, ...]:
    return event["path"], event["line"], *event["via"]


class History:
    def __init__(self, run: TestRun) -> None:
        self.run = run
        self.values = RecordedValues(run.values_file)
        self.fetched: dict[Hashable, Series] = {}
        self.saved: list[SavedFile] = []
        self.variables: list[Series] = []
        self.computed: dict[Hashable, Value] = {}  # From the restored checkpoint, by series.
        self.restore: Record | None = None
        self.summary: Record = {}
        for event in run.events():
            self._add(event)

    def _add(self, event: Record) -> None:
        match event["kind"]:
            case "step":
                for each in event.pop("values"):
                    key = (*site_of(event), each["part"])
                    if key not in self.fetched:
                        described = each["name"], each["part"], "summary" in each
                        self.fetched[key] = Series(Channel.FETCHED, key, *described)
                    self.fetched[key].values.append(each["value"])
                    self.fetched[key].events.append(event)
            case "saved":
                tensors = {
                    name: _single(Channel.SAVED, (len(self.saved), name), name, value, event)
                    for name, value in event.pop("values").items()
                }
                self.saved.append(SavedFile(event["what"], event["path"], tensors))
            case "state":
                described_state = len(self.variables), event["name"], event["value"], event
                self.variables.append(_single(Channel.VARIABLE, *described_state))
            case "computed":
                for each in event["values"]:
                    self.computed[(*site_of(event), each["part"])] = each["value"]
            case "restore":
                self.restore = event
            case "summary":
                self.summary = event

    def by_key(self) -> dict[Hashable, Series]:
        tensors = [series for file in self.saved for series in file.tensors.values()]
        return {each.key: each for each in (*self.fetched.values(), *tensors, *self.variables)}

    @property
    def last_checkpoint(self) -> str:
        """One in a temporary folder is gone with its process."""
        paths = [each.path for each in self.saved if each.kind == "checkpoint"]
        return next((path for path in reversed(paths) if not path.startswith("<")), "")


def _single(source: Channel, key: Hashable, name: str, value: Value, event: Record) -> Series:
    return Series(source, key, name, values=[value], events=[event])
