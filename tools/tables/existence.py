"""Regenerates the tables of what exists: `python -m tools.tables.existence FOLDER`."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from migrator.knowledge.existence import EVERY, RELEASES, Release
from migrator.knowledge.store import DATA
from tools.tables.build import render

_PROBE = Path(__file__).with_name("existence_probe.py")
# TensorFlow imports these if they are there, and then has more names.
_ALSO = ("tensorboard", "setuptools")
Members = dict[str, str]
# For each member and the namespace that it is, the releases that have it.
Merged = dict[tuple[str, str], int]


def listing_of(release: Release, folder: Path) -> dict[str, Any]:
    """Installs the release in an environment under `folder`, and lists it."""
    place = folder / release.tensorflow
    python, output, uv = place / "bin/python", place / "names.json", [sys.executable, "-m", "uv"]
    pins = [f"{package}=={version}" for package, version in release._asdict().items()]
    subprocess.run([*uv, "venv", "-q", "--allow-existing", "-p", sys.executable, place], check=True)
    subprocess.run([*uv, "pip", "install", "-q", "-p", python, *pins, *_ALSO], check=True)
    subprocess.run([python, "-I", _PROBE, output], check=True, capture_output=True, timeout=900)
    listing: dict[str, Any] = json.loads(output.read_text(encoding="utf-8"))
    return listing


def existence_tables(listings: list[dict[str, Any]]) -> dict[str, dict[str, str]]:
    namespaces: dict[str, Merged] = defaultdict(lambda: defaultdict(int))
    imports: dict[str, Merged] = defaultdict(lambda: defaultdict(int))
    present: dict[str, int] = defaultdict(int)
    for position, listing in enumerate(listings):
        found, imported = _without_copies(listing["namespaces"], listing["imports"])
        for namespace, members in found.items():
            present[namespace] |= 1 << position
            for member in members.items():
                namespaces[namespace][member] |= 1 << position
        for module, namespace in imported.items():
            imports[module]["", namespace] |= 1 << position
    return {
        "namespaces": {n: _spelled(f"{n}.", each, present[n]) for n, each in namespaces.items()},
        "imports": {module: _spelled(module, each, -1) for module, each in imports.items()},
    }


def _without_copies(
    namespaces: dict[str, Members], imports: Members
) -> tuple[dict[str, Members], Members]:
    """TensorFlow loads its API modules again under each of their names."""
    while True:
        first: dict[frozenset[tuple[str, str]], str] = {}
        same = {n: first.setdefault(frozenset(each.items()), n) for n, each in namespaces.items()}
        if len(first) == len(namespaces):
            return namespaces, imports
        namespaces = {
            name: {member: same.get(inner, inner) for member, inner in namespaces[name].items()}
            for name in first.values()
        }
        imports = {module: same.get(inner, inner) for module, inner in imports.items()}


def _spelled(prefix: str, members: Merged, present: int) -> str:
    """`present` are the releases that have the namespace; no other leads there."""
    entries = []
    for (name, inner), mask in sorted(members.items()):
        is_everywhere = mask == present or (mask == EVERY and inner)
        where = "" if is_everywhere else f":{mask:x}"
        leads_to = ">" + ("" if inner == prefix + name else inner) if inner else ""
        entries.append(name + where + leads_to)
    return " ".join(entries)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """Install each supported release under FOLDER, about 2 GB each, and list its names."""
    for name, table in existence_tables([listing_of(each, folder) for each in RELEASES]).items():
        (DATA / f"{name}.json").write_text(render(table), encoding="utf-8")
        click.echo(f"{name}.json: {len(table)} entries")


if __name__ == "__main__":
    main()
