"""The result of `verify`, as text."""

import sys
from collections import Counter
from collections.abc import Iterator
from typing import TextIO

import click

from migrator.report.text import printable, use_colour
from migrator.verify.explain import explanation
from migrator.verify.model import TestResult, Verdict, VerifyResult

_TESTS_SHOWN = 3
_COLOURS = {Verdict.EQUIVALENT: "green", Verdict.SKIPPED: "cyan", Verdict.INCONCLUSIVE: "yellow"}


def print_verify(
    result: VerifyResult, stream: TextIO | None = None, *, all_findings: bool = True
) -> None:
    """Without `all_findings`, a terminal gets only the first few tests of each verdict."""
    stream = stream or sys.stdout
    limit = len(result.tests) if all_findings or not stream.isatty() else _TESTS_SHOWN
    for line in _lines(result, limit):
        click.echo(line, stream, color=use_colour(stream))


def _styled(text: str, verdict: Verdict) -> str:
    return click.style(text, fg=_COLOURS.get(verdict, "red"), bold=True)


def _lines(result: VerifyResult, limit: int) -> Iterator[str]:
    # The reason of a script says how much of it the verdict covers.
    listed = [test for test in result.tests if test.verdict != Verdict.EQUIVALENT or test.script]
    seen: Counter[Verdict] = Counter()
    for test in sorted(listed, key=lambda test: test.needs_attention):
        seen[test.verdict] += 1
        if seen[test.verdict] <= limit:
            yield from _test_lines(test)
    if rest := [f"{count - limit} {verdict}" for verdict, count in seen.items() if count > limit]:
        yield f"--all-findings lists the rest: {', '.join(rest)}"
    if listed:
        yield ""
    yield _fact("Baseline", printable(result.baseline))
    yield _fact("Migrated", printable(result.target))
    if result.reused:
        yield _fact("Reused", f"{result.reused} of the baseline's recordings")
    if result.resumed:
        yield _fact("Resumed", f"{result.resumed} of the verdicts are from an earlier run")
    for device in result.devices:
        counts = Counter(test.verdict for test in result.tests if test.device == device)
        shown = [v for v in Verdict if counts[v] or v == Verdict.EQUIVALENT]
        yield _fact(device, ", ".join(_styled(f"{counts[v]} {v}", v) for v in shown))
    yield from map(printable, result.notes)
    if result.is_all_skipped and not result.interrupted:
        yield "Nothing was compared, so this shows nothing about the migration."


def _fact(label: str, text: str) -> str:
    return click.style(label.ljust(10), bold=True) + text


def _test_lines(test: TestResult) -> Iterator[str]:
    yield f"{_styled(test.verdict, test.verdict)} {printable(test.id)} [{test.device}]"
    # A failure's traceback is in the reports; a hang or a crash can be understood no other way.
    with_detail = test.verdict in (Verdict.TIMEOUT, Verdict.CRASHED)
    yield from (f"    {printable(line)}".rstrip() for line in explanation(test, with_detail))
    if test.packages:
        yield f"    {printable(test.package_note)}"
