"""The one set of hooks on the runs of a session, however they are started."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Iterable, Iterator
from typing import Any, Callable, NamedTuple

from tensorflow.python.client import session
from tensorflow.python.util import nest

from ..basics.encoder import components
from ..basics.hooks import Function, around


class Run(NamedTuple):
    session: Any
    fetches: Any
    feeds: Any = None  # Not known for a callable.
    targets: list[str] | None = None  # Only where it is started from options, as Keras does.


Proceed = Callable[[Run], Any]
# It is given a run and what carries that out, and returns the results.
Watcher = Callable[[Run, Proceed], Any]


def watch_sessions(*watchers: Watcher) -> None:
    """The first is the outermost."""

    def through(carry_out: Proceed) -> Proceed:
        for watcher in reversed(watchers):
            carry_out = functools.partial(_watched, watcher, carry_out)
        return carry_out

    def as_callable(run: Run, function: Function) -> Function:
        def fetching_callable(*args: Any, **kwargs: Any) -> Any:
            return through(lambda _: function(*args, **kwargs))(run)

        goes_through_run = getattr(function, "__name__", "") == "_generic_run"
        return function if goes_through_run else fetching_callable

    @around(session.BaseSession, "_run")
    def run(original: Function, sess: Any, handle: Any, fetches: Any, feeds: Any, *a: Any) -> Any:
        carry_out = through(lambda run: original(sess, handle, run.fetches, run.feeds, *a))
        return carry_out(Run(sess, fetches, feeds))

    @around(session.BaseSession, "make_callable")
    def make_callable(original: Function, sess: Any, fetches: Any, *args: Any, **kw: Any) -> Any:
        return as_callable(Run(sess, fetches), original(sess, fetches, *args, **kw))

    @around(session.BaseSession, "_make_callable_from_options")
    def make_from_options(original: Function, sess: Any, options: Any) -> Any:
        run = Run(sess, list(options.fetch), None, list(options.target))
        return as_callable(run, original(sess, options))


def _watched(watcher: Watcher, proceed: Proceed, run: Run) -> Any:
    return watcher(run, proceed)


class NewOps:
    """Works out which ops a run reaches that no earlier run of its session did."""

    def __init__(self) -> None:
        self._reached: weakref.WeakKeyDictionary[Any, set[int]] = weakref.WeakKeyDictionary()

    def of(self, run: Run) -> list[Any]:
        known = self._reached.setdefault(run.session, set())
        wanted = [run.fetches, run.targets] if run.targets else run.fetches
        return ancestors(operations_of(run.session.graph, wanted), known)

    def have_run(self, run: Run, ops: list[Any]) -> None:
        self._reached[run.session].update(op._id for op in ops)


def operations_of(graph: Any, fetches: Any) -> Iterator[Any]:
    for fetch in nest.flatten(list(fetches.values()) if isinstance(fetches, dict) else fetches):
        parts = components(fetch)
        if parts is not None:
            yield from operations_of(graph, [part for part in parts if part is not None])
            continue
        try:
            element = graph.as_graph_element(fetch)
        except (TypeError, ValueError, KeyError):  # The run itself says what is wrong with it.
            continue
        yield getattr(element, "op", element)


def ancestors(starts: Iterable[Any], known: set[int]) -> list[Any]:
    found: dict[int, Any] = {}
    waiting = list(starts)
    while waiting:
        op = waiting.pop()
        if op._id not in known and op._id not in found:
            found[op._id] = op
            waiting += [tensor.op for tensor in op.inputs]
            waiting += op.control_inputs
    return list(found.values())
