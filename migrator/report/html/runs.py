"""A verdict on one test, script or notebook, as the page shows it."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from migrator.model.ids import (
    file_of,
)
from migrator.report.html.places import Places
from migrator.verify.model import (
    Divergence,
    Observation,
    RefusedConversion,
    ScriptResult,
    TestResult,
)
from migrator.verify.tracebacks import deepest_line

_Data = dict[str, Any]


def path_of(result: TestResult) -> str:
    return result.script.path if result.script else file_of(result.id)


def run_content(result: TestResult, places: Places, roots: Iterable[Path]) -> _Data:
    """`roots` are where the tests may take the tree to be."""
    return {
        "id": result.id,
        "device": result.device,
        "verdict": result.verdict,
        "attention": result.needs_attention,
        "reason": "; ".join(filter(None, (result.reason, result.package_note))),
        "detail": result.detail,
        "divergence": result.divergence and _divergence(result.divergence, places),
        "failure": _failure(result, places, roots),
        "script": result.script and _script(result.script, places),
    }


def _failure(result: TestResult, places: Places, roots: Iterable[Path]) -> _Data | None:
    found = (deepest_line(result, places.sides, root) for root in roots if result.needs_attention)
    place = next(filter(None, found), None)
    return place and places.at(*place, None, is_new=result.old_outcome in ("passed", ""))


def attempt_content(refused: RefusedConversion, places: Places) -> _Data:
    place = places.at(refused.path, refused.line, None) if refused.path else None
    return asdict(refused) | {"place": place}


def _divergence(divergence: Divergence, places: Places) -> _Data:
    def side(seen: Observation | None, is_new: bool) -> _Data | None:
        if seen is None:
            return None
        return asdict(seen) | {"place": places.at(seen.path, seen.line, seen.cell, is_new=is_new)}

    return asdict(divergence) | {
        "old": side(divergence.old, False),
        "new": side(divergence.new, True),
        # JSON has no infinity.
        "error": None if divergence.error is None else f"{divergence.error:.6g}",
    }


def _script(script: ScriptResult, places: Places) -> _Data:
    curves = [asdict(c) | {"place": places.at(c.path, c.line, c.cell)} for c in script.curves]
    lockstep = script.lockstep and replace(script.lockstep, runs=(), checkpoints=())
    return asdict(replace(script, lockstep=lockstep)) | {"curves": curves}
