"""Finds where a person would put a new import: in its group, and in order."""

import ast
import sys
from collections.abc import Callable
from enum import IntEnum
from itertools import dropwhile, groupby

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.source.statements import is_docstring, owns_lines

Import = ast.Import | ast.ImportFrom


class Group(IntEnum):
    STANDARD = 0
    THIRD_PARTY = 1
    OWN = 2
    LAST = 3  # What needs a statement ahead of it.


def group_of_module(module: str) -> Group:
    is_standard = module.partition(".")[0] in sys.stdlib_module_names
    return Group.STANDARD if is_standard else Group.THIRD_PARTY


class ImportBlock:
    """The imports ahead of the offset `first_use`, past any docstring and `__future__`."""

    def __init__(self, module: Module, project: Project, first_use: int) -> None:
        self._module, self._project, self._source = module, project, module.source
        source, body = module.source, module.tree.body
        top = source.line_start(source.statement_span(body[0]).start) if body else 0
        self._statements: list[ast.stmt] = []
        first = last = None
        for number, statement in enumerate(body):
            start, end = source.statement_span(statement)
            is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
            if is_future or (number == 0 and is_docstring(statement)):
                top = source.next_line_start(end)
                continue
            is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
            if end > first_use or (is_definition and last is not None):
                break
            self._statements.append(statement)
            if not is_definition and any(type(n) is ast.alias for n in module.walk(statement)):
                first = source.line_start(start) if first is None else first
                last = source.next_line_start(end)
        self.is_empty = first is None
        self.start = max(first or 0, top)
        self.end = last if last is not None and last <= first_use else self.start

    def place(self, line: str, group: Group) -> tuple[int, bool]:
        """The offset for an import, and whether it starts a group of its own there."""
        runs = [[s for s in run if self._group(s) is group] for run in self._runs()]
        # Whatever stands between two runs may prepare for the second: a path, a variable.
        peers = next(filter(None, runs if group is Group.STANDARD else reversed(runs)), [])
        if group is Group.STANDARD and not peers:
            return self.start, True
        new = ast.parse(line).body[0]
        if not isinstance(new, Import):
            return self.end, True
        if not peers or (group is not Group.STANDARD and self._tensorflow_follows(peers[-1])):
            return self._for_new_group(group), True
        keys: list[Callable[[ast.stmt], tuple[int, str]]] = [_by_kind, _by_path]
        key = min(keys, key=lambda k: sum(map(lambda a, b: k(a) > k(b), peers, peers[1:])))
        earlier = [peer for peer in peers if key(peer) <= key(new) or _path(peer)[-1] == "*"]
        return self._after(earlier[-1]) if earlier else self._before(peers[0]), False

    def _for_new_group(self, group: Group) -> int:
        last_run = next(reversed(self._runs()), [])
        earlier = [s for s in last_run if self._group(s) < group]
        is_last = last_run and self._after(last_run[-1]) == self.end
        return self._after(earlier[-1]) if earlier and is_last else self.end

    def _runs(self) -> list[list[ast.stmt]]:
        def is_import(statement: ast.stmt) -> bool:
            return isinstance(statement, Import) and owns_lines(self._source, statement)

        return [list(run) for imports, run in groupby(self._statements, is_import) if imports]

    def _group(self, statement: ast.stmt) -> Group:
        path = _path(statement)
        is_own = path.startswith(".") or self._project.locate(self._module.path, path)
        return Group.OWN if is_own else group_of_module(path)

    def _tensorflow_follows(self, statement: ast.stmt) -> bool:
        """Whether it is imported only past some other statement, which may prepare for it."""
        later = self._statements[self._statements.index(statement) + 1 :]
        beyond = dropwhile(lambda each: isinstance(each, Import), later)
        return any(self._imports(each, "tensorflow") for each in beyond)

    def _imports(self, statement: ast.stmt, package: str) -> bool:
        aliases = (n for n in self._module.walk(statement) if isinstance(n, ast.alias))
        return any(self._module.imported(a).partition(".")[0] == package for a in aliases)

    def _before(self, statement: ast.stmt) -> int:
        return self._source.line_start(self._source.statement_span(statement).start)

    def _after(self, statement: ast.stmt) -> int:
        return min(self._source.next_line_start(self._source.span(statement).end), self.end)


def _path(statement: ast.stmt) -> str:
    assert isinstance(statement, Import)
    if isinstance(statement, ast.Import):
        return statement.names[0].name
    return "." * statement.level + ".".join(
        filter(None, [statement.module, statement.names[0].name])
    )


def _by_path(statement: ast.stmt) -> tuple[int, str]:
    """Google's order."""
    return _path(statement).startswith("."), _path(statement).lower()


def _by_kind(statement: ast.stmt) -> tuple[int, str]:
    """isort's order, with `import` ahead of `from`."""
    is_relative, path = _by_path(statement)
    return isinstance(statement, ast.ImportFrom) + is_relative, path
