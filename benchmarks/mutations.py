"""Damages migrated tests, and counts how many of those that still pass `verify` flags."""

import ast
import json
import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import ndiff
from enum import Enum, auto
from pathlib import Path
from typing import Any

import click

from benchmarks.damage import OF_VALUES, WAYS, Way
from benchmarks.suites.catalog import load_suites
from benchmarks.suites.commands import run_tool
from benchmarks.suites.pytest_runs import suite_environment
from benchmarks.suites.sources import needs_folder, source_folder
from benchmarks.witness import REPORT

ROOT = Path(__file__).parents[1]
PAIRS = ROOT / "tests" / "verify" / "trees" / "pairs"
SUBJECTS = ("corpus", "pairs", "object_detection", "privacy", "bert", "mesh")
TARGET = 0.98
_MIGRATOR = (sys.executable, "-m", "migrator")
_TIMEOUT = "30"


class Fate(Enum):
    FAILS = auto()  # Any test runner catches it.
    CHANGES_NOTHING = auto()
    CAUGHT = auto()
    MISSED = auto()


@dataclass(frozen=True)
class Subject:
    """A TensorFlow 1 suite and its sound migration."""

    name: str
    old: Path
    new: Path
    files: list[str]
    environment: Mapping[str, str]


@dataclass
class Mutant:
    subject: str
    function: str  # `file::Class::function`
    cases: frozenset[str]  # The ids of the tests that it gives rise to.
    way: Way
    change: str
    fate: Fate = Fate.MISSED


def subject_named(name: str, baseline: Path, work: Path) -> Subject:
    if name in ("corpus", "pairs"):
        old, new = (ROOT / "corpus" / "tf1", ROOT / "corpus" / "tf2")
        pattern = "*_test.py"
        if name == "pairs":
            old, new, pattern = PAIRS / "old", PAIRS / "new", "*faithful_test.py"
        files = sorted(path.relative_to(old).as_posix() for path in old.rglob(pattern))
        return Subject(name, old, new, files, os.environ)
    (suite,) = load_suites([name])
    old, new = source_folder(suite), work / name
    run_tool([*_MIGRATOR, str(old), str(new), "--jobs", "1"], accepted=(0, 1))
    environment = suite_environment(needs_folder(suite, baseline))
    return Subject(name, old, new, list(suite.test_files), environment)


def verdicts_of(subject: Subject, new: Path, baseline: list[str], jobs: int) -> dict[str, Any]:
    command = [*_MIGRATOR, "verify", str(subject.old), str(new), *subject.files, "--json", "-"]
    command += [*baseline, "--device", "cpu", "--timeout", _TIMEOUT]
    report = run_tool([*command, "-n", str(jobs)], accepted=(0, 1), environment=subject.environment)
    return {test["id"]: test for test in json.loads(report)["tests"]}


def damage(
    subject: Subject, tree: Path, sound: set[str], rng: random.Random, made: list[Mutant]
) -> list[Mutant]:
    """Makes one edit in each sound test, in the way that has been used least so far."""
    mutants: list[Mutant] = []
    for file in subject.files:
        module = ast.parse((tree / file).read_bytes())
        functions = dict(_functions(module, file))
        for name, function in functions.items():
            cases = _cases(name, functions, sound)
            used = Counter(mutant.way for mutant in (*made, *mutants) if mutant.fate != Fate.FAILS)
            tried = {m.way for m in made if (m.subject, m.function) == (subject.name, name)}
            ways = [way for way in WAYS if cases and way not in tried and any(way(function))]
            if ways:
                way = min(ways, key=lambda way: (used[way], rng.random()))
                before = ast.unparse(function).splitlines()
                rng.choice(list(way(function)))()
                after = ast.unparse(ast.fix_missing_locations(function)).splitlines()
                lines = [" ".join(line.split()) for line in ndiff(before, after) if line[0] in "+-"]
                mutants.append(Mutant(subject.name, name, cases, way, "  ".join(lines)))
        (tree / file).write_text(ast.unparse(module), encoding="utf-8")
    return mutants


def _functions(
    scope: ast.Module | ast.ClassDef, prefix: str
) -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{prefix}::{node.name}")
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            yield f"{prefix}::{node.name}", node


def _cases(function: str, functions: Iterable[str], ids: set[str]) -> frozenset[str]:
    """A function's own id, or those of its parameterized cases."""
    longer = tuple(other for other in functions if other != function and other.startswith(function))
    return frozenset(i for i in ids if i.startswith(function) and not i.startswith(longer))


