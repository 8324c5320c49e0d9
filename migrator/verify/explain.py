"""A verdict in lines of plain text, for the terminal and for pytest alike."""

from collections.abc import Iterator

from migrator.verify.model import Observation, TestResult


def explanation(test: TestResult, with_detail: bool) -> Iterator[str]:
    yield test.reason
    if divergence := test.divergence:
        yield from _side("old", divergence.old)
        yield from _side("new", divergence.new)
        if divergence.index is not None:
            error = "" if divergence.error is None else f", error {divergence.error:.6g}"
            elements = f"old {divergence.old_element}, new {divergence.new_element}"
            yield f"worst element {list(divergence.index)}: {elements}{error}"
    if with_detail:
        yield from test.detail.splitlines()


def _side(label: str, seen: Observation | None) -> Iterator[str]:
    if seen is None:
        yield f"{label}  nothing in its place"
        return
    line = f":{seen.line}" * bool(seen.line) + f": cell {seen.cell}" * bool(seen.cell)
    yield f"{label}  {seen.path}{line}: {seen.source}"
    if seen.value:
        form = f"{seen.dtype}, shape {seen.shape}: " if seen.dtype else ""
        yield f"     {form}{seen.value}"
