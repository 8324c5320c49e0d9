"""Finds the expected error that still comes, in words that the test's pattern no longer matches."""

import re

from migrator.recording.reading import Record, TestRun
from migrator.verify.model import Rewording


def rewording(old: TestRun, new: TestRun) -> Rewording | None:
    if not old.passed or new.outcome != "failed":
        return None
    events = [e for e in new.events() if e["kind"] in ("raises", "check") and not e.get("of_error")]
    if not events or not _is_unmatched(now := events[-1]):
        return None
    turn = sum(event["kind"] == "raises" for event in events) - 1
    was = next(iter([event for event in old.events() if event["kind"] == "raises"][turn:]), None)
    if was is None or not was["pattern"] or was["raised"][:1] != now["raised"][:1]:
        return None
    # Such as a TypeError for an argument that is gone: the call never got as far as its check.
    if now["source"] == "Python" != was["source"]:
        return None
    lines = (was["line"], *was["via"])
    return Rewording(
        was["path"], lines, now["pattern"], now["message"], was["raised_at"], now["raised_at"]
    )


def _is_unmatched(event: Record) -> bool:
    if event["kind"] != "raises" or not event["raised"] or event["pattern"] in ("", "<predicate>"):
        return False
    try:
        return not re.search(event["pattern"], event["message"])
    except re.error:
        return False