def fate_of(mutant: Mutant, verdicts: Mapping[str, Any]) -> Fate:
    tests = [verdicts[case] for case in mutant.cases]
    if any(test["new_outcome"] not in ("passed", "skipped", "") for test in tests):
        return Fate.FAILS
    is_flagged = any(test["verdict"] not in ("equivalent", "skipped") for test in tests)
    return Fate.CAUGHT if is_flagged else Fate.MISSED


def _witnessed(subject: Subject, tree: Path, cases: list[str]) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        search_path = [str(tree), subject.environment.get("PYTHONPATH", ""), str(ROOT)]
        variables = {REPORT: str(report), "PYTHONPATH": os.pathsep.join(search_path)}
        variables |= {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-m", "pytest", "-c", os.devnull, f"--rootdir={tree}"]
        command += ["-p", "benchmarks.witness", "-p", "no:cacheprovider"]
        command += [str(tree / case) for case in cases]
        run_tool(command, accepted=(0, 1), environment={**subject.environment, **variables})
        return dict(json.loads(report.read_text(encoding="utf-8")))


def _excuse_the_harmless(subject: Subject, tree: Path, mutants: list[Mutant]) -> None:
    missed = [each for each in mutants if each.fate is Fate.MISSED and each.way in OF_VALUES]
    if missed:
        cases = sorted(case for mutant in missed for case in mutant.cases)
        before, after = (_witnessed(subject, each, cases) for each in (subject.new, tree))
        for mutant in missed:
            if all(before[case] == after[case] for case in mutant.cases):
                mutant.fate = Fate.CHANGES_NOTHING


@click.command(help=__doc__)
@click.argument("subjects", nargs=-1)
@click.option("--seed", default=1, show_default=True)
@click.option("--rounds", default=1, show_default=True, help="Each damages every test once.")
@click.option("-j", "--jobs", default=2, show_default=True, help="Test files to run at once.")
@click.option("--baseline-python", type=Path, envvar="MIGRATOR_BASELINE_PYTHON", required=True)
def main(subjects: list[str], seed: int, rounds: int, jobs: int, baseline_python: Path) -> None:
    rng, live = random.Random(seed), [f"--baseline-python={baseline_python}"]
    made: list[Mutant] = []
    for name in subjects or SUBJECTS:
        with tempfile.TemporaryDirectory() as work:
            subject = subject_named(name, baseline_python, Path(work))
            verdicts = verdicts_of(subject, subject.new, live, jobs)
            sound = {test for test, found in verdicts.items() if found["verdict"] == "equivalent"}
            passing = [
                t for t in verdicts.values() if t["old_outcome"] == t["new_outcome"] == "passed"
            ]
            click.echo(f"{name}: undamaged, {len(sound)} of {len(passing)} are equivalent")
            for test in (test for test in passing if test["id"] not in sound):
                click.echo(f"  {test['verdict']} {test['id']}: {test['reason']}")
            for turn in range(rounds):
                tree = shutil.copytree(subject.new, Path(work, f"damaged-{turn}"))
                mutants = damage(subject, tree, sound, rng, made)
                verdicts = verdicts_of(subject, tree, live, jobs)
                for mutant in mutants:
                    mutant.fate = fate_of(mutant, verdicts)
                _excuse_the_harmless(subject, tree, mutants)
                for mutant in (each for each in mutants if each.fate is Fate.MISSED):
                    click.echo(f"  missed {mutant.function}: {mutant.change}")
                made += mutants
    ways = {way.__name__.replace("_", " "): [m for m in made if m.way is way] for way in WAYS}
    _print_table("Damage", ways)
    names = dict.fromkeys(mutant.subject for mutant in made)
    _print_table("Suite", {n: [m for m in made if m.subject == n] for n in names} | {"all": made})
    fates = Counter(mutant.fate for mutant in made)
    share = fates[Fate.CAUGHT] / max(fates[Fate.CAUGHT] + fates[Fate.MISSED], 1)
    click.echo(f"\nCaught: {share:.1%}")
    sys.exit(0 if share >= TARGET else 1)


def _print_table(title: str, rows: Mapping[str, list[Mutant]]) -> None:
    click.echo(f"\n| {title} | Mutants | Fail | Change nothing | Caught | Missed |")
    click.echo("|---|" + "--:|" * 5)
    for name, mutants in rows.items():
        fates = Counter(mutant.fate for mutant in mutants)
        click.echo(f"| {name} | {len(mutants)} | {' | '.join(str(fates[f]) for f in Fate)} |")


if __name__ == "__main__":
    main()
