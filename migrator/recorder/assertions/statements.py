"""Records the checks that are statements: `assert`, `if` and `except`."""

from __future__ import annotations

import ast
import builtins
import sys
from importlib.machinery import SourceFileLoader
from types import FrameType
from typing import Any

from tensorflow.python.framework import ops

from ...recording.events import CaughtError, Decision, ExpectedError
from ..basics.hooks import Function, around
from ..trace import Trace
from ..watch.fetches import record_returned
from .conditions import blank_check, record_claims
from .expressions import claims_of_truth
from .instrument import HOOKS, Instrumenter
from .raising import describe_error

MAX_DECISIONS = 50  # Of one `if` in one test, which may be in the inner loop of a reference.


def install(trace: Trace) -> None:
    setattr(builtins, HOOKS, _Hooks(trace))

    # This also keeps bytecode out of the user's trees, and stale bytecode out of the run.
    @around(SourceFileLoader, "get_code")
    def get_code(original: Function, loader: Any, name: str) -> Any:
        path = loader.get_filename(name)
        if not trace.callers.is_users_file(path):
            return original(loader, name)
        source = loader.get_data(path)
        is_test = trace.callers.is_test_code(path)
        is_helper = is_test or b"tensorflow" not in source
        if not is_helper and b"assert" not in source:
            return compile(source, path, "exec", dont_inherit=True)
        instrumenter = Instrumenter(trace.terms.spots, ast.parse(source, path), is_test, is_helper)
        code = instrumenter.compile(path)
        trace.callers.surroundings[path] = instrumenter.surroundings
        if is_test:
            trace.terms.origins[path] = instrumenter.origins
        return code


class _Hooks:
    """What the rewritten source calls."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._terms = trace.terms

    def begin(self, root: int) -> int:
        self._terms.begin(root)
        return root

    def calling(self, root: int, assertion: Function) -> Function:
        self._terms.begin(root)
        return assertion

    def note(self, number: int, value: Any) -> Any:
        if not self._trace.active:
            return value
        return self._terms.note(number, self._trace.probe.tensor(value)).value

    def kept(self, root: int, value: Any, name: str) -> Any:
        if self._trace.active:
            self._terms.keep(self._terms.note(root, value), name)
        return value

    def read(self, value: Any) -> Any:
        return record_returned(self._trace, sys._getframe(1), value)

    def asserted(self, root: int, value: Any, wanted: bool) -> bool:
        return self._checked(sys._getframe(1), "assert", root, value, wanted)

    def branched(self, root: int, value: Any, wanted: bool) -> bool:
        return self._checked(sys._getframe(1), "the `if` that fails", root, value, wanted)

    def decided(self, root: int, value: Any, on_fetched: bool) -> bool:
        truth = bool(value)
        if self._trace.active and self._terms.count_use(root) <= MAX_DECISIONS:
            claims = claims_of_truth(self._terms.note(root, value), truth)
            frame = sys._getframe(1)
            blank = vars(blank_check(self._trace, frame, "if", True))
            record_claims(self._trace, frame, Decision(**blank, on_fetched=on_fetched), claims)
        return truth

    def _checked(self, frame: FrameType, name: str, root: int, value: Any, wanted: bool) -> bool:
        truth = bool(value)
        if not self._counts(frame):
            return truth
        claims = claims_of_truth(self._terms.note(root, value), wanted)
        blank = blank_check(self._trace, frame, name, truth == wanted)
        blank.of_library = self._trace.callers.is_library_at_work(frame)
        blank.while_tracing = ops.inside_function()  # AutoGraph may drop our rewrite there.
        record_claims(self._trace, frame, blank, claims)
        return wanted if self._trace.probe.goes_past_failures else truth

    def caught(self, expected: Any, is_required: bool) -> None:
        frame = sys._getframe(1)
        if self._counts(frame) and not ops.inside_function():
            kind = ExpectedError if is_required else CaughtError
            described = describe_error(self._trace, expected, sys.exc_info()[1])
            self._trace.add(kind(self._trace.callers.place(frame), "except", *described))

    def _counts(self, frame: FrameType) -> bool:
        """What a library checks deep inside itself is not the test's."""
        return self._trace.active and self._trace.callers.is_test_or_its_helper(frame)
