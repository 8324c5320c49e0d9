"""`python -m benchmarks.rewrites [MODEL...]`."""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.rewrites.catalog import MODELS, Variant, names, variants
from migrator.verify.check.checker import Checker
from migrator.verify.check.commands import check_commands
from migrator.verify.model import Settings, TestResult, Verdict
from migrator.verify.record.tree import Origin, record_tree
from migrator.verify.run.commands import parse_command

_SCRIPT = "train.py"


def faithfulness(model: str, baseline: Path, work: Path) -> float:
    """The largest relative gap between the losses that the two print, from the same weights."""

    def losses(python: Path | str, script: str, *more: str) -> list[float]:
        witness, weights = Path(__file__).with_name("witness.py"), work / f"{model}.npz"
        command = [python, witness, MODELS / model / script, weights, *more]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise click.ClickException(f"{model}/{script} fails:\n{done.stderr[-2000:]}")
        return list(map(float, done.stdout.split()))

    told = tomllib.loads((MODELS / model / "model.toml").read_text(encoding="utf-8"))["weights"]
    old, new = losses(baseline, "old.py"), losses(sys.executable, "native.py", json.dumps(told))
    return float(np.max(np.abs(np.divide(new, old) - 1)))


def verdicts(
    chosen: Sequence[str], part: str, settings: Settings, work: Path
) -> list[tuple[str, Variant, TestResult]]:
    """Each original is recorded once, and each of its variants is judged by that recording."""
    old, new = work / "old", work / "new"
    cases = [(m, v) for m in chosen for v in variants(m) if part in v.name]
    for model in chosen:
        (old / model).mkdir(parents=True)
        shutil.copy(MODELS / model / "old.py", old / model / _SCRIPT)
        (new / model).mkdir(parents=True)
    commands = tuple(f"{model}/{_SCRIPT}" for model in chosen)
    for_recording = replace(settings, commands=commands, find_tests=False)
    record_tree(old, work / "recording", for_recording, Origin(), lambda *_: None)
    checker, found = Checker(old, new, Settings(recording=work / "recording")), []
    try:
        for model, variant in cases:
            (new / model / _SCRIPT).write_text(variant.text, encoding="utf-8")
            checker.turn_to(old, new)
            with tempfile.TemporaryDirectory() as folder:
                command = parse_command(f"{model}/{_SCRIPT}", old)
                (result,) = check_commands(checker, [command], "cpu", Path(folder))
            placed = " MISPLACED" * bool(variant.place and not variant.is_placed_by(result))
            click.echo(
                f"{model}, {variant.name}: {result.verdict}{placed}: {result.reason}", err=True
            )
            found.append((model, variant, result))
    finally:
        checker.close()
    return found


@click.command(help=__doc__)
@click.argument("models", nargs=-1, type=click.Choice(names()))
@click.option("--baseline-python", envvar="MIGRATOR_BASELINE_PYTHON", required=True, type=Path)
@click.option("--variant", default="", help="Only those with this in their name.")
@click.option("--witness/--no-witness", default=True, help="Also show that each is faithful.")
@click.option("-j", "--jobs", default=2, type=click.IntRange(1))
def main(
    models: Sequence[str], baseline_python: Path, variant: str, witness: bool, jobs: int
) -> None:
    chosen, settings = list(models or names()), Settings(baseline_python=baseline_python)
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(jobs) as pool:
        work = Path(name).resolve()
        gaps = pool.map(lambda model: faithfulness(model, baseline_python, work), chosen * witness)
        for model, gap in zip(chosen, gaps, strict=False):
            click.echo(f"{model}: without the checker, the losses agree to {gap:.1e}")
        shares = [(chosen[n::jobs], work / str(n)) for n in range(min(jobs, len(chosen)))]
        results = pool.map(lambda share: verdicts(share[0], variant, settings, share[1]), shares)
        found = [each for share in results for each in share]
    for title, is_fault in (("Faithful", False), ("Faults", True)):
        counts = Counter(
            result.verdict for _, each, result in found if bool(each.place) == is_fault
        )
        click.echo(
            f"{title}: " + ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        )
    caught = [
        (v, result) for _, v, result in found if v.place and result.verdict is Verdict.DIFFERENT
    ]
    click.echo(
        f"Placed rightly: {sum(v.is_placed_by(result) for v, result in caught)} of {len(caught)}"
    )


if __name__ == "__main__":
    main()
