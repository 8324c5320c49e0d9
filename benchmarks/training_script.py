"""Migrates dennybritz/cnn-text-classification-tf, and compares its scripts whole and damaged."""

import json
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from benchmarks.suites.catalog import BenchmarkError
from benchmarks.suites.commands import run_tool

COMMIT = "18762b459e21d9c70e5c242f8d43fc4e6db37a0d"
CODE = ("train.py", "eval.py", "text_cnn.py", "data_helpers.py")
DATA = ("data/rt-polaritydata/rt-polarity.pos", "data/rt-polaritydata/rt-polarity.neg")
SENTENCES = 100  # Of each class.
TRAIN = (
    "train.py --embedding_dim 16 --num_filters 8 --batch_size 20 --num_epochs {epochs} "
    "--evaluate_every 9 --checkpoint_every 9"
)
EVALUATE = "eval.py --eval_train --checkpoint_dir {checkpoint_dir}"
_MIGRATOR = (sys.executable, "-m", "migrator")


@dataclass(frozen=True)
class Damage:
    name: str
    before: str
    after: str
    step: int  # The first whose loss it can change.


DAMAGES = (
    Damage("dropout", '"dropout_keep_prob", 0.5', '"dropout_keep_prob", 0.6', 1),
    Damage("learning rate", "AdamOptimizer(1e-3)", "AdamOptimizer(2e-3)", 2),
)


def _edit(path: Path, before: str, after: str) -> None:
    text = path.read_text(encoding="utf-8")
    if before not in text:
        raise BenchmarkError(f"{path.name} has no {before!r}")
    path.write_text(text.replace(before, after), encoding="utf-8")


def _check_out(clone: Path, folder: Path) -> None:
    for path in (*CODE, *DATA):
        lines = run_tool(["git", "-C", clone, "show", f"{COMMIT}:{path}"]).splitlines(True)
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        kept = lines[:SENTENCES] if path in DATA else lines
        (folder / path).write_text("".join(kept), encoding="utf-8")
    # TensorFlow 1.15 has no such method either, and parses flags when one is first read.
    _edit(folder / "eval.py", "FLAGS._parse_flags()\n", "")


def _verify(old: Path, new: Path, baseline: Path, *commands: str) -> list[dict[str, Any]]:
    words = [*_MIGRATOR, "verify", str(old), str(new), "--device", "cpu", "--json", "-"]
    words += ["--baseline-python", str(baseline), *(f"--run={each}" for each in commands)]
    return list(json.loads(run_tool(words, accepted=(0, 1)))["tests"])


def _show(label: str, result: dict[str, Any], as_expected: bool) -> bool:
    click.echo(f"{label}: {result['verdict']}{'' if as_expected else ' (NOT AS EXPECTED)'}")
    click.echo(f"    {result['reason']}")
    return as_expected


@click.command()
@click.argument("clone", type=click.Path(exists=True, path_type=Path))
@click.option("--baseline-python", "baseline", required=True, type=click.Path(path_type=Path))
@click.option("--epochs", type=click.IntRange(1), default=3, help="Of 9 steps each.")
def main(clone: Path, baseline: Path, epochs: int) -> None:
    """CLONE is a git clone of the project. Exits with 1 unless each verdict is the right one."""
    train = TRAIN.format(epochs=epochs)
    with tempfile.TemporaryDirectory() as folder:
        old, new = Path(folder, "old"), Path(folder, "new")
        _check_out(clone, old)
        click.echo(run_tool([*_MIGRATOR, old, new], accepted=(0, 1)))
        right = [
            _show(result["script"]["path"], result, result["verdict"] == "equivalent")
            for result in _verify(old, new, baseline, train, EVALUATE)
        ]
        for damage in DAMAGES:
            damaged = shutil.copytree(new, Path(folder, damage.name))
            _edit(damaged / "train.py", damage.before, damage.after)
            (result,) = _verify(old, damaged, baseline, train)
            found = result["verdict"], (result["script"]["parting"] or {}).get("step")
            right.append(_show(damage.name, result, found == ("different", damage.step)))
    sys.exit(not all(right))


if __name__ == "__main__":
    main()
