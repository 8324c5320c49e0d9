# mypy: ignore-errors
"""`python timer.py FOLDER`: times the workloads there, one request and one answer to a line.

A workload is a function that sets something up in a new graph and returns the call to time.
It runs in graph mode, as a migrated script does. This file runs on Python 3.7 too.
"""

import importlib
import inspect
import json
import os
import sys
import tempfile
import time
import warnings
from pathlib import Path

import tensorflow.compat.v1 as v1

SECONDS_PER_TURN = 0.1


def workloads_in(folder):
    sys.path.insert(0, str(folder))
    modules = [importlib.import_module(path.stem) for path in sorted(folder.glob("of_*.py"))]
    return {
        name: function
        for module in modules
        for name, function in vars(module).items()
        if inspect.isfunction(function) and function.__module__ == module.__name__
        if not name.startswith("_")
    }


def cpu_seconds(call, times):
    start = time.process_time()
    for _ in range(times):
        call()
    return time.process_time() - start


def calls_per_turn(call):
    call()  # The first run of a graph optimizes it.
    times = 1
    while cpu_seconds(call, times) < SECONDS_PER_TURN:
        times *= 2
    return times


def serve(workloads, answers):
    call, times = None, 0
    for line in sys.stdin:
        request, *arguments = json.loads(line)
        if request == "list":
            answer = list(workloads)
        elif request == "prepare":
            v1.reset_default_graph()
            call = workloads[arguments[0]]()
            answer = times = calls_per_turn(call)
        else:
            answer = cpu_seconds(call, times) / times
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    warnings.simplefilter("ignore")
    v1.logging.set_verbosity(v1.logging.FATAL)
    v1.disable_v2_behavior()
    found = workloads_in(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        serve(found, answers)
