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
from itertools import repeat
from pathlib import Path
from unittest import mock

import pytest
from driver import migrate

from benchmarks.helpers.catalog import all_helpers, defined_in
from migrator.knowledge.overrides import equivalents, members, moves, numpy_names
from migrator.knowledge.symbols import look_up
from migrator.rules.base import File
from migrator.runtime.definitions import definition

BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")
needs_baseline = pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")
OLDEST = os.environ.get("MIGRATOR_OLDEST_PYTHON")
needs_oldest = pytest.mark.skipif(not OLDEST, reason="MIGRATOR_OLDEST_PYTHON is not set")
pytestmark = pytest.mark.xdist_group("claims")

RULES = frozenset(
    {"moved-symbol", "changed-arguments", "private-symbol", "keras", "contrib", "estimator"}
    | {"no-successor", "changed-methods", "mend-slim", "numpy-aliases", "getargspec"}
    | {"lookups-by-path", "keras-values", "changed-values", "stdlib-aliases", "predictions"}
)
# The first two raise by design. `cases/estimators` has the others.
NO_CLAIM = {"_removed", "_removed_function", "_estimator", "_estimator_extras"}
# `tests/keras` holds these to standalone Keras, which the baseline lacks.
NO_CLAIM |= {"_around", "_batch_dot", "_get_updates_support", "_to_list", "_unpack_singleton"}
NO_CLAIM |= {"_image_dim_ordering", "_set_image_dim_ordering", "_keras_2_2", "_keras_2_3"}
NO_CLAIM |= {"_dropout_masks", "_get_test_data", "_keras_2_keywords", "_keras_test", "_layer_test"}
NO_CLAIM |= {"_compute_fans", "_deconv_length"}
NO_CLAIM |= {"_transpose_shape", "_keras_draws", "_keras_files", "_keras_layers", "_keras_losses"}
NO_CLAIM |= {"_keras_methods", "_keras_internals", "_keras_optimizers", "_keras_statistics"}
# These take no data, so there is nothing to generate. Each has a plain case.
NO_INPUT = {
    *("_ModeKeys", "_NZERO", "_PZERO", "_is_built_with_cuda"),
    *("_locate", "_mended", "_read_ops", "_registered_ops", "_sctypes"),
}
# What stood in the place of a helper that no name leads to.
ORIGINALS = {
    "_data_order": "(lambda stack: None)",
    "_fused_shuffle": "(lambda dataset: dataset)",
    "_keras_names": "(lambda stack: None)",
    "_on_cpu": "(lambda method: method)",
    "_promoted": "(lambda operand: operand)",
    "_ragged": "(lambda rows: rows)",
    "_random_gamma": "tf.random.gamma",
    "_sum": "sum",
}
GENERATED = re.compile(r"\b(generated|evaluated|in_graphs|elements|fed)\(")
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
        if self.entry in ORIGINALS:
            spelled = ORIGINALS[self.entry] if on_baseline else "_tf1" + self.entry
            head += "" if on_baseline else definition_of(self.entry[1:])
        elif self.entry.startswith("python.") and "@" in line:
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


def definition_of(name):
    found = definition(name)
    imports = "".join(f"import {module} as {alias}\n" for alias, module in found.modules.items())
    return imports + "".join(map(definition_of, sorted(found.others))) + found.code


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
    # Only then is `tf.Variable` kept; a graph shows as well where its arguments go.
    with mock.patch.object(File, "runs_eagerly", return_value=True):
        result = migrate(source, "case.py", only=RULES, written_for="tf1")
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


def helpers_in(case):
    return defined_in(migrated(case.source()))


def test_every_helper_is_compared_on_generated_inputs():
    helpers = all_helpers() - NO_CLAIM
    assert helpers.difference(*map(helpers_in, CASES)) == set()
    generated = [case for case in CASES if GENERATED.search(case.line)]
    assert helpers.difference(*map(helpers_in, generated)) == NO_INPUT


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


def with_names_kept(case):
    """The job that shows the names of a case in a project that looks names up."""
    source, plain = migrated(case.source() + LOOK_UP), migrated(case.source())
    is_same = source == plain + LOOK_UP or GENERATED.search(case.line)
    return (plain, True) if is_same else (source, False)


def for_the_oldest(cases):
    """The cases with helpers. Those of contrib's graphs are slow, and one kind of them will do."""
    plain = {case.entry for case in cases if not GENERATED.search(case.line)}
    slow = {entry for entry in plain if entry.startswith("contrib.")}
    kept = (case for case in cases if not (case.entry in slow and GENERATED.search(case.line)))
    return list(filter(helpers_in, kept))


