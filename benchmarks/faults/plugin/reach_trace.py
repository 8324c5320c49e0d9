"""Notes what a test reaches of the code under test: its lines, and the tensors that it handles."""

from __future__ import annotations

import functools
import os
import re
import sys
import threading
from types import FrameType
from typing import Any

from tensor_faults import tensors_in

_FOR_TESTS = re.compile(r"(^|_)tests?(_|$)|^conftest$|_pb2$")


class ReachTrace:
    def __init__(self) -> None:
        self._root = os.path.join(os.getcwd(), "")
        self._path = functools.lru_cache(None)(self._library_path)
        self._lines: set[tuple[str, int]] = set()
        self._entries: set[tuple[str, int]] = set()
        self._tensors: set[tuple[str, int, str, bool]] = set()
        sys.settrace(self._call)
        threading.settrace(self._call)

    def result(self) -> dict[str, list[Any]]:
        sys.settrace(None)
        return {"lines": [*self._lines], "entries": [*self._entries], "tensors": [*self._tensors]}

    def _library_path(self, file: str) -> str:
        stem = os.path.splitext(os.path.basename(file))[0]
        is_library = file.startswith(self._root) and not _FOR_TESTS.search(stem)
        return file[len(self._root) :] if is_library else ""

    def _call(self, frame: FrameType, event: str, _: Any) -> Any:
        path = self._path(frame.f_code.co_filename)
        if not path:
            return None
        caller = frame.f_back
        while caller is not None and not caller.f_code.co_filename.startswith(self._root):
            caller = caller.f_back
        if caller is None or not self._path(caller.f_code.co_filename):
            self._entries.add((path, frame.f_code.co_firstlineno))
        self._note(frame, {"given " + name: value for name, value in frame.f_locals.items()})
        return self._step

    def _step(self, frame: FrameType, event: str, result: Any) -> Any:
        if event == "line":
            self._lines.add((self._path(frame.f_code.co_filename), frame.f_lineno))
        elif event == "return":
            self._note(frame, {**frame.f_locals, "return": result})
        return self._step

    def _note(self, frame: FrameType, values: dict[str, Any]) -> None:
        path, line = self._path(frame.f_code.co_filename), frame.f_code.co_firstlineno
        for name, value in values.items():
            for tensor in tensors_in(value):
                self._tensors.add((path, line, name, tensor.shape.is_fully_defined()))
