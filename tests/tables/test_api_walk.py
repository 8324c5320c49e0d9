"""Every name and argument of the real 1.15.5 is kept, moved to something real, or reported."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from driver import migrate

from migrator.knowledge import store
from migrator.knowledge.signature import parse_signature
from migrator.knowledge.symbols import look_up
from migrator.model.results import Status
from tools.tables.build import build_tables, render
from tools.tables.effects import effect_tables, observe
from tools.tables.libraries import numpy_moves, probability_moves
from tools.tables.listing import ApiListing, is_public, is_under, last, parent

BASELINE = os.environ.get("MIGRATOR_BASELINE_PYTHON")
pytestmark = pytest.mark.skipif(not BASELINE, reason="MIGRATOR_BASELINE_PYTHON is not set")

RULES = frozenset(
    {"moved-symbol", "changed-arguments", "private-symbol", "keras", "contrib", "estimator"}
    | {"no-successor"}
)
# The private modules that tests import; the others are internals even to TensorFlow's tests.
PRIVATE = tuple(
    "tensorflow.python." + name
    for name in """
        client data distribute.distribution_strategy_context eager framework keras.backend
        keras.engine keras.layers layers lib.io ops platform summary training util
    """.split()  # noqa: SIM905
)
NEVER_CALLED = ("tensorflow.Tensor", "tensorflow.data.Dataset")  # Only TensorFlow makes these.
CASES_PER_FILE = 2000


@dataclass
class Case:
    name: str
    body: str
    is_reported: bool = False


@pytest.fixture(scope="module")
def old():
    return ApiListing.of(Path(BASELINE))


def test_tables_are_not_stale(old):
    new = ApiListing.of(Path(sys.executable))
    if new.versions["tensorflow"] != store.versions()["tensorflow"]:
        pytest.skip(f"the tables are for TensorFlow {store.versions()['tensorflow']}")
    tables = build_tables(old, new) | effect_tables(old, observe(Path(BASELINE), old))
    tables["moves_numpy"] = numpy_moves(Path(BASELINE))
    tables["moves_probability"] = probability_moves(Path(BASELINE))
    fresh = {f"{name}.json": render(table) for name, table in tables.items()}
    stored = {path.name: path.read_text() for path in store.DATA.glob("*.json")}
    # These take every release to make.
    del stored["namespaces.json"], stored["imports.json"], stored["standalone_keras.json"]
    del stored["lost_neighbours.json"]  # And this the neighbours, old and new.
    stale = [name for name in fresh.keys() | stored.keys() if fresh.get(name) != stored.get(name)]
    assert not stale, "run python -m tools.tables"


def test_every_name_and_argument(old, tmp_path):
    cases = [*public_cases(old), *private_cases(old), *contrib_cases(old)]
    outcomes = judge([write_migrated(cases, start, tmp_path) for start in chunks(cases)])
    assert len(outcomes) == len(cases) > 20_000

    faults = []
    for number, case in enumerate(cases):
        outcome = outcomes[f"case_{number}"]
        if not case.is_reported and (isinstance(outcome, str) or is_misplaced(case, outcome)):
            faults.append(f"{case.body}: {outcome}")
    assert not faults, "\n".join(faults[:200])

    # Reporting everything would pass the above.
    public = {case.name for case in cases if is_public(case.name)}
    reported = {case.name for case in cases if case.is_reported} & public
    assert len({name for name in reported if ".estimator" not in name}) < 0.02 * len(public)


def public_cases(old):
    for name in filter(is_public, old):
        yield Case(name, f"return {name}")
        if ".raw_ops." not in name and not parent(name).endswith("flags"):
            yield Case(name, f"from {parent(name)} import {last(name)} as x; return x")
            yield from calls(name, old.shape(name))


def private_cases(old):
    for name in old:
        is_own = old.home(name) == parent(name) and not last(name).startswith("_")
        if is_under(name, *PRIVATE) and ".gen_" not in name and (is_own or name in old.modules):
            yield from imported(old, name)


def contrib_cases(old):
    for name in old:
        is_api = name.count(".") <= 3 and "._" not in name and old.shape(name) != store.MODULE
        if is_under(name, "tensorflow.contrib") and is_api:
            yield from imported(old, name)
            yield Case(name, f"return {name}")


def imported(old, name):
    yield Case(name, f"from {parent(name)} import {last(name)} as x; return x")
    if parent(name).count(".") > 1 and old.shape(name) != store.MODULE:
        yield Case(name, f"import {parent(name)} as x; return x.{last(name)}")


def calls(name, shape):
    """One call with every argument by position, and one for each by keyword."""
    signature = parse_signature(shape)
    if signature is None or name in NEVER_CALLED:
        return
    required = [word for word in signature.positional if word not in signature.defaults]
    # These refused positional arguments.
    if signature.positional[:1] not in (("_sentinel",), ("keyword_required",)):
        arguments = ", ".join(f"p_{word}" for word in signature.positional)
        yield Case(name, f"return {name}({arguments})")
    for extra in sorted(signature.names - set(required) - {"_sentinel"}) or [None]:
        words = [*required, *filter(None, [extra])]
        yield Case(name, f"return {name}({', '.join(f'{word}=p_{word}' for word in words)})")


def is_misplaced(case, reached):
    """Whether an argument reaches a parameter that is not known to have taken its place."""
    symbol = look_up(case.name)
    renamed = (
        {old: new for s in symbol.successors for old, new in s.renamed.items()} if symbol else {}
    )
    given = {
        value.removeprefix("1 - ").removeprefix("p_"): name
        for value, name in reached.items()
        if value.startswith(("p_", "1 - p_"))
    }
    return any(name not in (old, renamed.get(old)) for old, name in given.items())


def chunks(cases):
    return range(0, len(cases), CASES_PER_FILE)


def write_migrated(cases, start, folder):
    """Writes one migrated file, with one case a line, and marks the cases that are reported."""
    chunk = cases[start : start + CASES_PER_FILE]
    lines = [f"def case_{start + n}(): {case.body}\n" for n, case in enumerate(chunk)]
    # The last line keeps the file TensorFlow 1 code for the second run too.
    text = "import tensorflow\n" + "".join(lines) + "def old(): tensorflow.contrib.gone()\n"
    result = run(text)
    for finding in result.findings:
        if finding.line - 2 < len(chunk):
            assert ": " in finding.message, "a finding gives advice"
            chunk[finding.line - 2].is_reported = True
    again = run(result.after)
    moved_again = sorted(set(again.after.splitlines()) - set(result.after.splitlines()))
    assert not moved_again, "\n".join(moved_again)
    assert len(again.findings) <= len(result.findings)
    path = folder / f"walk_{start}.py"
    path.write_text(result.after)
    return path


def run(text):
    result = migrate(text, "walk.py", only=RULES)
    assert result.status is not Status.FAILED, result.findings
    return result


def judge(paths):
    environment = {k: v for k, v in os.environ.items() if k != "TF_USE_LEGACY_KERAS"}
    script = Path(__file__).with_name("api_walk_judge.py")
    done = subprocess.run(
        [sys.executable, script, *paths],
        capture_output=True,
        text=True,
        env=environment,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])
