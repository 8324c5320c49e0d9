"""Writes a recording as it happens, so that memory does not grow with what a test fetches."""

from __future__ import annotations

import os
import sys
import threading
from dataclasses import replace
from typing import Any

from ..recording.events import Event
from ..recording.format import EVENTS, VALUES, encode
from ..recording.job import Job
from ..recording.records import Ending, Start
from ..recording.values import Array
from .basics.callers import Callers
from .basics.encoder import Encoder
from .basics.modes import Modes
from .basics.probes import Probe
from .operands.static_shapes import StaticShapes
from .operands.terms import Terms

# Past this a test keeps only the digest of each array, and is run again if one differs.
KEPT_BYTES_PER_TEST = 256 << 20


class _PerThread(threading.local):
    def __init__(self) -> None:
        # Within an assertion, what it has evaluated so far, by the id of the graph tensor.
        self.evaluated: dict[int, Any] | None = None


class Trace:
    def __init__(self, job: Job, callers: Callers, scratch: str) -> None:
        self.callers = callers
        self.encoder = Encoder(self._store, job.root, scratch)
        self.terms = Terms()
        self.static_shapes = StaticShapes(callers, self.terms)
        self.passes = Modes(callers)
        self.probe = Probe(job)
        self.thread = _PerThread()
        self.active = False
        self.events_in_test = 0
        self.used: set[str] = set()  # Of "graph", "session" and "session-run".
        self._first_use: tuple[str, int] | None = None
        self._events = open(os.path.join(job.folder, EVENTS), "a", encoding="ascii")  # noqa: SIM115
        self._values = open(os.path.join(job.folder, VALUES), "ab")  # noqa: SIM115
        self._keep_all = job.keep_all_values
        self._offsets: dict[str, int] = {}
        self._room = 0
        self._lock = threading.RLock()
        self._main_thread = threading.get_ident()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._flush, after_in_child=self._stop)

    def _stop(self) -> None:
        self.active = False

    def _flush(self) -> None:
        with self._lock:
            self._values.flush()
            self._events.flush()

    def _append(self, record: object) -> None:
        line = encode(record) + "\n"
        with self._lock:
            self._events.write(line)

    def write(self, record: object) -> None:
        self._append(record)
        self._flush()

    def start_test(self, name: str) -> None:
        self.write(Start(name))
        self.used = set()
        self._first_use = None
        self.events_in_test = 0
        self.probe.start_test(name)
        self.static_shapes.start_test()
        self.passes.start_test()
        self._offsets = {}
        self._room = KEPT_BYTES_PER_TEST
        self.active = True

    def end_test(self, ending: Ending) -> None:
        self.active = False
        self.terms.forget()
        ending.passes = self.passes.summary(sorted(self.used), self._first_use)
        self.write(ending)

    def note_use(self, *kinds: str) -> None:
        """Adds to `used`, and remembers which line of the user's was the first to need a graph."""
        frame = None if self.used else self.callers.nearest_user(sys._getframe(1))[0]
        if frame is not None:
            self._first_use = self.callers.place(frame).path, frame.f_lineno
        self.used.update(kinds)

    @property
    def on_main_thread(self) -> bool:
        return threading.get_ident() == self._main_thread

    def add(self, event: Event) -> None:
        if self.active:
            self.events_in_test += 1
            if self.on_main_thread:
                self.passes.note(event)
            else:
                event.place = replace(event.place, unordered=True)
            self._append(event)

    def _store(self, array: Array, data: Any) -> None:
        """Keeps the bytes of a large array, if there is room."""
        with self._lock:
            if array.content not in self._offsets and (self._keep_all or len(data) <= self._room):
                self._offsets[array.content] = self._values.tell()
                self._values.write(data)
                self._room -= len(data)
            array.offset = self._offsets.get(array.content)
