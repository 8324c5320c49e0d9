"""Notices a side that ran the other tree's code, and so compared that code with itself."""

from dataclasses import replace
from pathlib import Path

from migrator.project.input.source import read_module
from migrator.recording.reading import Record
from migrator.verify.model import TestResult, Verdict


def strayed(old: Path, new: Path, old_inputs: Record, new_inputs: Record) -> str:
    """Says how, or is empty."""
    sides = (("migrated code", new, old, new_inputs), ("original", old, new, old_inputs))
    for who, own, other, inputs in sides:
        for path in map(Path, inputs.get("imported_from_outside", ())):
            if path.is_relative_to(other):
                twin = own / path.relative_to(other)
                if twin.is_file() and read_module(twin) != read_module(path):
                    return (
                        f"the {who} imported {path} in place of its own; PYTHONPATH, sys.path or "
                        "an installed package leads into the other tree"
                    )
    return ""


def doubted(result: TestResult, reason: str) -> TestResult:
    if not reason or result.verdict is not Verdict.EQUIVALENT:
        return result
    return replace(result, verdict=Verdict.INCONCLUSIVE, reason=reason)
