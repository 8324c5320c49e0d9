"""Records every value that a test reads out of TensorFlow, one array at a time."""

from __future__ import annotations

import contextlib
import sys
from collections import abc
from collections.abc import Iterator
from types import FrameType
from typing import Any

import numpy as np
from tensorflow.python.client import session
from tensorflow.python.data.ops import iterator_ops
from tensorflow.python.framework import errors, ops, versions
from tensorflow.python.ops import gradient_checker, gradient_checker_v2
from tensorflow.python.util import nest

from ...recording.events import Fetch
from ...recording.values import Opaque, Value
from ..basics.encoder import components, eager_value, known_value
from ..basics.hooks import Function, around
from ..trace import Trace
from .files_read import FilesRead
from .placement import Placement
from .sessions import Proceed, Run

# What a test calls in order to read a value. Other callers, such as a Saver or a gradient
# checker, fetch for their own ends and not alike on both versions.
_READERS = {"run", "partial_run", "_generic_run", "eval", "evaluate", "numpy", "to_list"}
_READERS |= {"getDatasetOutput", "hooked", "fetching_callable"}
_NEXT = {"hooked", "__next__"}
_CONVERSIONS = {
    "numpy": lambda value: value,
    "__array__": np.asarray,
    "__float__": float,
    "__int__": int,
    "__bool__": bool,
}
HANDLES = ("GetSessionHandle", "IteratorToStringHandle", "MultiDeviceIteratorToStringHandle")
_RETURNED = -1  # In place of the position of a fetch.
_UPDATES = ("Assign", "Scatter", "Apply", "CountUpTo")
_INITIALIZERS = ("MakeIterator", "InitializeTable", "LookupTableImport", "MultiDeviceIteratorInit")


def install(trace: Trace, placement: Placement, inputs: FilesRead) -> None:
    _note_uses_of_sessions(trace, inputs)
    _watch_eager_tensors(trace, placement)
    _watch_gradient_checkers(trace)

    @around(ops.Graph, "_create_op_helper")
    def create_op(original: Function, graph: Any, op: Any, *args: Any, **kwargs: Any) -> Any:
        if not graph.building_function:
            trace.note_use("graph")
        inputs.note_op(op)
        return original(graph, op, *args, **kwargs)


def _note_uses_of_sessions(trace: Trace, inputs: FilesRead) -> None:
    @around(session.BaseSession, "__init__")
    def open_session(original: Function, *args: Any, **kwargs: Any) -> None:
        trace.note_use("session")
        original(*args, **kwargs)

    @around(session.BaseSession, "_call_tf_sessionrun")
    def call(original: Function, sess: Any, options: Any, feeds: Any, *args: Any) -> Any:
        trace.note_use("graph", "session", "session-run")
        inputs.note_feeds(feeds.values())
        return original(sess, options, feeds, *args)


def watch(trace: Trace, run: Run, proceed: Proceed) -> Any:
    """Returns the results as the test is to see them."""
    fetches, results = run.fetches, proceed(run)
    if not trace.active or run.targets is not None:
        return results
    evaluated = trace.thread.evaluated
    frame, called = trace.callers.nearest_user(sys._getframe())
    if called == "new_func":  # What is deprecated has this around it.
        called = trace.callers.entry(sys._getframe())[1].co_name
    if (called not in _READERS and evaluated is None) or _is_bookkeeping(frame):
        return results
    results = trace.probe.fetched(results)
    pairs = list(paired(fetches, results))
    if evaluated is not None:
        evaluated.update((id(fetch), result) for fetch, result in pairs)
    if frame is None:
        return results
    discarded = trace.callers.discards_result(frame)
    place = trace.callers.place(frame)
    for position, (fetch, result) in enumerate(pairs):
        op = operation(fetch)
        op_type = op.type if op is not None else ""
        if result is None:
            if op is not None and not initializes(op):
                trace.add(Fetch(place.at(position), "fetch", "effect", Opaque("op")))
            continue
        role = "effect" if discarded or op_type.startswith(_UPDATES) else "value"
        if evaluated is not None:
            role = "seen"
        for index, leaf in enumerate(leaves(result)):
            if op_type.startswith(HANDLES):
                value: Value = Opaque("handle")
            elif discarded and not trace.on_main_thread:
                value = Opaque("op")  # What racing updates return is anyone's guess.
            else:
                value = trace.encoder.encode(leaf)
            trace.add(Fetch(place.at(position, index), "fetch", role, value))
    return results


def _is_bookkeeping(user: FrameType | None) -> bool:
    """TensorFlow's own hooks read the step while it is being counted, and act on what they see.

    Keras asks its session which variables have a value, and each Keras has other variables.
    """
    frame: FrameType | None = sys._getframe(2)
    while frame is not None and frame is not user:
        if frame.f_code.co_name in ("before_run", "after_run", "get_session"):
            return True
        frame = frame.f_back
    return False


def record_returned(trace: Trace, frame: FrameType, results: Any) -> Any:
    """For the arrays that a function of the framework works out for a test."""
    if not trace.active:
        return results
    results = trace.probe.fetched(results)
    for index, leaf in enumerate(leaves(results)):
        if isinstance(leaf, np.ndarray):
            place = trace.callers.place(frame).at(_RETURNED, index)
            trace.add(Fetch(place, "fetch", "value", trace.encoder.encode(leaf)))
    return results


