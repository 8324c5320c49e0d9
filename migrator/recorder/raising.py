"""Records which exceptions a test expects, and which one came."""

from __future__ import annotations

import functools
import sys
from types import TracebackType
from typing import Any

from tensorflow.python.framework import errors

from .hooks import Function
from .trace import Trace

MAX_MESSAGE = 2000


def install(trace: Trace) -> None:
    pytest = sys.modules.get("pytest")
    if pytest is not None:
        pytest.raises = hook(trace, "pytest.raises", pytest.raises)  # type: ignore[attr-defined]


def describe(trace: Trace, expected: Any, error: BaseException | None) -> dict[str, Any]:
    """Each class is given as the names along its ancestry, which both versions share."""
    classes = expected if isinstance(expected, tuple) else (expected,)
    return {
        "expected": [_ancestry(each) for each in classes if isinstance(each, type)],
        "raised": _ancestry(type(error)) if error is not None else [],
        "message": trace.encoder.clean(str(error)[:MAX_MESSAGE]) if error is not None else "",
    }


def _ancestry(kind: type) -> list[str]:
    return [base.__name__ for base in kind.__mro__[:-1]]


def hook(trace: Trace, name: str, original: Function) -> Function:
    """Wraps one of the `assertRaises` family, in both its `with` form and its call form."""
    first = 0 if name.startswith(("pytest", "assert_")) else 1  # Methods take `self`.
    has_pattern = "regex" in name.lower() or name.endswith(("Match", "OpError"))

    @functools.wraps(original)
    def recorded_assertion(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        frame = trace.callers.asserter() if trace.active else None
        if frame is None:
            return original(*args, **kwargs)
        rest = list(args[first:])
        if name.endswith("OpError"):
            expected = errors.OpError
        else:
            expected = rest.pop(0) if rest else _keyword(kwargs, ("exception",))
        pattern = rest.pop(0) if has_pattern and rest else _keyword(kwargs, _PATTERN_KEYWORDS)
        expectation = _Expectation(trace, trace.callers.place(frame), name, expected, pattern)
        if not rest or not callable(rest[0]):
            return _Watched(original(*args, **kwargs), expectation)
        at = len(args) - len(rest)
        return original(*args[:at], expectation.watching(rest[0]), *rest[1:], **kwargs)

    return recorded_assertion


_PATTERN_KEYWORDS = ("match", "expected_regex", "expected_err_re", "exception_message")


def _keyword(kwargs: dict[str, Any], words: tuple[str, ...]) -> Any:
    return next((value for key, value in kwargs.items() if any(w in key for w in words)), None)


class _Expectation:
    def __init__(
        self, trace: Trace, place: dict[str, Any], name: str, expected: Any, pattern: Any
    ) -> None:
        self._trace = trace
        self._place = place
        self._name = name
        self._expected = expected
        pattern = getattr(pattern, "pattern", pattern)
        if isinstance(pattern, (str, bytes)):
            self._pattern = trace.encoder.clean(pattern)
        else:
            self._pattern = "<predicate>" if callable(pattern) else ""

    def record(self, error: BaseException | None) -> None:
        described = describe(self._trace, self._expected, error)
        self._trace.event_at(
            "raises", self._place, name=self._name, pattern=self._pattern, **described
        )

    def watching(self, function: Function) -> Function:
        def watched(*args: Any, **kwargs: Any) -> Any:
            try:
                return function(*args, **kwargs)
            except BaseException as error:
                self.record(error)
                raise

        return watched


class _Watched:
    """Stands in for the context manager that an `assertRaises` returned."""

    def __init__(self, context: Any, expectation: _Expectation) -> None:
        self._context = context
        self._expectation = expectation

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def __enter__(self) -> Any:
        return self._context.__enter__()

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> Any:
        __tracebackhide__ = True
        self._expectation.record(error)
        return self._context.__exit__(kind, error, traceback)
