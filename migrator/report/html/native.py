"""What the page shows of a rewrite: each old run with its new function, and what is left."""

import ast
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from migrator.analysis.names.old_uses import old_uses
from migrator.analysis.names.project import Project
from migrator.model.results import FileResult
from migrator.model.support import is_support_module
from migrator.report.html.places import Places
from migrator.source.places import parsed, statement_at
from migrator.source.source import SourceError
from migrator.verify.model import TestResult

_Data = dict[str, Any]


class Rewrites:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._trees: dict[tuple[str, bool], ast.Module] = {}

    def runs(self, file: FileResult, results: list[TestResult]) -> list[_Data]:
        """As `--native` replaced them or, for any other rewrite, as the checker paired them."""
        found = {run.line: self._function(run.path, run.function) for run in file.replaced_runs}
        scripts = (each.script for each in results if each.script and not each.new_used_session)
        for old, new in (pair for each in scripts if each.lockstep for pair in each.lockstep.runs):
            path = self._places.file(new.path)
            if (
                not file.replaced_runs
                and self._places.file(old.path) == file.path
                and path
                and not old.cell
            ):
                found.setdefault(old.line, self._called_at(path, new.line))
        return [
            {"old": self._statement(file.path, line, is_new=False), "new": new}
            for line, new in sorted(found.items())
            if new
        ]

    def left(self, file: FileResult) -> Iterator[_Data]:
        """What `migrator status` lists."""
        if file.path.endswith(".py") and not is_support_module(file.path):
            with suppress(SourceError):
                for use in old_uses(Project([], lambda _: None).parse(file.path, file.after)):
                    place = self._places.at(file.path, use.line, None, is_new=True)
                    yield {"cause": use.cause, "name": use.name, "place": place}

    def _tree(self, path: str, is_new: bool) -> ast.Module:
        if (path, is_new) not in self._trees:
            text = "\n".join(self._places.sides[path][is_new].lines)
            self._trees[path, is_new] = parsed(text.encode(errors="replace"))
        return self._trees[path, is_new]

    def _shown(self, path: str, lines: range, is_new: bool) -> _Data:
        own = self._places.sides[path][is_new].lines[lines.start - 1 : lines.stop - 1]
        place = self._places.at(path, lines.start, None, is_new=is_new)
        return {"place": place, "source": textwrap.dedent("\n".join(own))}

    def _statement(self, path: str, line: int, *, is_new: bool) -> _Data:
        return self._shown(path, statement_at(self._tree(path, is_new), line), is_new)

    def _function(self, path: str, name: str) -> _Data | None:
        for node in ast.walk(self._tree(path, True)):
            if isinstance(node, ast.FunctionDef) and node.name == name:
                first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                return self._shown(path, range(first, (node.end_lineno or first) + 1), True)
        return None

    def _called_at(self, path: str, line: int) -> _Data:
        """The project's function that a statement calls, or else that statement."""
        lines = statement_at(self._tree(path, True), line)
        calls = (
            n
            for n in ast.walk(self._tree(path, True))
            if isinstance(n, ast.Call) and n.lineno in lines
        )
        names = [getattr(each.func, "id", None) or getattr(each.func, "attr", "") for each in calls]
        paths = [path, *(each for each in self._places.sides if each.endswith(".py"))]
        functions = (self._function(each, name) for each in paths for name in names)
        return next(filter(None, functions), None) or self._shown(path, lines, True)