def run_jobs(python, jobs, folder):
    jobs = list(dict.fromkeys(jobs))
    (folder / "jobs.json").write_text(json.dumps(jobs))
    runner = Path(__file__).with_name("claims")
    command = [python, "-E", runner, folder / "jobs.json", folder / "results.json"]
    # Some processors get oneDNN's kernels, which have their own ways with NaN and empty batches.
    subprocess.run(
        command, check=True, timeout=900, env=os.environ | {"TF_ENABLE_ONEDNN_OPTS": "0"}
    )
    return dict(zip(jobs, json.loads((folder / "results.json").read_text()), strict=True))


@pytest.fixture(scope="module")
def chosen(request):
    """The cases of the entries that this run selects, so that one entry is quick to test."""
    calls = [item.callspec for item in request.session.items if hasattr(item, "callspec")]
    entries = {call.params["entry"] for call in calls if "entry" in call.params}
    return [case for case in CASES if case.entry in entries] or CASES


@pytest.fixture(scope="module")
def on_baseline(chosen, tmp_path_factory):
    jobs = [(case.source(on_baseline=True), True) for case in chosen]
    return run_jobs(BASELINE, jobs, tmp_path_factory.mktemp("claims"))


@pytest.fixture(scope="module")
def on_installed(chosen, tmp_path_factory):
    jobs = [(migrated(case.source()), True) for case in chosen]
    jobs += map(with_names_kept, chosen)
    jobs += [(in_compat(case), False) for case in chosen if case.entry in equivalents.EQUIVALENTS]
    return run_jobs(sys.executable, jobs, tmp_path_factory.mktemp("claims"))


@pytest.fixture(scope="module")
def on_oldest(chosen, tmp_path_factory):
    jobs = [(migrated(case.source()), True) for case in for_the_oldest(chosen)]
    return run_jobs(OLDEST, jobs, tmp_path_factory.mktemp("claims"))


def is_close(old, new, tolerance, largest=0.0):
    """A sum that nearly cancels is rounded as its terms are, and otherwise on each processor."""
    if isinstance(old, dict) and isinstance(new, dict):
        if "static" in old and "static" in new:
            return is_as_well_known(old["static"], new["static"])
        return old.keys() == new.keys() and is_close(
            [*old.values()], [new[key] for key in old], tolerance
        )
    if isinstance(old, list) and isinstance(new, list):
        largest = max((abs(x) for x in old if isinstance(x, float) and math.isfinite(x)), default=0)
        close = map(is_close, old, new, repeat(tolerance), repeat(largest))
        return len(old) == len(new) and all(close)
    if isinstance(old, float) and isinstance(new, float):
        both_nan = math.isnan(old) and math.isnan(new)
        slack = tolerance / 10 * min(max(largest, 1), 10)
        return both_nan or math.isclose(old, new, rel_tol=tolerance, abs_tol=slack)
    return old == new


def is_as_well_known(old, new):
    if old is None or new is None or len(old) != len(new):
        return old is None
    return all(size in (None, other) for size, other in zip(old, new, strict=True))


def pairs_to_compare(old, new):
    """Each rank or round for which 1.15.5 gives a value, with what the two versions gave."""
    if "rounds" in old[0]["value"] and "value" in new[0]:
        old, new = old[0]["value"]["rounds"], new[0]["value"]["rounds"]
        assert sum("value" in each for each in old) > len(old) / 2, f"too few rounds run: {old}"
        labels = [f"round {number}" for number in range(len(old))]
    else:
        labels = ["known rank", "unknown rank"]
    return [pair for pair in zip(labels, old, new, strict=False) if "value" in pair[1]]


def assert_same_values(cases, on_baseline, on_new):
    for case in cases:
        source = migrated(case.source())
        old = on_baseline[case.source(on_baseline=True), True]
        assert "error" not in old[0], f"{case.line} does not run on 1.15.5: {old[0]}"
        tolerance = 1e-4 if GENERATED.search(case.line) else 1e-5  # Some draws are ill-conditioned.
        for label, before, after in pairs_to_compare(old, on_new[source, True]):
            is_same = is_close(before["value"], after.get("value"), tolerance)
            assert is_same, f"{source.splitlines()[-1]}\nwith {label}\n{before}\n{after}"


@needs_baseline
@pytest.mark.parametrize("entry", ENTRIES)
def test_values_dtypes_and_shapes(entry, on_baseline, on_installed):
    assert_same_values([case for case in CASES if case.entry == entry], on_baseline, on_installed)


@needs_baseline
@needs_oldest
def test_helpers_on_the_oldest_versions(chosen, on_baseline, on_oldest):
    assert on_oldest
    assert_same_values(for_the_oldest(chosen), on_baseline, on_oldest)


@needs_baseline
@pytest.mark.parametrize("entry", ENTRIES)
def test_names_that_are_looked_up(entry, on_baseline, on_installed):
    for case in (case for case in CASES if case.entry == entry and " ==> " not in case.line):
        old = on_baseline[case.source(on_baseline=True), True][0]
        new = on_installed[with_names_kept(case)][0]
        kept = on_installed.get((in_compat(case), False), [old])[0]
        assert new.get("names", new) in (old.get("names"), kept.get("names")), case.line
