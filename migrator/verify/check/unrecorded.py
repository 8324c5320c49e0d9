"""The verdicts on the tests that a recording cannot speak for."""

from collections.abc import Iterator
from pathlib import Path

from migrator.model.ids import join_id, parts_of, without_parameters
from migrator.verify.baseline.recorded import RecordedBaseline
from migrator.verify.check.migrated import Migrated
from migrator.verify.model import TestResult, Verdict

LACKS_IT = "the recording lacks it; add it with `migrator record`"
_ADDED_SINCE = "the recording lacks it, as the original had no such test"


def has_changed(path: str) -> str:
    return f"the original has changed since it was recorded ({path}); run `migrator record` again"


def outdated_tests(old: RecordedBaseline) -> Iterator[TestResult]:
    for name in [test.name for test in old.collected or ()] or [""] * (old.collected is None):
        yield _result(old, name, Verdict.INCONCLUSIVE, has_changed(old.changed))


def lacking_tests(
    old: RecordedBaseline, new: Migrated, original: Path | None
) -> Iterator[TestResult]:
    """Those of the migrated file. `original` is the tree that was recorded, if it is there."""
    twins = set(new.twins().values())
    names = [test.name for test in new.first.collected or () if test.name not in twins]
    if original is None:
        is_known = old.has_every_test and old.job.only is None
        verdict = (Verdict.SKIPPED, _ADDED_SINCE) if is_known else (Verdict.INCONCLUSIVE, LACKS_IT)
        yield from (_result(old, name, *verdict) for name in names)
    elif old.changed or not old.has_every_test or not old.collected:
        file = original / old.job.file
        text = file.read_bytes() if file.is_file() else b""
        for name in names or [""] * (old.collected == []):
            # It may be inherited, so only a file that was recorded can show that it was not there.
            if not old.changed or parts_of(without_parameters(name))[-1].encode() in text:
                yield _result(old, name, Verdict.INCONCLUSIVE, LACKS_IT)


def _result(old: RecordedBaseline, name: str, verdict: Verdict, reason: str) -> TestResult:
    return TestResult(join_id(old.job.file, name), old.job.device, verdict, reason)
