"""Which lines of a migrated file were run by tests and scripts that are equivalent."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from migrator.recording.coverage import COPIED
from migrator.report.html.places import Places
from migrator.source.places import parsed
from migrator.verify.model import TestResult, Verdict


class FileCoverage:
    def __init__(self, lines: list[str] | None = None) -> None:
        self._lines = lines
        self.ran: set[int] = set()
        self.traced: set[int] = set()  # The first lines of the functions that AutoGraph copied.
        self.is_in_a_script = False  # Then what stands outside its functions is noted too.
        self.is_disputed = False  # A script that is not equivalent ran it.

    def has_run(self, lines: Iterable[int]) -> bool:
        """True as well where no run has noted statements."""
        return self._lines is None or self._not_run.isdisjoint(lines)

    @cached_property
    def _not_run(self) -> set[int]:
        found: set[int] = set()
        self._visit(parsed("\n".join(self._lines or ()).encode(errors="replace")), True, found)
        return found

    def _visit(self, node: ast.AST, is_at_the_top: bool, found: set[int]) -> None:
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.stmt):
                self._visit(child, False, found)
                continue
            first = min([child.lineno, *(d.lineno for d in getattr(child, "decorator_list", ()))])
            is_a_function = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef)
            lines = range(first, (child.end_lineno or first) + 1)
            if is_a_function and first in self.traced:
                continue
            if is_a_function:
                has_run = not self.ran.isdisjoint(range(child.lineno + 1, lines.stop) or lines)
            else:
                is_text = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
                is_unmarked = is_text or getattr(child, "module", "") == "__future__"
                has_run = (
                    is_unmarked
                    or child.lineno in self.ran
                    or (is_at_the_top and not self.is_in_a_script)
                )
            if has_run:
                self._visit(child, is_at_the_top and isinstance(child, ast.ClassDef), found)
            else:
                found.update(lines)


def coverage_of(results: list[TestResult], places: Places) -> dict[str, FileCoverage]:
    if not any(result.statements for result in results):
        return defaultdict(FileCoverage)
    found = {
        path: FileCoverage(None if path.lower().endswith(".ipynb") else new.lines)
        for path, (_, new) in places.sides.items()
    }
    for result in results:
        for path, line, column in result.statements:
            own = found.get(places.file(path) or "", FileCoverage())
            if result.verdict is Verdict.EQUIVALENT:
                (own.traced if column == COPIED else own.ran).add(line)
                own.is_in_a_script |= result.script is not None
            own.is_disputed |= result.script is not None and result.needs_attention
    return found
