"""A file's text, its changed blocks with the rules behind them, and where its findings stand."""

import re
from collections import defaultdict
from typing import Any

from migrator.model import FileResult
from migrator.project.notebook.view import heading_lines
from migrator.project.writing import digest
from migrator.report.line_diff import changed_blocks

_LINE_END = re.compile(r"\r\n?|\n")


def comparison(file: FileResult) -> dict[str, Any]:
    old, new = _lines(file.before), _lines(file.after)
    is_notebook = file.path.lower().endswith(".ipynb")
    old_cells, new_cells = (heading_lines(lines) if is_notebook else {} for lines in (old, new))
    old_rules: dict[int, set[str]] = defaultdict(set)
    new_rules: dict[int, set[str]] = defaultdict(set)
    for change in file.changes:
        for rules, cells, first, last in (
            (old_rules, old_cells, change.line, change.end_line),
            (new_rules, new_cells, change.new_line, change.new_end_line),
        ):
            offset = cells.get(change.cell or 0, 0)
            for index in range(offset + first - 1, offset + last):
                rules[index].add(change.rule)
    return {
        "digest": digest(ascii((file.path, file.before, file.after, file.findings)).encode())[:16],
        "lines": old,
        "blocks": [
            {
                "start": block.old.start,
                "removed": len(block.old),
                "added": new[block.new.start : block.new.stop],
                "rules": sorted(
                    _rules_at(old_rules, block.old) | _rules_at(new_rules, block.new)
                    # A blank line that came or went belongs to the change beside it.
                    or _rules_at(old_rules, range(block.old.start - 1, block.old.stop + 1))
                ),
            }
            for block in changed_blocks(old, new)
        ],
        "findings": [
            {
                "line": old_cells.get(finding.cell or 0, 0) + finding.line,
                "place": f"cell {finding.cell}, " * bool(finding.cell) + f"line {finding.line}",
                "rule": finding.rule,
                "message": finding.message,
            }
            for finding in file.findings
        ],
    }


def _lines(text: str) -> list[str]:
    lines = _LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]


def _rules_at(rules: dict[int, set[str]], indices: range) -> set[str]:
    return {rule for index in indices for rule in rules.get(index, ())}
