"""`python -m benchmarks.corpus_score`: our migration of the corpus, and that of `tf_upgrade_v2`."""

import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from benchmarks.suites.commands import run_tool
from benchmarks.suites.table import markdown
from migrator.verify.model import Verdict

CORPUS = Path(__file__).parents[1] / "corpus"
_SHOWN = (Verdict.EQUIVALENT, Verdict.DIFFERENT, Verdict.MISSING, Verdict.SKIPPED)


def score(tree: Path, **variables: str) -> list[str]:
    command: list[str | Path] = [sys.executable, "-m", "migrator", "verify", CORPUS / "recorded"]
    command += [tree, "--device=cpu", "--timeout=30", "--json=-"]
    report = run_tool(command, accepted=(0, 1), environment={**os.environ, **variables})
    verdicts = Counter(test["verdict"] for test in json.loads(report)["tests"])
    counts = [verdicts[each] for each in _SHOWN]
    return [*map(str, counts), str(verdicts.total() - sum(counts))]


@click.command(help=__doc__)
def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        theirs = Path(work, "upgraded")
        tool = [sys.executable, "-m", "tensorflow.tools.compatibility.tf_upgrade_v2_main"]
        trees = [f"--intree={CORPUS / 'tf1'}", f"--outtree={theirs}", f"--reportfile={work}/report"]
        run_tool([*tool, *trees])
        rows = [
            ["Tool", *(f"`{each}`" for each in _SHOWN), "Other"],
            ["migrator", *score(CORPUS / "tf2")],
            ["`tf_upgrade_v2`", *score(theirs, TF_USE_LEGACY_KERAS="1")],
        ]
    click.echo(markdown(rows))


if __name__ == "__main__":
    main()
