"""Works out which ops each run of a session reaches that no earlier run of it did."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Iterator
from typing import Any

from tensorflow.python.client import session
from tensorflow.python.util import nest

from ..assertions.assert_ops import Guards
from ..basics.encoder import components
from ..basics.hooks import Function, around
from ..trace import Trace
from .variables import Variables


def watch_runs(trace: Trace, guards: Guards, variables: Variables) -> None:
    reached: weakref.WeakKeyDictionary[Any, set[int]] = weakref.WeakKeyDictionary()

    def running(sess: Any, fetches: Any, run: Function) -> Any:
        graph = sess.graph
        if not trace.active or not (guards.are_in(graph) or variables.are_in(graph)):
            return run()
        known = reached.setdefault(sess, set())
        new_ops = _ancestors(_operations(graph, fetches), known)
        variables.before_run(sess, new_ops)
        results = run()
        known.update(op._id for op in new_ops)
        guards.ran(graph, new_ops)
        return results

    @around(session.BaseSession, "_run")
    def run(original: Function, sess: Any, handle: Any, fetches: Any, *args: Any) -> Any:
        return running(sess, fetches, lambda: original(sess, handle, fetches, *args))

    @around(session.BaseSession, "make_callable")
    def make_callable(original: Function, sess: Any, fetches: Any, *args: Any, **kw: Any) -> Any:
        return running(sess, fetches, lambda: original(sess, fetches, *args, **kw))

    @around(session.BaseSession, "_make_callable_from_options")  # As Keras runs a graph.
    def make_from_options(original: Function, sess: Any, options: Any) -> Any:
        return running(sess, [*options.fetch, *options.target], lambda: original(sess, options))


def _operations(graph: Any, fetches: Any) -> Iterator[Any]:
    for fetch in nest.flatten(list(fetches.values()) if isinstance(fetches, dict) else fetches):
        parts = components(fetch)
        if parts is not None:
            yield from _operations(graph, [part for part in parts if part is not None])
            continue
        try:
            element = graph.as_graph_element(fetch)
        except (TypeError, ValueError, KeyError):  # The run itself says what is wrong with it.
            continue
        yield getattr(element, "op", element)


def _ancestors(starts: Iterable[Any], known: set[int]) -> list[Any]:
    found: dict[int, Any] = {}
    waiting = list(starts)
    while waiting:
        op = waiting.pop()
        if op._id not in known and op._id not in found:
            found[op._id] = op
            waiting += [tensor.op for tensor in op.inputs]
            waiting += op.control_inputs
    return list(found.values())