def paired(fetches: Any, results: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(fetches, (list, tuple)):
        for fetch, result in zip(fetches, results):
            yield from paired(fetch, result)
    elif isinstance(fetches, abc.Mapping):
        for key in fetches:
            is_hook = hasattr(key, "after_run")
            if not is_hook or not type(key).__module__.startswith("tensorflow"):
                yield from paired(fetches[key], results[key])
    else:
        yield fetches, results


def leaves(value: Any) -> Iterator[Any]:
    parts = components(value)
    if parts is None and isinstance(value, (list, tuple, abc.Mapping)):
        parts = list(value.values() if isinstance(value, abc.Mapping) else value)
    if parts is not None:
        for part in parts:
            yield from leaves(part)
    elif value is not None:
        yield value


def operation(fetch: Any) -> Any:
    if isinstance(fetch, ops.Operation):
        return fetch
    try:
        return fetch.op
    except Exception:  # A name, or a composite that has no single op.
        return None


def initializes(op: Any) -> bool:
    if op.type == "NoOp":
        return op.name.rpartition("/")[2].startswith("init") or all(
            map(initializes, op.control_inputs)
        )
    is_first_assignment = op.type in ("Assign", "AssignVariableOp") and op.name.endswith("/Assign")
    return bool(is_first_assignment or op.type.startswith(_INITIALIZERS))


def _watch_eager_tensors(trace: Trace, placement: Placement) -> None:
    probe = trace.probe

    def record(tensor: Any, deliberate: bool, callers: set[str] | None) -> Any:
        """Returns the value as the test is to see it."""
        value = eager_value(tensor)
        frame, called = trace.callers.nearest_user(sys._getframe(1))
        is_read = trace.active and frame is not None and (callers is None or called in callers)
        if (is_read or trace.thread.evaluated is not None) and not probe.has_scrambled(tensor):
            value = probe.fetched(value)
        if not is_read or frame is None:
            return value
        placement.note_tensor(tensor)
        role = "seen"
        # Off the main thread it is a `py_function`, which a pipeline calls as often as it likes.
        if deliberate and trace.on_main_thread and trace.thread.evaluated is None:
            role = "effect" if trace.callers.discards_result(frame) else "value"
        trace.add(Fetch(trace.callers.place(frame), "fetch", role, trace.encoder.encode(value)))
        return value

    trace.encoder.on_eager_tensor = lambda tensor: record(tensor, False, None)

    for name, convert in _CONVERSIONS.items():

        @around(ops._EagerTensorBase, name)
        def read(original: Function, tensor: Any, *args: Any, _as: Any = convert, **kw: Any) -> Any:
            result = original(tensor, *args, **kw)
            value = record(tensor, original.__name__ == "numpy", _READERS) if trace.active else None
            return _as(value) if probe.has_scrambled(value) else result

    for name in ("__next__", "get_next"):

        @around(getattr(iterator_ops, "OwnedIterator", None), name)
        def advance(original: Function, iterator: Any) -> Any:
            element = original(iterator)
            if probe.goes_past_failures and trace.callers.nearest_user(sys._getframe())[1] in _NEXT:
                element = nest.map_structure(probe.tensor, element)
            for leaf in leaves(element):
                if isinstance(leaf, ops.EagerTensor):
                    record(leaf, False, _NEXT)
            return element


def _is_a_filler(source: Any) -> bool:
    """Whether it only gave the old checker a shape, and has no values worth checking at."""
    return bool(source.op.name.rpartition("/")[2].startswith(("ones", "zeros", "Fill")))


def _watch_gradient_checkers(trace: Trace) -> None:
    """The error that a test asserts on is noise. The Jacobian says what was checked."""

    def record(jacobian: Any) -> Any:
        frame = trace.callers.nearest_user(sys._getframe())[0]
        return jacobian if frame is None else record_returned(trace, frame, jacobian)

    @around(gradient_checker_v2, "_compute_theoretical_jacobian")
    def of_function(original: Function, *args: Any, **kwargs: Any) -> Any:
        jacobian = original(*args, **kwargs)
        return record(jacobian) if versions.VERSION.startswith("1.") else record(jacobian.T).T

    @around(gradient_checker, "_compute_theoretical_jacobian")
    def of_graph(original: Function, x: Any, shape: Any, at: Any, *args: Any, **kw: Any) -> Any:
        # Unless told where, this checker picks a point at random. Its successor takes `x` itself.
        is_random = sys._getframe(2).f_locals.get("x_init_value") is None
        own = known_value(x) if is_random else None
        if own is None or own.shape != at.shape or _is_a_filler(x):
            return record(original(x, shape, at, *args, **kw))
        if trace.probe.goes_past_failures:
            at[...] = own
            return record(original(x, shape, at, *args, **kw))
        with contextlib.suppress(errors.OpError):
            record(original(x, shape, own, *args, **kw))
        return original(x, shape, at, *args, **kw)
