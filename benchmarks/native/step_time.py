"""`python step_time.py SCRIPT ARGUMENT...` times a training step, on either version.

The step is the run or the function on which the script spends most time. It prints its seconds,
those of an empty `tf.function` with the same arguments, and the most traces of one function.
"""

import os
import runpy
import statistics
import sys
import time
import timeit
from collections import defaultdict
from functools import partial
from typing import Any, Dict, List, Set

import tensorflow as tf

_MOST_CALLS, _MOST_SECONDS, _WARM_UP = 300, 3.0, 3
times: Dict[Any, List[float]] = defaultdict(list)
functions: Set[Any] = set()
last_calls: Dict[Any, Any] = {}
depth = 0


def empty_call(function: Any, args: Any, kwargs: Any) -> float:
    empty = tf.function(lambda *_, **__: None, input_signature=function.input_signature)
    call = partial(call_a_function, empty, *args, **kwargs)
    return statistics.median(timeit.repeat(call, number=1, repeat=_MOST_CALLS))


def report() -> None:
    place = max(times, key=lambda each: sum(times[each][_WARM_UP:]))
    floor = empty_call(*last_calls[place]) if functions else 0
    traces = max((each.experimental_get_tracing_count() for each in functions), default=0)
    print("\n", statistics.median(times[place][_WARM_UP:]), floor, traces, flush=True)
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
                place = caller.f_code.co_filename, caller.f_lineno
                own = times[place]
                own.append(time.perf_counter() - started)
                last_calls[place] = owner, args, kwargs
                functions.update([owner] * is_a_function)
                if len(own) > _MOST_CALLS or sum(own[_WARM_UP:]) > _MOST_SECONDS:
                    report()

    return call


if tf.__version__.startswith("1."):
    tf.Session.run = timed(tf.Session.run, False)
else:
    kind = type(tf.function(lambda: None))
    call_a_function = kind.__call__
    kind.__call__ = timed(call_a_function, True)
del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
finally:
    report()
