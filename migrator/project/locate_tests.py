"""From the id under which a test ran to the function that defines it."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from migrator.model.ids import (
    join_id,
    parts_of,
    split_id,
    without_parameters,
)
from migrator.model.results import FileResult, TestMode

_NAME = re.compile(r"\w*")


class TestIndex:
    """Sees through parameters (`test[1]`, `test0`, `test_small`) and inheritance."""

    __test__ = False

    def __init__(self, files: Iterable[FileResult], read: Callable[[str], bytes | None]) -> None:
        self._tests = {file.path: {test.name: test for test in file.tests} for file in files}
        self._read = cache(read)
        self._classes = cache(self._read_classes)
        self._files_defining = cache(self._search_files)

    def definitions(self, test_id: str) -> list[tuple[str, TestMode]]:
        """Each with its file. Several only where base classes in several files share a name."""
        path, name = split_id(without_parameters(test_id))
        if path not in self._tests:  # The bracket is part of the path.
            path, name = split_id(test_id)
        *classes, function = parts_of(without_parameters(name).partition("(")[0])
        owners = list(self._lineage(path, classes[-1])) if classes else [(path, "")]
        match = _NAME.match(function)
        function = match[0] if match else ""
        # Parameters are appended to a name, so the longest name that fits is the right one.
        for length in range(len(function), 0, -1):
            found = [
                (file, owner, test)
                for file, owner in owners
                if (test := self._find(file, owner, function[:length]))
            ]
            if found:
                return [(file, test) for file, owner, test in found if owner == found[0][1]]
        return []

    def text(self, path: str) -> bytes:
        return self._read(path) or b""

    def _find(self, path: str, owner: str, function: str) -> TestMode | None:
        return self._tests.get(path, {}).get(join_id(owner, function))

    def _lineage(self, path: str, name: str) -> Iterator[tuple[str, str]]:
        seen, stack = set(), [(path, name)]
        while stack:
            if (owner := stack.pop()) in seen:
                continue
            seen.add(owner)
            yield owner
            path, name = owner
            classes = self._classes(path)
            for base in reversed(classes.get(name, [name])):
                is_local = base in classes and base != name
                stack += [
                    (file, base) for file in ([path] if is_local else self._files_defining(base))
                ]

    def _search_files(self, name: str) -> list[str]:
        definition = re.compile(rb"\bclass\s+%s\b" % re.escape(name.encode()))
        modules = (path for path in self._tests if path.endswith(".py"))
        return [path for path in modules if definition.search(self._read(path) or b"")]

    def _read_classes(self, path: str) -> dict[str, list[str]]:
        """The names of the bases of each class, as their own modules spell them."""
        try:
            with warnings.catch_warnings(action="ignore"):
                nodes = list(ast.walk(ast.parse(self._read(path) or b"")))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return {}
        real_name = {n.asname: n.name for n in nodes if isinstance(n, ast.alias) and n.asname}
        return {
            node.name: [
                base.attr if isinstance(base, ast.Attribute) else real_name.get(base.id, base.id)
                for base in node.bases
                if isinstance(base, ast.Attribute | ast.Name)
            ]
            for node in nodes
            if isinstance(node, ast.ClassDef)
        }
