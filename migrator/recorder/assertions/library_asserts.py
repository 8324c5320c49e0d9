"""Records the assertions of unittest, absl, TensorFlow, `numpy.testing` and `mock`."""

from __future__ import annotations

import functools
import inspect
import sys
import unittest
from typing import Any
from unittest import mock

import numpy.testing
import tensorflow
from tensorflow.python.framework import tensor_shape, test_util

from ..basics.callers import file_of
from ..basics.encoder import NOT_COMPARED
from ..basics.hooks import Function, around
from ..operands.terms import Term
from ..trace import Trace
from .assert_methods import claim_on_mock, claims_of_assertion
from .conditions import Claim, blank_check, record_claims
from .raising import raising_hook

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


def install(trace: Trace) -> None:
    watch_class(trace, test_util.TensorFlowTestCase)
    for name in dir(numpy.testing):
        if name.startswith("assert_"):
            _watch(trace, numpy.testing, name)
    watch_mocks(trace)
    _watch_shapes(trace)
    pytest = sys.modules.get("pytest")
    if pytest is not None:
        for name in ("raises", "warns", "deprecated_call"):
            _watch(trace, pytest, name)
    for owner in (tensorflow.test, tensorflow.compat.v1.test):
        _watch(trace, owner, "assert_equal_graph_def")


def watch_mocks(trace: Trace) -> None:
    """Those of the standard library, and of the `mock` package once a test has imported it."""
    for module in (mock, sys.modules.get("mock")):
        owner = getattr(module, "NonCallableMock", object)
        for name in list(vars(owner)):
            if name.startswith("assert_"):
                _watch(trace, owner, name)


def _watch_shapes(trace: Trace) -> None:
    """The shape itself is not compared, since one version may infer more than the other."""

    def asserted(original: Function, shape: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(shape, *args, **kwargs)
        frame, callee = trace.callers.entry(sys._getframe())
        is_called = trace.active and callee is asserted.__code__
        if is_called and frame is not None and trace.callers.is_test_code(file_of(frame)):
            subject = Term(NOT_COMPARED, parts=[Term(shape)])
            claim = Claim(original.__name__, [subject, *map(Term, [*args, *kwargs.values()])])
            record_claims(trace, frame, blank_check(trace, frame, claim.relation, True), [claim])
        return result

    for name in dir(tensor_shape.TensorShape):
        if name.startswith("assert_"):
            around(tensor_shape.TensorShape, name)(asserted)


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
        hook = raising_hook(trace, name, original, is_method=inspect.isclass(owner))
    else:
        hook = _hook(trace, name, original, None if _is_mock(owner) else parameters)
    hook.is_recorded = True  # type: ignore[attr-defined]
    setattr(owner, name, hook)


def _is_mock(owner: Any) -> bool:
    return bool(owner.__name__ == "NonCallableMock")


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


def _hook(trace: Trace, name: str, original: Function, parameters: _Parameters | None) -> Function:
    @functools.wraps(original)
    def recorded_assertion(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        outer = trace.thread.evaluated
        frame = trace.callers.asserter(is_nested=outer is not None) if trace.active else None
        if frame is None:
            return original(*args, **kwargs)
        if parameters is None:
            claims = iter([claim_on_mock(name, args[1:], kwargs)])
        else:
            terms = trace.terms.of_arguments(parameters.bind(args, kwargs))
            claims = claims_of_assertion(name, terms)
        trace.thread.evaluated = {}
        held = False
        try:
            result = original(*args, **kwargs)
            held = True
            return result
        except Exception:
            if not trace.probe.goes_past_failures:
                raise
        finally:
            try:
                record_claims(trace, frame, blank_check(trace, frame, name, held), claims)
            finally:
                trace.thread.evaluated = outer

    return recorded_assertion
