"""Records the assertions of unittest, absl, TensorFlow, `numpy.testing` and `mock`."""

from __future__ import annotations

import functools
import inspect
import math
import sys
import unittest
from types import FrameType
from typing import Any
from unittest import mock

import numpy as np
import numpy.testing
from tensorflow.python.framework import test_util

from . import raising
from .hooks import Function
from .meanings import Meaning, meaning
from .trace import Trace

# They raise nothing, and count only when an `assert` or `assertTrue` checks their result.
_PREDICATES = ((np, "allclose"), (np, "isclose"), (np, "array_equal"), (math, "isclose"))
# TensorFlow's decorators and Python's deprecated aliases hide these signatures.
_ALIASES = {
    "assertAlmostEquals": "assertAlmostEqual",
    "assertNotAlmostEquals": "assertNotAlmostEqual",
    "assertEquals": "assertEqual",
    "assertNotEquals": "assertNotEqual",
    "assertRegexpMatches": "assertRegex",
    "assertNotRegexpMatches": "assertNotRegex",
    "assert_": "assertTrue",
}
MAX_COMPARISONS = 1000


def install(trace: Trace) -> None:
    watch_class(trace, test_util.TensorFlowTestCase)
    for name in dir(numpy.testing):
        if name.startswith("assert_"):
            _watch(trace, numpy.testing, name)
    for name in list(vars(mock.NonCallableMock)):
        if name.startswith("assert_"):
            _watch(trace, mock.NonCallableMock, name)
    for module, name in _PREDICATES:
        setattr(module, name, _predicate(trace, getattr(module, name)))


def watch_class(trace: Trace, test_class: type) -> None:
    """Hooks the assertions that a class inherits. The user's own are made of those."""
    for base in test_class.__mro__:
        path = getattr(sys.modules.get(base.__module__), "__file__", None)
        if path and issubclass(base, unittest.TestCase) and not trace.callers.is_users_file(path):
            for name, value in list(vars(base).items()):
                if name.startswith("assert") and inspect.isfunction(value):
                    _watch(trace, base, name)


def _watch(trace: Trace, owner: Any, name: str) -> None:
    original = getattr(owner, name)
    if getattr(original, "is_recorded", False):
        return
    parameters = _Parameters(getattr(owner, _ALIASES.get(name, name), original))
    if "raises" in name.lower():
        hook = raising.hook(trace, name, original)
    else:
        hook = _hook(trace, name, original, parameters)
    hook.is_recorded = True  # type: ignore[attr-defined]
    setattr(owner, name, hook)


class _Parameters:
    """Binds arguments to names, several times as fast as `inspect.Signature.bind`."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._defaults: dict[str, Any] | None = None

    def bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        if self._defaults is None:
            self._defaults = {
                name: None if parameter.default is parameter.empty else parameter.default
                for name, parameter in inspect.signature(self._function).parameters.items()
                if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            }
        bound = self._defaults.copy()
        bound.update(zip(self._defaults, args), **kwargs)
        for position in range(len(self._defaults), len(args)):
            bound[str(position)] = args[position]
        return bound


def _hook(trace: Trace, name: str, original: Function, parameters: _Parameters) -> Function:
    @functools.wraps(original)
    def recorded_assertion(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        frame = trace.callers.asserter() if trace.active else None
        if frame is None:
            return original(*args, **kwargs)
        outer, trace.thread.evaluated = trace.thread.evaluated, {}
        held = False
        try:
            result = original(*args, **kwargs)
            held = True
            return result
        finally:
            record(trace, frame, name, parameters.bind(args, kwargs), held)
            trace.thread.evaluated = outer

    return recorded_assertion


def _predicate(trace: Trace, original: Function) -> Function:
    parameters = _Parameters(original)

    @functools.wraps(original)
    def recorded_predicate(*args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        if trace.active and trace.callers.is_test_or_its_helper(sys._getframe(1)):
            note_comparison(trace, original.__name__, parameters.bind(args, kwargs), result)
        return result

    return recorded_predicate


def note_comparison(trace: Trace, name: str, arguments: dict[str, Any], result: Any) -> None:
    if len(trace.thread.comparisons) < MAX_COMPARISONS:
        held = bool(np.all(result)) if isinstance(result, (bool, np.bool_, np.ndarray)) else True
        trace.thread.comparisons.append(_describe(trace, name, arguments, held))


def record(
    trace: Trace, frame: FrameType, name: str, arguments: dict[str, Any], held: bool
) -> None:
    check = _describe(trace, name, arguments, held)
    comparisons, trace.thread.comparisons = trace.thread.comparisons, []
    # `assert np.allclose(a, b)` says what `assertAllClose(a, b)` says.
    stands_for_comparisons = held and comparisons and check["relation"] in ("true", "false")
    for each in comparisons if stands_for_comparisons else [check]:
        trace.event("check", frame, name=name, shielded=trace.callers.is_shielded(frame), **each)


def _describe(trace: Trace, name: str, arguments: dict[str, Any], held: bool) -> dict[str, Any]:
    try:
        meant = meaning(name, arguments)
    except Exception:  # Called wrongly; the test fails by itself.
        meant = Meaning(name, [])
    return {
        "relation": meant.relation,
        "operands": [trace.encoder.encode(each, trace.thread.evaluated) for each in meant.operands],
        "tolerance": meant.tolerance and [float(bound) for bound in meant.tolerance],
        "held": held,
    }
