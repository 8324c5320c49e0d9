"""Damages the migrated corpus, and counts how much of what pytest misses `verify` catches."""

import ast
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from difflib import ndiff
from pathlib import Path
from xml.etree import ElementTree

import click

from benchmarks.damage import WAYS
from migrator.verify import verify
from migrator.verify.model import Settings, Verdict

CORPUS = Path(__file__).parents[1] / "corpus"
TARGET = 0.95
TIMEOUT = 15


@dataclass(frozen=True)
class Mutant:
    test: str  # `file::Class::function`, which may stand for several cases.
    way: str
    change: str


def damage(tree: Path, tests: set[str], rng: random.Random, made: set[Mutant]) -> list[Mutant]:
    """Makes one edit in each of the tests, in the way that has been used least so far."""
    mutants: list[Mutant] = []
    for path in sorted(tree.rglob("*_test.py")):
        module = ast.parse(path.read_bytes())
        for name, function in _functions(module, path.relative_to(tree).as_posix()):
            if not _cases(name, tests):
                continue
            used = Counter(mutant.way for mutant in (*made, *mutants))
            tried = {mutant.way for mutant in made if mutant.test == name}
            ways = [way for way in WAYS if way.__name__ not in tried and any(way(function))]
            if ways:
                way = min(ways, key=lambda way: (used[way.__name__], rng.random()))
                before = ast.unparse(function).splitlines()
                rng.choice(list(way(function)))()
                after = ast.unparse(ast.fix_missing_locations(function)).splitlines()
                lines = [" ".join(line.split()) for line in ndiff(before, after) if line[0] in "+-"]
                mutants.append(Mutant(name, way.__name__, "  ".join(lines)))
        path.write_text(ast.unparse(module), encoding="utf-8")
    return mutants


def _functions(scope: ast.Module | ast.ClassDef, prefix: str) -> list[tuple[str, ast.FunctionDef]]:
    found = []
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            found += _functions(node, f"{prefix}::{node.name}")
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            found.append((f"{prefix}::{node.name}", node))
    return found


def _cases(function: str, ids: set[str]) -> set[str]:
    """The ids that a function gives rise to: its own, or else its parameterized cases."""
    return ({function} & ids) or {each for each in ids if each.startswith(function)}


def failing_under_pytest(tree: Path) -> set[str]:
    report = tree.with_suffix(".xml")
    options = {
        "faulthandler_timeout": TIMEOUT,
        "faulthandler_exit_on_timeout": "true",
        "junit_family": "xunit1",
    }
    command = [sys.executable, "-m", "pytest", "-n2", "--max-worker-restart=99"]
    command += [f"--junitxml={report}", *(f"-o{key}={value}" for key, value in options.items())]
    done = subprocess.run(command, cwd=tree, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise click.ClickException(f"pytest could not run the mutants:\n{done.stdout[-2000:]}")
    failing = set()
    for case in ElementTree.parse(report).iter("testcase"):
        if case.find("failure") is not None or case.find("error") is not None:
            module, _, owner = case.attrib["classname"].partition("_test")
            parts = (f"{module.replace('.', '/')}_test.py", owner.rpartition(".")[2])
            file = case.get("file") if case.get("file", "").endswith("_test.py") else parts[0]
            failing.add("::".join(filter(None, (file, parts[1], case.attrib["name"]))))
    return failing


def _undamaged_runs(runs: int, settings: Settings) -> tuple[set[str], int]:
    """The tests that are equivalent every time, and the number of false alarms."""
    results = [
        t for _ in range(runs) for t in verify(CORPUS / "tf1", CORPUS / "tf2", settings).tests
    ]
    alarms = [test for test in results if test.needs_attention]
    for test in alarms:
        click.echo(f"false alarm: {test.id}: {test.reason}")
    others = {test.id for test in results if test.verdict is not Verdict.EQUIVALENT}
    return {test.id for test in results} - others, len(alarms)


@click.command(help=__doc__)
@click.option("--seed", default=0, show_default=True)
@click.option("--rounds", default=2, show_default=True, help="Each damages every test once.")
@click.option("--clean-runs", default=5, type=click.IntRange(1), show_default=True)
@click.option("--baseline-python", type=Path, envvar="MIGRATOR_BASELINE_PYTHON")
def main(seed: int, rounds: int, clean_runs: int, baseline_python: Path | None) -> None:
    settings = Settings(("cpu",), baseline_python, TIMEOUT, cache=False)
    sound, false_alarms = _undamaged_runs(clean_runs, settings)
    rng = random.Random(seed)
    made: set[Mutant] = set()
    caught: dict[Mutant, bool] = {}  # For each mutant that pytest passes.
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            tree = Path(folder, "damaged")
            shutil.copytree(CORPUS / "tf2", tree, ignore=shutil.ignore_patterns("__pycache__"))
            mutants = damage(tree, sound, rng, made)
            made.update(mutants)
            failing = failing_under_pytest(tree)
            results = verify(CORPUS / "tf1", tree, settings).tests
        flagged = {test.id for test in results if test.needs_attention}
        # A failure that verify reports is pytest's catch too, even if its report missed it.
        failing |= {
            test.id for test in results if test.new_outcome not in ("passed", "skipped", "")
        }
        for mutant in mutants:
            cases = _cases(mutant.test, sound)
            if not cases & failing:
                caught[mutant] = bool(cases & flagged)
    _print_table(made, caught)
    click.echo(f"False alarms in {clean_runs} runs of the undamaged corpus: {false_alarms}")
    sys.exit(0 if sum(caught.values()) >= TARGET * len(caught) > 0 and not false_alarms else 1)


def _print_table(made: set[Mutant], caught: dict[Mutant, bool]) -> None:
    for mutant in (mutant for mutant, was_caught in caught.items() if not was_caught):
        click.echo(f"missed: {mutant.test}: {mutant.change}")
    click.echo("\n| Damage | Mutants | Pass under pytest | Caught |\n|---|---|---|---|")
    for way in (way.__name__ for way in WAYS):
        green = [was_caught for mutant, was_caught in caught.items() if mutant.way == way]
        count = sum(mutant.way == way for mutant in made)
        click.echo(f"| {way.replace('_', ' ')} | {count} | {len(green)} | {sum(green)} |")
    total = sum(caught.values())
    share = total / max(len(caught), 1)
    click.echo(f"| all | {len(made)} | {len(caught)} | {total} ({share:.1%}) |")


if __name__ == "__main__":
    main()
