"""Reads what the recorder wrote. Events and large arrays stay on disk until they are compared."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from .events import Event
from .format import EVENTS, FORMAT, VALUES, FormatError, class_in, decode
from .records import Collected, Collection, Done, Ending, Gpus, Inputs, Listing, Start, Versions


@dataclass
class TestRun(Ending):
    """One run of one test."""

    __test__ = False

    lost_device: bool = False
    folder: Path | None = None
    offset: int = 0  # Of its first event.

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    def events(self) -> list[Event]:
        lines = (line for line, _ in _lines(self.folder, self.offset)) if self.folder else ()
        events: list[Event] = list(map(decode, takewhile(_is_event, lines)))
        for position, event in enumerate(events):
            event.position = position
        return events

    @property
    def values_file(self) -> Path:
        assert self.folder is not None
        return self.folder / VALUES


@dataclass
class Recording:
    """One file on one side."""

    versions: Versions | None = None
    collected: list[Collected] | None = None
    listed: dict[str, bool] | None = None
    tests: dict[str, TestRun] = field(default_factory=dict)
    problem: TestRun | None = None  # Why the file, or a part of it, could not be collected.
    running: str | None = None  # The test that started and did not end.
    inputs: Inputs | None = None  # None unless its process came to the end.
    gpus: Gpus | None = None
    lost_device: bool = False
    met_a_fault: bool = False  # Of the device. So it depended on more than files.

    @property
    def runs(self) -> list[TestRun]:
        return [run for run in (self.problem, *self.tests.values()) if run]

    def run_of(self, name: str) -> TestRun:
        return self.tests.get(name) or self.problem or TestRun("failed", "it did not run")


def read_recording(folder: Path) -> Recording:
    recording = Recording()
    offset = 0
    for line, end in _lines(folder, 0):
        record = None if _is_event(line) else decode(line)
        if isinstance(record, Versions):
            if record.format != FORMAT:
                raise FormatError(f"{folder}: a recording in format {record.format}")
            recording.versions = record
        elif isinstance(record, Gpus):
            recording.gpus = record
        elif isinstance(record, Collection):
            recording.collected = record.tests
        elif isinstance(record, Listing):
            recording.collected, recording.listed = [], record.files
        elif isinstance(record, Start):
            recording.running, offset = record.name, end
        elif isinstance(record, Ending) and recording.running is None:
            recording.problem = TestRun(**vars(record))
        elif isinstance(record, Ending) and recording.running is not None:
            run = TestRun(**vars(record), folder=folder, offset=offset)
            recording.tests[recording.running], recording.running = run, None
        elif isinstance(record, Done):
            recording.inputs, recording.lost_device = record.inputs, record.lost_device
    for run in recording.runs:
        run.lost_device = recording.lost_device
    return recording


def run_at(folder: Path, offset: int) -> TestRun:
    """The one whose events start there."""
    last = next((line for line, _ in _lines(folder, offset) if not _is_event(line)), b"null")
    ending = decode(last)
    if not isinstance(ending, Ending):
        raise FormatError(f"no run ends after byte {offset}")
    return TestRun(**vars(ending), folder=folder, offset=offset)


def _is_event(line: bytes) -> bool:
    return issubclass(class_in(line) or object, Event)


def _lines(folder: Path, offset: int) -> Iterator[tuple[bytes, int]]:
    """Each whole line, and the offset after it. A crash may have cut the last one short."""
    if not (folder / EVENTS).exists():
        return
    with (folder / EVENTS).open("rb") as file:
        file.seek(offset)
        for line in file:
            offset += len(line)
            if line.endswith(b"\n"):
                yield line, offset
