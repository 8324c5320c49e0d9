"""`python step_time.py SCRIPT ARGUMENT...` prints the seconds of a training step, and the traces.

It runs on both versions. The step is the run or the function on which the script spends most time.
"""

import os
import runpy
import statistics
import sys
import time
from collections import defaultdict
from typing import Any, Dict, List, Set

import tensorflow as tf

_MOST_CALLS, _MOST_SECONDS, _WARM_UP = 300, 3.0, 3
times: Dict[Any, List[float]] = defaultdict(list)
functions: Set[Any] = set()
depth = 0


def report() -> None:
    steps = max((each[_WARM_UP:] for each in times.values()), key=sum)
    traces = max((each.experimental_get_tracing_count() for each in functions), default=0)
    print("\n", statistics.median(steps), traces, flush=True)
    os._exit(0)


def timed(original: Any, is_a_function: bool) -> Any:
    def call(owner: Any, *args: Any, **kwargs: Any) -> Any:
        global depth
        caller, started, depth = sys._getframe(1), time.perf_counter(), depth + 1
        try:
            return original(owner, *args, **kwargs)
        finally:
            depth -= 1
            if not depth:
                own = times[caller.f_code.co_filename, caller.f_lineno]
                own.append(time.perf_counter() - started)
                functions.update([owner] * is_a_function)
                if len(own) > _MOST_CALLS or sum(own[_WARM_UP:]) > _MOST_SECONDS:
                    report()

    return call


if tf.__version__.startswith("1."):
    tf.Session.run = timed(tf.Session.run, False)
else:
    kind = type(tf.function(lambda: None))
    kind.__call__ = timed(kind.__call__, True)
del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
finally:
    report()
