"""Every entry of the tables that is kept by hand gives on TensorFlow 2 what it gave on 1.15.5.

`cases/claims/README.md` says how the cases are written.
"""

import json
import math
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest import mock

import pytest

from migrator.analysis.names.project import Project
from migrator.codemod import migrate_source
from migrator.model import Options
from migrator.rules.base import File
from migrator.tables import stand_in_code
from migrator.tables.overrides import equivalents, members, moves, numpy_names
from migrator.tables.symbols import look_up

BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")
needs_baseline = pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")
pytestmark = pytest.mark.xdist_group("claims")

RULES = frozenset(
    {"moved-symbol", "changed-arguments", "private-symbol", "keras", "contrib", "estimator"}
    | {"no-successor", "changed-methods", "mend-slim", "numpy-aliases", "getargspec"}
    | {"lookups-by-path", "keras-values"}
)
# The first two raise by design. `cases/estimators` has the others.
NO_CLAIM = {"_removed", "_removed_function", "_estimator", "_estimator_extras"}
STOP_AT_TWO = "def stop_at_two(x):\n    if x == 2:\n        raise StopIteration\n    return x\n"
# Makes the names of ops matter to the codemod.
LOOK_UP = "def look_up(graph, name):\n    return graph.get_tensor_by_name(name)\n"


@dataclass(frozen=True)
class Case:
    entry: str
    line: str

    def source(self, on_baseline=False):
        new, _, old = self.line.partition(" ==> ")
        line = old if old and on_baseline else new
        head = "import numpy as np\nimport tensorflow as tf\nWRITTEN_FOR_1 = tf.log\n"
        if self.entry.startswith("python.") and "@" in line:
            module, _, name = self.entry.rpartition(".")
            package, _, module = module.rpartition(".")
            head += f"from tensorflow.{package} import {module}\n"
            spelled = f"{module}.{name}"
        else:
            is_numpy = self.entry.startswith("numpy.")
            spelled = self.entry.replace("numpy", "np") if is_numpy else "tf." + self.entry
        *statements, result = line.replace("@", spelled).split("; ")
        body = "".join(f"    {each}\n" for each in [*statements, "return " + result])
        return head + STOP_AT_TWO * ("stop_at_two" in line) + "def case():\n" + body


def read_cases():
    for path in sorted((Path(__file__).parents[1] / "cases" / "claims").glob("*.txt")):
        text = path.read_text(encoding="utf-8")
        for entries, lines in re.findall(r"(?m)^(\S.*)\n((?: .*\n)+)", text):
            for entry in entries.split():
                yield from (Case(entry, line.strip()) for line in lines.splitlines())


CASES = list(read_cases())
ENTRIES = sorted({case.entry for case in CASES})


@cache
def migrated(source):
    options = Options(only=RULES, written_for="tf1")
    # Only then is `tf.Variable` kept; a graph shows as well where its arguments go.
    with mock.patch.object(File, "runs_eagerly", return_value=True):
        result = migrate_source(source, "case.py", Project([], lambda path: None), options)
    return f"raise ValueError({result.findings[0].message!r})" if result.findings else result.after


def claimed():
    names = {name for name, target in moves.MOVES.items() if target}
    names |= {*moves.RENAMED_ARGUMENTS, *moves.DROPPED_ARGUMENTS}
    names |= {*moves.RESHAPED, *moves.PREVIEW_NAMESPACES}
    names |= {*equivalents.EQUIVALENTS, *equivalents.SAME_ENOUGH}
    renamed = (*members.RENAMED_MEMBERS, *members.AUTOTUNE_OPTIONS, *members.RENAMED_KEYWORDS)
    names |= {"." + name for name in renamed}
    tables = [
        table for name, table in vars(numpy_names).items() if re.match("(?!ADVICE)[A-Z]", name)
    ]
    return names | {name for table in tables for name in table if name.startswith("numpy.")}


def test_every_entry_has_a_case():
    assert sorted(claimed() - set(ENTRIES)) == []


def test_every_stand_in_has_a_case():
    used = {name for case in CASES for name in re.findall(r"_tf1(_\w+)", migrated(case.source()))}
    assert stand_in_code.shared_files().keys() - used == set()
    files = stand_in_code.FOLDER.glob("*.py")
    assert {"_" + path.stem for path in files} - {name.lower() for name in used} == NO_CLAIM


def test_every_equivalent_is_reached():
    """A case that falls back on `compat.v1` says nothing about the new function."""
    reached = set()
    for case in CASES:
        if case.entry in equivalents.EQUIVALENTS:
            first = look_up("tensorflow." + case.entry).successors[0].name
            if first.replace("tensorflow.", "tf.") + "(" in migrated(case.source()):
                reached.add(case.entry)
    assert sorted(equivalents.EQUIVALENTS.keys() - reached) == []


def in_compat(case):
    """The case on TensorFlow 2 without any rewrite, to show which names changed by themselves."""
    return case.source().replace("import tensorflow as", "import tensorflow.compat.v1 as")


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    old = [(case.source(on_baseline=True), True) for case in CASES]
    new = [(migrated(case.source()), True) for case in CASES]
    named = [(migrated(case.source() + LOOK_UP), False) for case in CASES]
    kept = [(in_compat(case), False) for case in CASES if case.entry in equivalents.EQUIVALENTS]
    folder = tmp_path_factory.mktemp("claims")
    sides = {BASELINE: old, sys.executable: list(dict.fromkeys(new + named + kept))}
    found = []
    for python, jobs in sides.items():
        (folder / "jobs.json").write_text(json.dumps(jobs))
        runner = Path(__file__).with_name("claims")
        command = [python, "-E", runner, folder / "jobs.json", folder / "results.json"]
        subprocess.run(command, check=True, timeout=900)
        results = json.loads((folder / "results.json").read_text())
        found.append(dict(zip(jobs, results, strict=True)))
    return found


def is_close(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        if "static" in old and "static" in new:
            return is_as_well_known(old["static"], new["static"])
        return old.keys() == new.keys() and all(is_close(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(is_close, old, new))
    if isinstance(old, float) and isinstance(new, float):
        both_nan = math.isnan(old) and math.isnan(new)
        return both_nan or math.isclose(old, new, rel_tol=1e-5, abs_tol=1e-6)
    return old == new


def is_as_well_known(old, new):
    if old is None or new is None or len(old) != len(new):
        return old is None
    return all(size in (None, other) for size, other in zip(old, new, strict=True))


@needs_baseline
@pytest.mark.parametrize("entry", ENTRIES)
def test_values_dtypes_and_shapes(entry, outcomes):
    for case in (case for case in CASES if case.entry == entry):
        source = migrated(case.source())
        old, new = outcomes[0][case.source(on_baseline=True), True], outcomes[1][source, True]
        assert "error" not in old[0], f"{case.line} does not run on 1.15.5: {old[0]}"
        for rank, before, after in zip(("known", "unknown"), old, new, strict=False):
            if "error" not in before:
                is_same = is_close(before["value"], after.get("value"))
                assert is_same, f"{source.splitlines()[-1]} at {rank} rank\n{before}\n{after}"


@needs_baseline
@pytest.mark.parametrize("entry", ENTRIES)
def test_names_that_are_looked_up(entry, outcomes):
    for case in (case for case in CASES if case.entry == entry and " ==> " not in case.line):
        old = outcomes[0][case.source(on_baseline=True), True][0]
        new = outcomes[1][migrated(case.source() + LOOK_UP), False][0]
        kept = outcomes[1].get((in_compat(case), False), [old])[0]
        assert new.get("names", new) in (old.get("names"), kept.get("names")), case.line
