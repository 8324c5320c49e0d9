"""Regenerates the tables from TensorFlow 1.15 and the TensorFlow 2 installed here."""

import sys
from pathlib import Path

import click

from migrator.knowledge import messages
from migrator.knowledge.store import DATA
from tools.tables.build import build_tables, render
from tools.tables.effects import effect_tables, observe
from tools.tables.libraries import numpy_moves, probability_moves
from tools.tables.listing import ApiListing
from tools.tables.wording import lost_phrases


@click.command()
@click.argument("baseline_python", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(baseline_python: Path) -> None:
    """Compare the TensorFlow 1.15 of BASELINE_PYTHON with this interpreter's TensorFlow 2."""
    old = ApiListing.of(baseline_python)
    tables = build_tables(old, ApiListing.of(Path(sys.executable)))
    tables |= effect_tables(old, observe(baseline_python, old))
    tables["moves_numpy"] = numpy_moves(baseline_python)
    tables["moves_probability"] = probability_moves(baseline_python)
    for name, table in tables.items():
        (DATA / f"{name}.json").write_text(render(table), encoding="utf-8")
        click.echo(f"{name}.json: {len(table)} entries")
    lost = lost_phrases(baseline_python)
    messages.FILE.write_bytes(messages.packed(lost))
    click.echo(f"{messages.FILE.name}: {len(lost)} entries")


if __name__ == "__main__":
    main()
