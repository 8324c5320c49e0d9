"""The code of a notebook as one text, which is what reports show as its before and after."""

import re
from collections.abc import Iterable, Sequence

_HEADING = re.compile(r"# ── cell (\d+) ──")


def code_view(cells: Iterable[tuple[int, str]]) -> str:
    return "".join(
        f"# ── cell {number} ──\n{source}" + ("" if source.endswith("\n") or not source else "\n")
        for number, source in cells
    )


def heading_lines(lines: Sequence[str]) -> dict[int, int]:
    """For each cell of a view, the number of the line after which its own line 1 comes."""
    headings = ((number, _HEADING.match(line)) for number, line in enumerate(lines, 1))
    return {int(heading[1]): number for number, heading in headings if heading}
