"""Restores the original's last checkpoint into a script's graph, and computes from it.

Both sides do so in a new session, with what each statement was last given to fetch and to feed.
"""

from __future__ import annotations

import contextlib
import glob
import os
import re
import shutil
from typing import Any

from tensorflow.core.protobuf import config_pb2
from tensorflow.python.client import session
from tensorflow.python.framework import errors, ops

from ....recording.events import Place, Recomputed, RestoredCheckpoint
from ...trace import Trace
from ..fetches import operation
from .checkpoints import Saved
from .step_values import Fetched, element, elements

# Ops that change the state, wait for data, or reach outside the session.
_NOT_FOR_A_SECOND_TIME = re.compile(
    r"Assign|Apply|Scatter(?!Nd$)|CountUpTo|Queue|Iterator|Reader|Stage|Unstage|Barrier|PyFunc"
    r"|Write(?<!TensorArrayWrite)|Save|StatefulPartitionedCall"
)
_MILLISECONDS = 60_000


def restore_and_compute(trace: Trace, saved: Saved, given: str, folder: str) -> None:
    """`given` is the original's checkpoint. Without one, this is the original."""
    if saved.last is None:
        return
    saver, graph, own = saved.last
    kept = given or _keep(own, os.path.join(folder, "checkpoint"))
    place = Place(saved.shown(own))
    config = config_pb2.ConfigProto(
        allow_soft_placement=True, operation_timeout_in_ms=_MILLISECONDS
    )
    try:
        with session.Session(graph=graph, config=config) as sess:
            saver.restore(sess, kept)
            with contextlib.suppress(errors.OpError):
                sess.run(graph.get_collection(ops.GraphKeys.TABLE_INITIALIZERS))
            for step in getattr(graph, "_recorder_steps", {}).values():
                _compute(trace, sess, *step)
    except (errors.OpError, ValueError) as error:
        trace.add(RestoredCheckpoint(place, "checkpoint", kept, _cause(error)))
    else:
        trace.add(RestoredCheckpoint(place, "checkpoint", kept, ""))


def _keep(prefix: str, kept: str) -> str:
    for path in glob.glob(glob.escape(prefix) + ".*"):
        if path[len(prefix) :].startswith((".index", ".data-")):
            shutil.copyfile(path, kept + path[len(prefix) :])
    return kept


def _cause(error: Exception) -> str:
    found = re.search(r"Key \S+ not found in checkpoint|[^\n]*shapes? [^\n]*", str(error))
    return (found[0] if found else str(error).strip().partition("\n")[0])[:300]


def _compute(trace: Trace, sess: Any, place: Place, fetches: Any, feeds: Any) -> None:
    graph = sess.graph
    fed = {operation(element(graph, key)) for key in feeds}
    wanted = {
        position: each
        for position, each in enumerate(elements(graph, fetches))
        if not isinstance(each, ops.Operation) and _only_computes(operation(each), fed)
    }
    with contextlib.suppress(errors.OpError):  # It needs state that no checkpoint holds.
        results, fetched = sess.run(wanted, feeds), Fetched(trace, graph)
        values = [value for n in wanted for value in fetched.one(n, wanted[n], results[n])]
        trace.add(Recomputed(place, "fetch", values))


def _only_computes(last: Any, fed: set[Any]) -> bool:
    seen, waiting = set(fed), [last]
    while waiting:
        op = waiting.pop()
        if op not in seen:
            if op is None or _NOT_FOR_A_SECOND_TIME.search(op.type):
                return False
            seen.add(op)
            waiting += [*(tensor.op for tensor in op.inputs), *op.control_inputs]
    return True
