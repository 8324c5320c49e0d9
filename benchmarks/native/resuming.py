"""Goes on training from one checkpoint of 1.15: the original as it is, the rewrite converted."""

import math
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from benchmarks.native.catalog import Case
from benchmarks.suites.commands import run_tool
from benchmarks.suites.pytest_runs import copy_of

_TOLERANCE = 2e-3  # Losses are printed with few digits.


def losses_after_resuming(
    case: Case, trees: tuple[Path, Path], baseline: Path, environment: Mapping[str, str]
) -> str:
    """The case's first command trains, and its second resumes."""
    train, resume = map(shlex.split, case.commands[:2])
    folder, loss = case.resumes["folder"], case.resumes["loss"]
    with copy_of(trees[0]) as old, copy_of(trees[1]) as new:
        run_tool([baseline, *train], environment=environment, folder=old)
        others = shutil.ignore_patterns("checkpoint", "*.index", "*.meta", "*.data-*")
        shutil.copytree(old / folder, new / folder, ignore=others, dirs_exist_ok=True)
        run_tool([sys.executable, "-m", "migrator", "checkpoint", old / folder, new / folder])
        printed = (
            run_tool([python, *resume], environment=environment, folder=tree)
            for python, tree in ((baseline, old), (Path(sys.executable), new))
        )
        before, after = ([*map(float, re.findall(loss, each))] for each in printed)
    pairs = zip(before, after, strict=True)
    same = sum(math.isclose(a, b, abs_tol=_TOLERANCE) for a, b in pairs)
    return f"{case.name}: from a converted checkpoint, {same} of {len(before)} losses are the same."
