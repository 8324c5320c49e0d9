"""What a series of trials knows beyond one check: which tests are on trial, and what has passed."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from migrator.recording.job import Job
from migrator.recording.reading import TestRun
from migrator.verify.compare.faults import Site, site
from migrator.verify.model import TestResult, Verdict

# A conversion can hang, and nobody would want one that is slower than this.
_SECONDS, _FACTOR = 15.0, 10
_PLACES = {"line", "via", "raised_at", "offset"}


@dataclass
class Trial:
    # By id. Such a test is held back unless it is equivalent, so no doubt on it needs settling.
    is_converted: Callable[[str], bool] = lambda _: False
    _equivalent: dict[str, TestResult] = field(default_factory=dict)

    def timeout(self, original: TestRun) -> float:
        return _SECONDS + _FACTOR * original.seconds

    def recall(self, key: str, run: TestRun) -> TestResult | None:
        """A test that does just what it did in an earlier round needs no second probe or replay."""
        result = self._equivalent.get(key)
        return result and replace(result, statements=tuple(map(tuple, run.statements)))

    def remember(self, key: str, result: TestResult) -> None:
        if result.verdict is Verdict.EQUIVALENT:
            self._equivalent[key] = result


def conduct(job: Job, name: str, run: TestRun) -> str:
    """A digest of all that a run recorded, but for the lines on which it happened."""
    facts = [job.file, job.device, job.redraw, name, run.outcome, run.used, run.ran_on, run.draws]
    facts += [run.expected_output, run.lost_device, run.modes, bool(run.both_modes_at)]
    digest = hashlib.sha256(json.dumps([*facts, run.ops_on_cpu]).encode())
    sites: dict[Site, int] = {}
    for event in run.events():
        number = sites.setdefault(site(event), len(sites))
        digest.update(json.dumps([number, _without_places(event)]).encode())
    return digest.hexdigest()


def _without_places(value: Any) -> Any:
    if isinstance(value, dict):
        is_ours = "record" in value or "digest" in value
        return {k: _without_places(v) for k, v in value.items() if not (is_ours and k in _PLACES)}
    return [_without_places(each) for each in value] if isinstance(value, list) else value
