"""Records which exceptions a test expects, and which one came."""

from __future__ import annotations

import dis
import functools
import linecache
import re
from types import FrameType, TracebackType
from typing import Any

from tensorflow.python.framework import errors

from ...recording.events import Check, ExpectedError
from ..basics.encoder import NOT_COMPARED
from ..basics.hooks import Function
from ..trace import Trace

MAX_MESSAGE = 2000
# How eager execution, a graph of TensorFlow 2 and one of TensorFlow 1 name the op that failed.
_FAILING_OP = re.compile(r"\[Op:(\w+)\]|\}\} = (\w+)\[|\(op: '(\w+)'\)")
# TensorFlow puts the stack at which an op was made around its message.
_STACKS = re.compile(
    r"(?m)^( *)File \".*\n(\1 +\S.*\n)*|^(Graph execution error:|Detected at node |Node: ').*\n"
    r"|Original stack trace(.|\n)*| \(defined at .*?\) "
)
_PASS_ERRORS_ON = ("error_handler", "wrapper", "raise_from", "reraise", "__exit__")


def describe_error(
    trace: Trace, expected: Any, error: BaseException | None
) -> tuple[list[list[str]], list[str], str, str]:
    """The first fields of an `ExpectedError`."""
    classes = expected if isinstance(expected, tuple) else (expected,)
    wanted = [_ancestry(each) for each in classes if isinstance(each, type)]
    if error is None:
        return wanted, [], "", ""
    return (
        wanted,
        _ancestry(type(error)),
        trace.encoder.clean(_message(error)),
        _source(trace, error),
    )


def _message(error: BaseException) -> str:
    return _STACKS.sub("", str(error)).strip()[:MAX_MESSAGE]


def _source(trace: Trace, error: BaseException) -> str:
    """What raised an error: an op, a `raise` of the user's, a library's function, or Python."""
    op = _FAILING_OP.search(str(error))
    op_type = getattr(getattr(error, "node_def", None), "op", "") or (op and op[op.lastindex or 0])
    if op_type:
        return "op " + re.sub(r"V\d$", "", op_type)
    traceback = error.__traceback__
    while traceback is not None and traceback.tb_next is not None:
        traceback = traceback.tb_next
    if traceback is None:
        return ""
    code = traceback.tb_frame.f_code
    if code.co_code[traceback.tb_lasti] != dis.opmap["RAISE_VARARGS"]:
        return "Python"
    if trace.callers.is_users_file(code.co_filename):
        return "line " + linecache.getline(code.co_filename, traceback.tb_lineno).strip()
    is_passed_on = isinstance(error, errors.OpError) or code.co_name in _PASS_ERRORS_ON
    return "" if is_passed_on else "function " + code.co_name


def _ancestry(kind: type) -> list[str]:
    return [base.__name__ for base in kind.__mro__[:-1]]


def raising_hook(trace: Trace, name: str, original: Function, *, is_method: bool) -> Function:
    """Wraps one of the `assertRaises` family, in both its `with` form and its call form."""
    first = int(is_method)
    name = "pytest.raises" if name == "raises" else name
    has_pattern = "regex" in name.lower() or name.endswith(("Match", "OpError"))

    @functools.wraps(original)
    def recorded_assertion(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        frame = trace.callers.asserter(is_nested=False) if trace.active else None
        if frame is None:
            return original(*args, **kwargs)
        rest = list(args[first:])
        if name.endswith("OpError"):
            expected = errors.OpError
        else:
            expected = rest.pop(0) if rest else _keyword(kwargs, ("exception",))
        pattern = rest.pop(0) if has_pattern and rest else _keyword(kwargs, _PATTERN_KEYWORDS)
        if "Literal" in name and isinstance(pattern, str):
            pattern = "^" + re.escape(pattern) + "$"
        expectation = _Expectation(trace, frame, name, expected, pattern)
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
        self, trace: Trace, frame: FrameType, name: str, expected: Any, pattern: Any
    ) -> None:
        self._trace = trace
        self._place = trace.callers.place(frame)
        self._surroundings = trace.callers.what_surrounds(frame)
        self._name = name
        self._expected = expected
        pattern = getattr(pattern, "pattern", pattern)
        if isinstance(pattern, (str, bytes)):
            self._pattern = trace.encoder.clean(pattern)
        else:
            self._pattern = "<predicate>" if callable(pattern) else ""

    def record(self, error: BaseException | None, line: int = 0) -> None:
        trace, name, around = self._trace, self._name, self._surroundings
        described = describe_error(trace, self._expected, error)
        event = ExpectedError(self._place, name, *described, self._pattern, line, around)
        trace.add(event)
        if self._pattern:
            # As if the test had gone on to search the message.
            operands = [trace.encoder.encode(each) for each in (NOT_COMPARED, self._pattern)]
            search = Check(self._place.at(0), name, "matches", operands, [None, None], True, around)
            search.searched, search.of_error = event.message, True
            trace.add(search)
        self._trace.probe.fail_if_asked(self._place)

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
        self._expectation.record(error, traceback.tb_lineno if traceback else 0)
        return self._context.__exit__(kind, error, traceback)
