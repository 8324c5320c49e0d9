"""A verdict on one test, script or notebook, as the page shows it."""

from dataclasses import asdict
from typing import Any

from migrator.model.ids import (
    file_of,
)
from migrator.report.html.places import Places
from migrator.verify.model import Divergence, Observation, ScriptResult, TestResult

_Data = dict[str, Any]


def path_of(result: TestResult) -> str:
    return result.script.path if result.script else file_of(result.id)


def run_content(result: TestResult, places: Places) -> _Data:
    return {
        "id": result.id,
        "device": result.device,
        "verdict": result.verdict,
        "attention": result.needs_attention,
        "reason": "; ".join(filter(None, (result.reason, result.package_note))),
        "detail": result.detail,
        "divergence": result.divergence and _divergence(result.divergence, places),
        "script": result.script and _script(result.script, places),
    }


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
    return asdict(script) | {"curves": curves}
