"""How much of a diff a migration leaves to review."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.suites.commands import run_tool


@dataclass(frozen=True)
class Lines:
    """Of the Python files of a tree."""

    before: int
    added: int
    removed: int


def count_lines(old: Path, new: Path) -> Lines:
    """As `git diff` counts them."""
    command = ["git", "diff", "--no-index", "--numstat", "--no-renames", str(old), str(new)]
    rows = [line.split("\t") for line in run_tool(command, accepted=(0, 1)).splitlines()]
    rows = [row for row in rows if row[2].rstrip("}").endswith(".py") or ".py =>" in row[2]]
    before = sum(len(path.read_bytes().splitlines()) for path in old.rglob("*.py"))
    return Lines(before, sum(int(row[0]) for row in rows), sum(int(row[1]) for row in rows))
