"""Notices a side that ran the other tree's code, and so compared that code with itself."""

import filecmp
from dataclasses import replace
from pathlib import Path

from migrator.recording.records import Inputs
from migrator.verify.model import TestResult, Verdict


def strayed(old: Path, new: Path, old_inputs: Inputs | None, new_inputs: Inputs | None) -> str:
    """Says how, or is empty."""
    sides = (("migrated code", new, old, new_inputs), ("original", old, new, old_inputs))
    for who, own, other, inputs in sides:
        for path in map(Path, inputs.imported_from_outside if inputs else ()):
            if path.is_relative_to(other):
                twin = own / path.relative_to(other)
                if twin.is_file() and path.is_file() and not filecmp.cmp(twin, path, shallow=False):
                    return (
                        f"the {who} imported {path} in place of its own; PYTHONPATH, sys.path or "
                        "an installed package leads into the other tree"
                    )
    return ""


def doubted(result: TestResult, reason: str) -> TestResult:
    if not reason or result.verdict is not Verdict.EQUIVALENT:
        return result
    return replace(result, verdict=Verdict.INCONCLUSIVE, reason=reason)
