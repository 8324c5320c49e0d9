"""A file's text, and its changes: the lines that differ, gathered into whole rewrites."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from migrator.model.results import FileResult
from migrator.source.line_diff import Block, changed_blocks
from migrator.source.notebook.view import heading_lines

_LINE_END = re.compile(r"\r\n?|\n")
_MOST_LINES_WITHIN_A_CHANGE = 3


@dataclass
class Passage:
    """Blocks that a reader takes for one change, and the rules behind them."""

    blocks: list[Block]
    rules: set[str]


class Pane:
    """One version of a file. A notebook is its code cells, each under a heading."""

    def __init__(self, path: str, text: str) -> None:
        self._path, self._text = path, text

    @cached_property
    def lines(self) -> list[str]:
        lines = _LINE_END.split(self._text)
        return lines if lines[-1] else lines[:-1]

    @cached_property
    def _headings(self) -> dict[int, int]:
        return heading_lines(self.lines) if self._path.lower().endswith(".ipynb") else {}

    def line(self, line: int, cell: int | None) -> int:
        """Where a line of a cell is in the whole text."""
        return line if cell is None else self._headings.get(cell, 0) + line


def rewrites(file: FileResult, old: Pane, new: Pane, eager_rules: Collection[str]) -> list[Passage]:
    old_edits: dict[int, set[int]] = defaultdict(set)
    new_edits: dict[int, set[int]] = defaultdict(set)
    for number, change in enumerate(file.changes):
        for edits, side, first, last in (
            (old_edits, old, change.line, change.end_line),
            (new_edits, new, change.new_line, change.new_end_line),
        ):
            for index in range(side.line(first, change.cell) - 1, side.line(last, change.cell)):
                edits[index].add(number)

    found: list[Passage] = []
    last_edits: set[int] = set()
    for block in changed_blocks(old.lines, new.lines):
        numbers = (
            _edits_at(old_edits, block.old) | _edits_at(new_edits, block.new)
            # A blank line that came or went belongs to the change beside it.
            or _edits_at(old_edits, range(block.old.start - 1, block.old.stop + 1))
        )
        rules = {file.changes[number].rule for number in numbers}
        gap = old.lines[found[-1].blocks[-1].old.stop : block.old.start] if found else []
        follows_blanks = found and not "".join(gap).strip()
        goes_on = follows_blanks and (
            _is_blank(block, old, new)
            or not (rules.isdisjoint(eager_rules) or found[-1].rules.isdisjoint(eager_rules))
        )
        if len(gap) <= _MOST_LINES_WITHIN_A_CHANGE and (numbers & last_edits or goes_on):
            if follows_blanks and not _is_blank(block, old, new):
                # A blank line that happens to match would push the two sides apart.
                above = found[-1].blocks.pop()
                block = Block(
                    range(above.old.start, block.old.stop), range(above.new.start, block.new.stop)
                )
            found[-1].blocks.append(block)
            found[-1].rules |= rules
        else:
            found.append(Passage([block], rules))
        last_edits = numbers
    return found


def _is_blank(block: Block, old: Pane, new: Pane) -> bool:
    lines = *(old.lines[i] for i in block.old), *(new.lines[i] for i in block.new)
    return not "".join(lines).strip()


def _edits_at(edits: dict[int, set[int]], indices: range) -> set[int]:
    return {number for index in indices for number in edits.get(index, ())}
