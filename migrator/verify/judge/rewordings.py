"""Finds the expected error that still comes, in words that the test's pattern no longer matches."""

import re

from migrator.recording.events import (
    Check,
    Event,
    ExpectedError,
)
from migrator.recording.reading import TestRun
from migrator.verify.model import Rewording


def rewording(old: TestRun, new: TestRun) -> Rewording | None:
    if not old.passed or new.outcome != "failed":
        return None
    events = [e for e in new.events() if _is_assertion(e)]
    if not events or not isinstance(now := events[-1], ExpectedError) or not _is_unmatched(now):
        return None
    turn = sum(type(event) is ExpectedError for event in events) - 1
    was = next(iter([event for event in old.events() if type(event) is ExpectedError][turn:]), None)
    if was is None or not was.pattern or was.raised[:1] != now.raised[:1]:
        return None
    # Such as a TypeError for an argument that is gone: the call never got as far as its check.
    if now.source == "Python" != was.source:
        return None
    lines = (was.place.line, *was.place.via)
    return Rewording(was.place.path, lines, now.pattern, now.message, was.raised_at, now.raised_at)


def _is_assertion(event: Event) -> bool:
    return type(event) is ExpectedError or (type(event) is Check and not event.of_error)


def _is_unmatched(event: ExpectedError) -> bool:
    if not event.raised or event.pattern in ("", "<predicate>"):
        return False
    try:
        return not re.search(event.pattern, event.message)
    except re.error:
        return False
