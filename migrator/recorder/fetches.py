"""Records every value that a test reads out of TensorFlow, one array at a time.

Each has a role: "value" if the test uses it, "effect" if it was run for what it does, and
"seen" if it merely passed by, in which case the other side need not have it.
"""

from __future__ import annotations

import sys
from collections import abc
from collections.abc import Iterator
from typing import Any

import tensorflow
from tensorflow.python.client import session
from tensorflow.python.data.ops import iterator_ops
from tensorflow.python.eager import context
from tensorflow.python.framework import ops
from tensorflow.python.ops import check_ops

from .hooks import Function, around
from .inputs import Inputs
from .placement import Placement
from .protocol import ASSERTION_OP
from .trace import Trace
from .values import components, eager_value, opaque

# What a test calls in order to read a value. Other callers, such as a Saver or a gradient
# checker, fetch for their own ends and not alike on both versions.
_READERS = {"run", "partial_run", "_generic_run", "eval", "evaluate", "numpy", "to_list"}
_READERS |= {"getDatasetOutput", "hooked", "fetching_callable"}
_HANDLES = ("GetSessionHandle", "IteratorToStringHandle", "MultiDeviceIteratorToStringHandle")
_UPDATES = ("Assign", "Scatter", "Apply", "CountUpTo")
_INITIALIZERS = ("MakeIterator", "InitializeTable", "LookupTableImport", "MultiDeviceIteratorInit")


def install(trace: Trace, placement: Placement, inputs: Inputs) -> None:
    _watch_sessions(trace, inputs)
    _watch_eager_tensors(trace, placement)
    _watch_eager_assertion_ops(trace)

    @around(ops.Graph, "_create_op_helper")
    def create_op(original: Function, graph: Any, op: Any, *args: Any, **kwargs: Any) -> Any:
        if not graph.building_function:
            trace.used.add("graph")
        inputs.note_op(op)
        return original(graph, op, *args, **kwargs)


def _watch_sessions(trace: Trace, inputs: Inputs) -> None:
    @around(session.BaseSession, "__init__")
    def open_session(original: Function, *args: Any, **kwargs: Any) -> None:
        trace.used.add("session")
        original(*args, **kwargs)

    @around(session.BaseSession, "_call_tf_sessionrun")
    def call(original: Function, sess: Any, options: Any, feeds: Any, *args: Any) -> Any:
        trace.used.update(("graph", "session", "session-run"))
        inputs.note_feeds(feeds.values())
        return original(sess, options, feeds, *args)

    @around(session.BaseSession, "_run")
    def run(original: Function, sess: Any, handle: Any, fetches: Any, *args: Any) -> Any:
        results = original(sess, handle, fetches, *args)
        _record_run(trace, fetches, results)
        return results

    @around(session.BaseSession, "make_callable")
    def make_callable(original: Function, sess: Any, fetches: Any, *args: Any, **kw: Any) -> Any:
        function = original(sess, fetches, *args, **kw)

        def fetching_callable(*args: Any, **kwargs: Any) -> Any:
            results = function(*args, **kwargs)
            _record_run(trace, fetches, results)
            return results

        goes_through_run = getattr(function, "__name__", "") == "_generic_run"
        return function if goes_through_run else fetching_callable


def _record_run(trace: Trace, fetches: Any, results: Any) -> None:
    if not trace.active:
        return
    pairs = list(_paired(fetches, results))
    evaluated = trace.thread.evaluated
    if evaluated is not None:
        evaluated.update((id(fetch), result) for fetch, result in pairs)
    frame, called = trace.callers.nearest_user(sys._getframe())
    if frame is None or (called not in _READERS and evaluated is None):
        return
    discarded = trace.callers.discards_result(frame)
    place = trace.callers.place(frame)
    for position, (fetch, result) in enumerate(pairs):
        op = _operation(fetch)
        op_type = op.type if op is not None else ""
        if result is None:
            if op is not None and not _initializes(op):
                name = ASSERTION_OP if _asserts(op) else "op"
                trace.event_at("fetch", place, role="effect", part=[position], value=opaque(name))
            continue
        role = "effect" if discarded or op_type.startswith(_UPDATES) else "value"
        if evaluated is not None:
            role = "seen"
        for index, leaf in enumerate(_leaves(result)):
            if op_type.startswith(_HANDLES):
                value = opaque("handle")
            elif discarded and not trace.on_main_thread:
                value = opaque("op")  # What racing updates return is anyone's guess.
            else:
                value = trace.encoder.encode(leaf)
            trace.event_at("fetch", place, role=role, part=[position, index], value=value)


