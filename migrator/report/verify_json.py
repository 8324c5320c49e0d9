"""The result of `verify`, as JSON. docs/formats.md describes the fields."""

from dataclasses import asdict
from typing import Any

from migrator.verify.model import Verdict, VerifyResult

FORMAT = 1


def verify_document(result: VerifyResult) -> dict[str, Any]:
    counts = result.counts()
    return {
        "format": FORMAT,
        "old": str(result.old),
        "new": str(result.new),
        "baseline": result.baseline,
        "target": result.target,
        "devices": list(result.devices),
        "notes": result.notes,
        "reused": result.reused,
        "resumed": result.resumed,
        "interrupted": result.interrupted,
        "refused": [asdict(each) for each in result.refused],
        "summary": {verdict.value: counts[verdict] for verdict in Verdict},
        "tests": [asdict(test) for test in result.tests],
    }
