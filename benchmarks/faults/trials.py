"""Runs the originals of one test file, and their conversions, on each fault that is drawn."""

import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.faults.kinds import NEEDS_AN_UNKNOWN_SHAPE, Edit
from benchmarks.faults.planting import Fault, Function, faults_in
from benchmarks.faults.runner import Run, started
from benchmarks.suites.conversions import Converted

_FIRST_RUN_SECONDS = 120
# With a fault a test may loop without end. It has this long, and ten times its usual time.
_SECONDS = 10


@dataclass
class Catch:
    """A fault on which the original fails."""

    fault: Fault
    error: str
    is_missed: bool
    # The test passes too where it stays in its graph on TensorFlow 2, so no test there can tell.
    is_missed_unconverted: bool = False


@dataclass
class Trial:
    """Of one converted test."""

    test: str
    problem: str = ""  # Why it could not be tried.
    planted: list[Fault] = field(default_factory=list)
    catches: list[Catch] = field(default_factory=list)


@dataclass(frozen=True)
class Plan:
    baseline_python: Path
    variables: Mapping[str, str]
    seed: int
    draws: int  # For each test, kind of fault and depth.


def try_file(converted: Converted, tests: Sequence[str], plan: Plan) -> list[Trial]:
    file = tests[0].partition("::")[0]
    faults = cache(partial(faults_in, old=converted.old, new=converted.new))
    with started(plan.baseline_python, converted.old, file, plan.variables) as old:
        # All undamaged runs come first, so that every module is imported before any is damaged.
        firsts = {test: old.run(test, _FIRST_RUN_SECONDS, traced=True) for test in tests}
        trials = {test: Trial(test, _problem("the original", firsts[test])) for test in tests}
        sound = [test for test in tests if not trials[test].problem]
        drawn = {test: list(_drawn(test, firsts[test].reach, faults, plan)) for test in sound}
        if any(drawn.values()):
            with started(Path(sys.executable), converted.new, file, plan.variables) as new:
                twins = {test: new.run(test, _FIRST_RUN_SECONDS) for test in sound if drawn[test]}
                for test, twin in twins.items():
                    trials[test].problem = _problem("the conversion", twin)
                    limit = _SECONDS + 10 * max(firsts[test].seconds, twin.seconds)
                    runs = partial(old.run, test, limit), partial(new.run, test, limit)
                    for fault in () if trials[test].problem else drawn[test]:
                        _try(trials[test], fault, *runs)
    return list(trials.values())


def try_unconverted(old: Path, unconverted: Path, trials: Sequence[Trial], plan: Plan) -> None:
    """Plants what the conversions of one file missed in the default migration too."""
    file = trials[0].test.partition("::")[0]
    faults = cache(partial(faults_in, old=old, new=unconverted))
    with started(Path(sys.executable), unconverted, file, plan.variables) as new:
        sound = [t for t in trials if new.run(t.test, _FIRST_RUN_SECONDS).outcome == "passed"]
        for trial in sound:
            for catch in (each for each in trial.catches if each.is_missed):
                twins = (f for f in faults(catch.fault.path) if str(f) == str(catch.fault))
                runs = [new.run(trial.test, _FIRST_RUN_SECONDS, _request(f, f.new)) for f in twins]
                catch.is_missed_unconverted = {run.outcome for run in runs} == {"passed"}


def _request(fault: Fault, side: tuple[Function, Edit]) -> dict[str, Any]:
    function, edit = side
    return {"path": fault.path, **function.damaged(edit)}


def _problem(side: str, run: Run) -> str:
    if run.outcome == "passed":
        return ""
    return f"undamaged and alone, {side} does not pass: {run.error or run.outcome}"


def _drawn(
    test: str, reach: Mapping[str, Any], faults: Callable[[str], list[Fault]], plan: Plan
) -> Iterator[Fault]:
    """Of each kind, some in what the test calls or is handed back, and as many elsewhere."""
    lines, entries, tensors = (set(map(tuple, reach[k])) for k in ("lines", "entries", "tensors"))
    pools = defaultdict(list)
    for path in sorted({path for path, _ in lines}):
        for fault in faults(path):
            edit = fault.edit
            known = (False,) if edit.kind == NEEDS_AN_UNKNOWN_SHAPE else (False, True)
            has_tensor = any((path, fault.scope, edit.tensor, each) in tensors for each in known)
            has_run = not fault.lines or any((path, line) in lines for line in fault.lines)
            if has_run and (has_tensor or not edit.tensor):
                is_near = (path, fault.scope) in entries and edit.tensor in ("", "return")
                pools[edit.kind, is_near].append(fault)
    rng = random.Random(f"{plan.seed} {test}")
    for _, pool in sorted(pools.items()):
        yield from rng.sample(pool, min(plan.draws, len(pool)))


def _try(trial: Trial, fault: Fault, old: Callable[[Any], Run], new: Callable[[Any], Run]) -> None:
    before = old(_request(fault, fault.old))
    after = new(_request(fault, fault.new)) if before.outcome == "failed" else before
    if after.outcome != "not planted":
        trial.planted.append(fault)
        if before.outcome == "failed":
            trial.catches.append(Catch(fault, before.error, after.outcome != "failed"))