def _paired(fetches: Any, results: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(fetches, (list, tuple)):
        for fetch, result in zip(fetches, results):
            yield from _paired(fetch, result)
    elif isinstance(fetches, abc.Mapping):
        for key in fetches:
            yield from _paired(fetches[key], results[key])
    else:
        yield fetches, results


def _leaves(value: Any) -> Iterator[Any]:
    parts = components(value)
    if parts is None and isinstance(value, (list, tuple, abc.Mapping)):
        parts = list(value.values() if isinstance(value, abc.Mapping) else value)
    if parts is not None:
        for part in parts:
            yield from _leaves(part)
    elif value is not None:
        yield value


def _operation(fetch: Any) -> Any:
    if isinstance(fetch, ops.Operation):
        return fetch
    try:
        return fetch.op
    except Exception:  # A name, or a composite that has no single op.
        return None


def _initializes(op: Any) -> bool:
    if op.type == "NoOp":
        return op.name.rpartition("/")[2].startswith("init") or all(
            map(_initializes, op.control_inputs)
        )
    is_first_assignment = op.type in ("Assign", "AssignVariableOp") and op.name.endswith("/Assign")
    return bool(is_first_assignment or op.type.startswith(_INITIALIZERS))


def _asserts(op: Any) -> bool:
    return bool(op.type == "Assert" or "assert" in op.name.lower())


def _watch_eager_tensors(trace: Trace, placement: Placement) -> None:
    def record(tensor: Any, deliberate: bool, callers: set[str] | None) -> None:
        if not trace.active:
            return
        frame, called = trace.callers.nearest_user(sys._getframe(1))
        if frame is None or (callers is not None and called not in callers):
            return
        trace.read_eagerly = True
        placement.note_tensor(tensor)
        role = "seen"
        # Off the main thread it is a `py_function`, which a pipeline calls as often as it likes.
        if deliberate and trace.on_main_thread and trace.thread.evaluated is None:
            role = "effect" if trace.callers.discards_result(frame) else "value"
        value = trace.encoder.encode(eager_value(tensor))
        trace.event("fetch", frame, role=role, part=[], value=value)

    trace.encoder.on_eager_tensor = lambda tensor: record(tensor, False, None)

    for name in ("numpy", "__array__", "__float__", "__int__", "__bool__"):

        @around(ops._EagerTensorBase, name)
        def read(original: Function, tensor: Any, *args: Any, **kwargs: Any) -> Any:
            result = original(tensor, *args, **kwargs)
            record(tensor, original.__name__ == "numpy", _READERS)
            return result

    for name in ("__next__", "get_next"):

        @around(getattr(iterator_ops, "OwnedIterator", None), name)
        def advance(original: Function, iterator: Any) -> Any:
            element = original(iterator)
            for leaf in _leaves(element):
                if isinstance(leaf, ops.EagerTensor):
                    record(leaf, False, {"hooked", "__next__"})
            return element


def _watch_eager_assertion_ops(trace: Trace) -> None:
    """Eagerly, `tf.debugging.assert_*` checks on the spot and leaves no op to run."""

    def checked(original: Function, *args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        frame = trace.callers.nearest_user(sys._getframe())[0]
        if frame is not None and context.executing_eagerly():
            trace.event("fetch", frame, role="seen", part=[], value=opaque(ASSERTION_OP))
        return result

    around(check_ops, "_binary_assert")(checked)
    if hasattr(check_ops, "control_flow_assert"):  # TensorFlow 2.
        v1 = tensorflow.compat.v1
        for owner in (check_ops.control_flow_assert, tensorflow, tensorflow.debugging, v1):
            around(owner, "Assert")(checked)
