"""Goes on training from one checkpoint of 1.15: the original as it is, the rewrite converted."""

import math
import os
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
    with copy_of(trees[0]) as old_tree, copy_of(trees[1]) as new_tree:
        old, new = old_tree / case.cwd, new_tree / case.cwd

        def run(python: Path, command: list[str], tree: Path) -> str:
            path = os.pathsep.join([environment["PYTHONPATH"], str(tree)])  # As if installed.
            own = {**environment, "PYTHONPATH": path}
            return run_tool([python, *command], environment=own, folder=tree / case.cwd)

        run(baseline, train, old_tree)
        others = shutil.ignore_patterns("checkpoint", "*.index", "*.meta", "*.data-*")
        shutil.copytree(old / folder, new / folder, ignore=others, dirs_exist_ok=True)
        run_tool([sys.executable, "-m", "migrator", "checkpoint", old / folder, new / folder])
        printed = run(baseline, resume, old_tree), run(Path(sys.executable), resume, new_tree)
        before, after = ([*map(float, re.findall(loss, each))] for each in printed)
    pairs = zip(before, after, strict=True)
    same = sum(math.isclose(a, b, abs_tol=_TOLERANCE) for a, b in pairs)
    return f"{case.name}: from a converted checkpoint, {same} of {len(before)} losses are the same."
