"""Gathers the runs of one test file or command, without what is of this machine or this moment."""

import copy
import dataclasses
import os
import re
from collections.abc import Mapping
from typing import Any

from migrator.recording.events import Event, Place
from migrator.recording.format import EVENTS, VALUES, encode
from migrator.recording.reading import TestRun
from migrator.recording.records import Ending
from migrator.recording.values import Array
from migrator.verify.compare.samples import sample_of
from migrator.verify.compare.values import RecordedValues
from migrator.verify.model import Statement

# An array is kept whole up to the first size, and as so many of its elements past it. Once a run
# has filled its room, the second pair holds.
_WHOLE_BYTES, _SAMPLED = 64 << 10, 2048
_ROOM = 512 << 10
_WHOLE_BYTES_LATER, _SAMPLED_LATER = 2 << 10, 64
_ABSOLUTE = re.compile(r"(?<![\w.:)\]>/])(?:[A-Z]:)?([/\\][\w.@+~-]+)(?:[/\\][\w.@+~ -]*[\w+~])+")
_ADDRESS = re.compile(r"\b0x[0-9a-f]{8,}")
_SCRATCH = re.compile(r"\btmp[a-z0-9_]{8}\b")


class RunWriter:
    """`roots` are the folders that paths are made relative to."""

    def __init__(self, statement: Statement, *roots: os.PathLike[str]) -> None:
        self.answers: dict[str, dict[str, int]] = {}
        self.statements: dict[str, tuple[int, str]] = {}
        self._statement = statement
        self._roots = sorted((os.path.join(root, "") for root in roots), key=len, reverse=True)
        self._events, self._values = bytearray(), bytearray()
        self._runs: dict[bytes, int] = {}
        self._arrays: dict[tuple[str, str, int], int] = {}
        self._room = 0

    @property
    def members(self) -> dict[str, bytes]:
        return {EVENTS: bytes(self._events), VALUES: bytes(self._values)}

    def add(
        self,
        question: str,
        runs: Mapping[str, TestRun],
        *,
        outcome_only: bool = False,
        whole: bool = False,
    ) -> None:
        """With `whole`, no array is cut down."""
        for name, run in runs.items():
            self._room = _ROOM
            events = [] if outcome_only else run.events()
            values = RecordedValues(run.values_file) if events else None
            ending = Ending(run.outcome) if outcome_only else _ending_of(run)
            lines = [encode(self._lasting(each, values, whole)) for each in [*events, ending]]
            text = "".join(f"{line}\n" for line in lines).encode("ascii")
            if text not in self._runs:
                self._runs[text] = len(self._events)
                self._events += text
            self.answers.setdefault(question, {})[name] = self._runs[text]

    def _lasting(self, item: Any, values: RecordedValues | None, whole: bool) -> Any:
        if isinstance(item, str):
            return self._without_paths(item)
        if isinstance(item, Array):
            assert values is not None
            return self._kept(item, values, whole)
        if isinstance(item, list | tuple):
            return [self._lasting(each, values, whole) for each in item]
        if isinstance(item, dict):
            return {
                self._without_paths(k): self._lasting(v, values, whole) for k, v in item.items()
            }
        if not dataclasses.is_dataclass(item):
            return item
        is_in_tree = isinstance(item, Place) and item.line and not os.path.isabs(item.path)
        if isinstance(item, Place) and is_in_tree and str(item) not in self.statements:
            self.statements[str(item)] = self._statement(item.path, item.line)
        lasting = copy.copy(item)
        vars(lasting).update(self._lasting(vars(item), values, whole))
        if isinstance(lasting, Event):
            vars(lasting).pop("position", None)  # One inside another has none.
        return lasting

    def _kept(self, array: Array, values: RecordedValues, whole: bool) -> Array:
        if not array.size or array.offset is None:
            return array
        most, count = (
            (_WHOLE_BYTES, _SAMPLED) if self._room > 0 else (_WHOLE_BYTES_LATER, _SAMPLED_LATER)
        )
        sampled = 0 if whole or array.is_text or array.size <= most else count
        key = array.content, array.layout, sampled
        if key not in self._arrays:
            self._arrays[key] = len(self._values)
            self._values += (
                sample_of(values.array(array), count) if sampled else values.bytes(array)
            )
            self._room -= len(self._values) - self._arrays[key]
        return dataclasses.replace(array, offset=self._arrays[key], sampled=sampled)

    def _without_paths(self, text: str) -> str:
        def shortened(path: re.Match[str]) -> str:
            name = _SCRATCH.sub("<varies>", re.split(r"[/\\]", path[0])[-1])
            return f"<path>/{name}" if os.path.isdir(path[1]) else path[0]

        if "/" in text or "\\" in text:
            for root in self._roots:
                text = text.replace(root, "")
            text = _ABSOLUTE.sub(shortened, text)
        return _ADDRESS.sub("0x...", text) if "0x" in text else text


def _ending_of(run: TestRun) -> Ending:
    fields = {each.name: getattr(run, each.name) for each in dataclasses.fields(Ending)}
    # The stacks of a hang or a crash are never the same twice.
    return dataclasses.replace(
        Ending(**fields), seconds=0.0, detail=run.detail * (run.outcome == "failed")
    )
