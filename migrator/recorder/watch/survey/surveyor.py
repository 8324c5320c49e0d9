"""Keeps a note on each statement and expression of the project as it runs."""

from __future__ import annotations

import ast
import builtins
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from typing import Any, Callable

import numpy as np
import tensorflow
from tensorflow.python.autograph.impl import conversion

from ....recording.events import Place
from ....recording.survey import Making, Note, Ran, Survey, Surveyed
from ...basics.hooks import Function, around
from ...trace import Trace
from ..sessions import Proceed, Run, operations_of
from .building import Building
from .elements import PLAIN, Elements, Graphs, ancestors_of, form_of, operation_of
from .loops import Loops
from .marking import HOOKS, Marker

tf = tensorflow.compat.v1

_FIRST_LOOKS, _MOST_LOOKS = 20, 2000  # At the values of one expression.
_Token = Any


class _Looking(threading.local):
    """A look at a value may run code of the project, such as its `__getattribute__`."""

    is_on = False


class Surveyor:
    def __init__(self, trace: Trace, root: str, asked: Survey) -> None:
        self._trace, self._root, self._asked = trace, os.path.join(root, ""), asked
        self._notes: dict[str, Note] = {}
        self._elements, self._building, self._loops = Elements(), Building(), Loops(self._notes)
        self._calls: list[str] = []
        self._spans: dict[str, list[tuple[int, int]]] = {}  # Of the ops that each call built.
        self._invocations: dict[Any, int] = {}
        self._looking = _Looking()
        self._runs = 0
        self._is_late = False
        self._used: set[Any] = set()
        self._fed: set[Any] = set()
        self._trains: dict[Any, bool] = {}
        self._results: dict[Any, Any] = {}
        setattr(builtins, HOOKS, self)
        around(conversion, "is_allowlisted")(lambda *_, **__: True)  # Its copies would not report.

    def mark(self, tree: ast.Module, path: str) -> Any:
        return Marker(tree, path[len(self._root) :].replace(os.sep, "/")).visit(tree)

    def _note(self, key: str) -> Note:
        note = self._notes.get(key)
        if note is None:
            note = self._notes[key] = Note(len(self._notes), is_late=self._is_late)
            self._loops.keep_this_round()
        note.count += 1
        return note

    def reached(self, key: str) -> None:
        if not self._looking.is_on:
            self._note(key)

    def defining(self, key: str) -> Callable[[Any], Any]:
        def register(defined: Any) -> Any:
            self._elements.definitions[getattr(defined, "__code__", defined)] = key
            return defined

        return register

    def rounds(self, key: str, items: Iterable[Any], inside: tuple[str, ...]) -> Iterator[Any]:
        return self._loops.rounds(key, items, inside)

    def rounds_while(self, key: str, test: Function, inside: tuple[str, ...]) -> Iterator[Any]:
        return self._loops.rounds(key, iter(lambda: bool(test()), False), inside)

    def noted(self, key: str, value: Any) -> Any:
        if not self._looking.is_on:
            self._looking.is_on = True
            try:
                self._look_at(value, self._note(key))
            finally:
                self._looking.is_on = False
        return value

    def _look_at(self, value: Any, note: Note) -> None:
        if note.count <= (_MOST_LOOKS if note.elements else _FIRST_LOOKS):
            found: list[int] = []
            layout = self._elements.layout(value, found)
            note.layout = layout if found and not note.elements else note.layout
            note.elements += [each for each in dict.fromkeys(found) if each not in note.elements]
            note.types += [type(value).__name__] * (type(value).__name__ not in note.types)
        if note.count <= _MOST_LOOKS and (note.forms or note.count <= _FIRST_LOOKS):
            form = form_of(value)
            note.forms += [form] * bool((form or note.forms) and form not in note.forms)

    def calling(self, key: str) -> _Token:
        self._calls.append(key)
        return len(self._calls) - 1, self._building.marks()

    def called(self, key: str, token: _Token, value: Any) -> Any:
        depth, before = token
        del self._calls[depth:]
        if self._looking.is_on:
            return value
        self.noted(key, value)
        after, note = self._building.marks(), self._notes[key]
        if after == before or note.count > _MOST_LOOKS:
            return value
        number = self._elements.number
        self._spans.setdefault(key, []).append((before[0], after[0]))
        if after[1] > before[1]:
            frame = sys._getframe(1)
            while frame.f_code.co_name.endswith(("comp>", "genexpr>")) and frame.f_back:
                frame = frame.f_back
            instance = frame.f_locals.get("self")
            note.made.append(
                Making(
                    sorted({number(each) for each in self._building.touched[before[1] :]}),
                    None if instance is None else number(instance),
                    self._invocations.setdefault(frame, len(self._invocations)),
                )
            )
        pairs = [pair for pair in self._building.trained[before[2] :] if pair[0] is not None]
        note.trained = sorted({*note.trained, *(number(variable) for _, variable in pairs)})
        note.is_sparse |= any(isinstance(each, tf.IndexedSlices) for each, _ in pairs)
        return value

    def watch(self, run: Run, proceed: Proceed) -> Any:
        if not (self._calls and self._trace.on_main_thread):
            return proceed(run)
        site, feeds = self._calls[-1], dict(run.feeds or {})
        fetched = frozenset(operations_of(run.session.graph, run.fetches))
        kind = site, fetched, frozenset(map(id, feeds))
        if kind not in self._trains:
            self._trains[kind] = self._note_run(site, fetched, feeds)
        self._runs += 1
        limit = self._asked.max_runs
        self._is_late |= limit is not None and self._runs >= limit
        alike = kind, tuple(getattr(each, "shape", None) for each in feeds.values())
        is_spared = self._is_late and (self._trains[kind] or self._loops.is_within_a_cut)
        if is_spared:
            self._loops.cut_short()
        if not (is_spared and alike in self._results):
            self._results[alike] = proceed(run)
        return self._results[alike]

    def _note_run(self, site: str, fetched: frozenset[Any], feeds: dict[Any, Any]) -> bool:
        """Says whether it trains."""
        ran = Ran([], [], [], [])
        for key, value in feeds.items():
            found: list[int] = []
            self._elements.layout(key, found)
            ran.fed += found
            ran.listed += [] if isinstance(value, (*PLAIN, np.ndarray)) else found
            tensors = [each for each in tf.nest.flatten(key) if not isinstance(each, str)]
            self._fed.update(map(operation_of, tensors))
        variables = self._building.variables
        starts = {each.initializer for each in variables}
        needed = set(ancestors_of(fetched))
        if not needed & starts:
            self._used |= needed
        number = self._elements.number
        ran.variables = [number(each) for each in variables if each.op in needed]
        ran.summaries = [number(op.outputs[0]) for op in needed if _is_a_summary(op)]
        runs = self._notes.setdefault(site, Note(len(self._notes), is_late=self._is_late)).runs
        runs += [ran] * (len(runs) < _FIRST_LOOKS and ran not in runs)
        return any("Apply" in op.type or "Scatter" in op.type for op in needed)

    def end(self) -> None:
        self._looking.is_on = True
        graphs, built = Graphs(self._building.variables, self._used, self._fed), self._building.ops
        for key, spans in self._spans.items():
            ops = [op for start, end in spans[:_FIRST_LOOKS] for op in built[start:end]]
            note = self._notes[key]
            note.builds_flow = any(graphs.flows(op) and not graphs.is_void(op) for op in ops)
            note.summaries = [self._elements.number(o.outputs[0]) for o in ops if _is_a_summary(o)]
        for key in self._loops.cut:
            self._notes[key].rounds = sorted(self._loops.kept[key])
        by_path: dict[str, dict[str, Note]] = {}
        for key, note in self._notes.items():
            path, _, node = key.rpartition(":")
            by_path.setdefault(path, {})[node] = note
        slots = list(self._building.slots(self._elements))
        self._trace.add(Surveyed(Place(""), "", by_path, self._elements.described(graphs), slots))


def _is_a_summary(op: Any) -> bool:
    return bool(op.type.endswith("Summary") and op.type != "MergeSummary")
