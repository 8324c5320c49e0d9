"""What a series of trials knows beyond one check: which tests are on trial, and what has passed."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from migrator.model.ids import (
    join_id,
)
from migrator.recording.format import encode
from migrator.recording.job import Job
from migrator.recording.reading import TestRun
from migrator.verify.compare.faults import Site, site
from migrator.verify.judge.verdicts import Evidence
from migrator.verify.model import TestResult, Verdict

# A conversion can hang, and nobody would want one that is slower than this.
_SECONDS, _FACTOR = 15.0, 10
_PLACES = re.compile(r',"(line|raised_at|offset)":\w+|,"via":\[[\d,]*\]')


@dataclass
class Trial:
    # By id. Such a test is held back unless it is equivalent, so no doubt on it needs settling.
    is_converted: Callable[[str], bool] = lambda _: False
    _equivalent: dict[str, TestResult] = field(default_factory=dict)

    def timeouts(self, file: str, originals: Mapping[str, TestRun]) -> dict[str, float]:
        converted = (name for name in originals if self.is_converted(join_id(file, name)))
        return {name: _SECONDS + _FACTOR * originals[name].seconds for name in converted}

    def recall(self, conduct: str, test: Evidence) -> TestResult | None:
        """A test that does just what it did in an earlier round needs no second probe or replay."""
        result, ran = self._equivalent.get(conduct), test.new.statements if test.new else ()
        return result and replace(result, statements=tuple((p, n, c) for p, n, c in ran))

    def remember(self, results: Mapping[str, TestResult]) -> None:
        self._equivalent |= {k: r for k, r in results.items() if r.verdict is Verdict.EQUIVALENT}


def conduct(job: Job, name: str, run: TestRun) -> str:
    """A digest of all that a run recorded, but for the lines on which it happened."""
    passes = run.passes.used, run.passes.modes, bool(run.passes.both_at)
    facts = job.file, job.device, job.redraw, name, passes, run.placed, run.draws
    digest = hashlib.sha256(encode([facts, run.expected_output, run.lost_device]).encode())
    sites: dict[Site, int] = {}
    for event in run.events():
        number = sites.setdefault(site(event), len(sites))
        digest.update(_PLACES.sub("", encode([number, event])).encode())
    return digest.hexdigest()
