"""Finds what NumPy and TensorFlow Probability removed or moved since the days of 1.15."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from migrator.knowledge.overrides.numpy_names import CAME_BACK
from tools.tables.listing import last, parent

Names = Mapping[str, Mapping[str, Any]]
Move = tuple[str, int | None]

_FUTURE = ("absolute_import", "division", "print_function")
_PROBE = Path(__file__).with_name("library_probe.py")
# The last release for TensorFlow 1.15, with what it imports.
_OLD_PROBABILITY = ("tensorflow-probability==0.8.0", "cloudpickle==1.1.1", "decorator==5.1.1")


def numpy_moves(baseline_python: Path) -> dict[str, str | None]:
    """Each name that NumPy lost, with another name that the same object had and still has."""
    old, new = _listed(baseline_python, "numpy"), _listed(Path(sys.executable), "numpy")
    kept = {
        facts["object"]: name
        for name, facts in _by_length(old)
        if name in new and name not in CAME_BACK
    }
    return {
        name: kept.get(facts["object"]) if facts["object"] else _constant(name, old, new)
        for name, facts in old.items()
        if name not in new and last(name) not in _FUTURE
    }


def probability_moves(baseline_python: Path) -> dict[str, Move | None]:
    """Each name that TensorFlow Probability lost, and where it is now, if it takes the same."""
    library = "tensorflow_probability"
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-deps", "--python", str(baseline_python), "--target", folder]
        install = [sys.executable, "-m", "uv", "pip", "install", *options, *_OLD_PROBABILITY]
        subprocess.run(install, check=True)
        old = _listed(baseline_python, library, folder)
    new = _listed(Path(sys.executable), library)
    homes = {last(name): name for name, facts in _by_length(new) if facts["parameters"]}
    lost = [name for name in old if name not in new and last(name) not in _FUTURE]
    moves = {name: _move(name, homes.get(last(name), ""), old, new) for name in lost}
    for module in filter(lambda name: old[name]["is_module"], lost):
        members = [move for name, move in moves.items() if parent(name) == module]
        went = [parent(move[0]) for move in members if move]
        if len(set(went)) == 1 and 2 * len(went) > len(members):
            moves[module] = went[0], None
    return moves


def _move(name: str, home: str, old: Names, new: Names) -> Move | None:
    before = old[name]["parameters"]
    # A bijector and a distribution may share their name.
    is_other = home and new[home]["kind"] != old[name]["kind"]
    if is_other or not (before and home and set(before) <= set(after := new[home]["parameters"])):
        return None
    moved = [position for position, word in enumerate(before) if after[position] != word]
    return home, moved[0] if moved else None


def _by_length(names: Names) -> list[tuple[str, Mapping[str, Any]]]:
    """The best name comes last, and so stays in a dictionary."""
    return sorted(names.items(), key=lambda item: (-item[0].count("."), -len(item[0]), item[0]))


def _constant(name: str, old: Names, new: Names) -> str | None:
    outer = f"{parent(parent(name))}.{last(name)}"
    return outer if outer in old and outer in new and not old[name]["is_module"] else None


def _listed(python: Path, library: str, *folders: str) -> Names:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "names.json")
        subprocess.run([python, "-I", _PROBE, output, library, *folders], check=True, timeout=300)
        names: Names = json.loads(output.read_text(encoding="utf-8"))
        return names
