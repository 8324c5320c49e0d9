"""Reads what the recorder wrote. Large arrays stay on disk until they are compared."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from sys import intern
from typing import Any

from ..verify.model import VerifyError
from .job import EVENTS, FORMAT, VALUES

Record = dict[str, Any]

_EVENT = b'{"record": "event"'


@dataclass
class TestRun:
    """One run of one test. `outcome` is passed, failed, skipped, timeout or crashed."""

    __test__ = False

    outcome: str
    message: str = ""
    detail: str = ""
    used: tuple[str, ...] = ()
    first_use: list[Any] | None = None  # The path and line at which the first of them was used.
    ran_on: tuple[str, ...] = ()
    ops_on_cpu: list[str] = field(default_factory=list)  # When another device was asked for.
    draws: list[list[Any]] = field(default_factory=list)
    lifted_a_pin: bool = False  # A session would have kept its ops on the CPU.
    eager_random_ops: int = 0
    graph_random_ops: int = 0
    reseeded: bool = False
    drew_in_python: bool = False
    statements: list[list[Any]] = field(default_factory=list)  # Path, line and column.
    modes: list[str] = field(default_factory=list)  # Of "graph", "eager" and "traced".
    both_modes_at: list[Any] | None = None  # The path and line of what ran in both.
    check_statements: str = ""  # A digest of where it made checks.
    seconds: float = 0.0
    scrambled: int = 0  # Arrays that a probe changed.
    expected_output: list[Any] = field(default_factory=list)  # Of a doctest's examples.
    lost_device: bool = False  # Its process did not find the device that it was to run on.
    folder: Path | None = None
    offset: int = 0  # Of its first event.

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    def events(self) -> list[Record]:
        if self.folder is None:
            return []
        events = []
        for record, _ in _records(self.folder, self.offset):
            if record["record"] != "event":
                break
            events.append(record)
        return events

    @property
    def values_file(self) -> Path:
        assert self.folder is not None
        return self.folder / VALUES


@dataclass(frozen=True)
class Collected:
    name: str
    line: int
    alias: str  # The same for two tests that differ only in how their cases were numbered.


@dataclass
class Recording:
    """One file on one side."""

    versions: Record = field(default_factory=dict)
    collected: list[Collected] | None = None
    # Of a listing by pytest: each file, and whether it is there for its doctests alone.
    listed: dict[str, bool] | None = None
    tests: dict[str, TestRun] = field(default_factory=dict)
    problem: TestRun | None = None  # Why the file, or a part of it, could not be collected.
    running: str | None = None  # The test that started and did not end.
    finished: bool = False
    inputs: Record = field(default_factory=dict)  # What the run read and imported.
    devices: Record = field(default_factory=dict)
    lost_device: bool = False
    met_a_fault: bool = False  # Of the device. So it depended on more than files.

    @property
    def runs(self) -> list[TestRun]:
        return [run for run in (self.problem, *self.tests.values()) if run]


def read_recording(folder: Path) -> Recording:
    recording = Recording()
    offset = 0
    for record, end in _records(folder, 0, skip_events=True):
        match record.pop("record"):
            case "header":
                if record["format"] != FORMAT:
                    raise VerifyError(f"{folder}: a recording in format {record['format']}")
                recording.versions = record
            case "devices":
                recording.devices = record
            case "collected":
                recording.collected = [Collected(**test) for test in record["tests"]]
            case "listed":
                recording.collected, recording.listed = [], record["files"]
            case "not-collected":
                recording.problem = TestRun(**record)
            case "start":
                recording.running, offset = record["name"], end
            case "end" if recording.running is not None:
                record.update(used=tuple(record["used"]), ran_on=tuple(record["ran_on"]))
                recording.tests[recording.running] = TestRun(**record, folder=folder, offset=offset)
                recording.running = None
            case "done":
                recording.finished, recording.inputs = True, record["inputs"]
                recording.lost_device = record["lost_device"]
    for run in recording.runs:
        run.lost_device = recording.lost_device
    return recording


def _records(folder: Path, offset: int, skip_events: bool = False) -> Iterator[tuple[Record, int]]:
    """Each whole record, and the offset after it. A crash may have cut the last one short."""
    if not (folder / EVENTS).exists():
        return
    with (folder / EVENTS).open("rb") as file:
        file.seek(offset)
        for line in file:
            offset += len(line)
            if line.endswith(b"\n") and not (skip_events and line.startswith(_EVENT)):
                yield _decode(line.decode("ascii")), offset


def _sharing_strings(pairs: list[tuple[str, Any]]) -> Record:
    """Thousands of events repeat the same few words."""
    return {intern(key): intern(value) if type(value) is str else value for key, value in pairs}


_decode = json.JSONDecoder(object_pairs_hook=_sharing_strings).decode
