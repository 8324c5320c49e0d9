"""Trains and evaluates a tiny BERT with the migrated `run_classifier.py`.

    python -m benchmarks.bert_classifier BASELINE_PYTHON

The original, on TensorFlow 1.15, then evaluates the same checkpoint, and has to agree.
"""

import argparse
import json
import math
import os
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.suites.commands import run_tool
from benchmarks.suites.sources import source_folders

_FILLERS = ("the", "film", "was", "very", "quite")
_VERDICTS = ("bad", "good")
_VOCABULARY = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", *_FILLERS, *_VERDICTS)
_MODEL = {
    "vocab_size": len(_VOCABULARY),
    "hidden_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "max_position_embeddings": 8,
    "initializer_range": 0.2,
}
_LEAST_ACCURACY = 0.9


def _write_task(folder: Path) -> None:
    """Sentences in the format of CoLA, whose label one word gives away."""
    draws = random.Random(0)
    for name, count in (("train", 320), ("dev", 64)):
        rows = []
        for number in range(count):
            words = [*draws.choices(_FILLERS, k=3), _VERDICTS[number % 2]]
            draws.shuffle(words)
            rows.append(f"-\t{number % 2}\t-\t{' '.join(words)}\n")
        (folder / f"{name}.tsv").write_text("".join(rows), encoding="utf-8")
    (folder / "vocab.txt").write_text("\n".join(_VOCABULARY), encoding="utf-8")
    (folder / "bert.json").write_text(json.dumps(_MODEL), encoding="utf-8")


def _classify(python: str, tree: Path, folder: Path, *steps: str) -> dict[str, float]:
    flags = {
        "task_name": "cola",
        "data_dir": folder,
        "vocab_file": folder / "vocab.txt",
        "bert_config_file": folder / "bert.json",
        "output_dir": folder / "output",
        "max_seq_length": 8,
        "learning_rate": 0.005,
        "num_train_epochs": 15,
    }
    arguments = [f"--{name}={value}" for name, value in flags.items()]
    environment = {**os.environ, "PYTHONPATH": str(tree), "PYTHONDONTWRITEBYTECODE": "1"}
    script = tree / "bert" / "run_classifier.py"
    run_tool([python, script, *arguments, *steps], environment=environment)
    results = folder / "output" / "eval_results.txt"
    pairs = [line.split(" = ") for line in results.read_text(encoding="utf-8").splitlines()]
    results.unlink()
    return {name: float(value) for name, value in pairs}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline_python", help="a Python that has TensorFlow 1.15")
    baseline = parser.parse_args().baseline_python
    original = source_folders(["bert"])["bert"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _write_task(folder)
        run_tool([sys.executable, "-m", "migrator", original, folder / "new"], accepted=(0, 1))
        new = _classify(sys.executable, folder / "new", folder, "--do_train", "--do_eval")
        old = _classify(baseline, original, folder, "--do_eval")
    print(f"migrated, trained and evaluated:  {new}\noriginal, on the same checkpoint: {old}")
    agree = all(math.isclose(new[name], old[name], rel_tol=1e-3) for name in old)
    return 0 if agree and new["eval_accuracy"] >= _LEAST_ACCURACY else 1


if __name__ == "__main__":
    sys.exit(main())
