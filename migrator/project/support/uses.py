"""What the code of a migrated tree takes from each support module."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from migrator.model.support import HELPER_PREFIX, is_support_module
from migrator.project.input.ignore import repository_of
from migrator.project.input.source import Input, read_module
from migrator.project.input.tree import list_tree
from migrator.project.memory.code import code_of
from migrator.project.model import Kind, Outcome
from migrator.project.support.imports import SupportPaths, imports_in

_CODE = (".py", ".pyw", ".ipynb")
_FIRST_INDENT = re.compile(
    r"(?m)^(?:def|class|if|for|with|try)\b.*:[ \t]*(?:#.*)?\n\s*?^([ \t]+)\S"
)
Names = dict[str, dict[str, str]]  # For each module and name, a file that imports it.


def indent_of(code: str) -> str | None:
    found = _FIRST_INDENT.search(code)
    return found[1] if found else None


class Uses:
    """`modules` are the paths of the support modules that are there, or that rules have named."""

    def __init__(self, source: Input, outcomes: dict[str, Outcome], modules: Iterable[str]) -> None:
        self._source, self._outcomes = source, outcomes
        self.folders = {"", *(e.path for e in source.entries if e.kind is Kind.FOLDER)}
        self._places = SupportPaths(source.context, modules, self.folders)
        self.needed: Names = defaultdict(dict)  # What is missing of this is put back.
        self.spared: Names = defaultdict(dict)  # By files that the run is told to leave alone.
        self.indents: dict[str, Counter[str]] = defaultdict(Counter)
        ours = {*source.code_paths(), *source.staying}
        others = [entry.path for entry in source.entries if entry.path.endswith(_CODE)]
        for path in sorted(ours.union(others)):
            if not is_support_module(path):
                self.note(path, self._final(path), self.needed if path in ours else self.spared)

    def note(self, importer: str, data: bytes, names: Names) -> None:
        if HELPER_PREFIX.encode() not in data:
            return
        code = code_of(importer, data) or data.decode("latin-1")
        for found in imports_in(code):
            for module in self._places.meant_by(importer, found):
                if module != importer:
                    names[module] = dict.fromkeys(found.names, importer) | names[module]
                    self.indents[module][indent_of(code) or "    "] += names is self.needed

    @cached_property
    def elsewhere(self) -> Names:
        """By ignored files, and the rest of the repository. It is slow, so ask only to remove."""
        root, names = self._source.context, defaultdict[str, dict[str, str]](dict)
        top, known = repository_of(root) or root, {entry.path for entry in self._source.entries}
        for entry in list_tree(top, respect_gitignore=False).entries:
            path = Path(os.path.relpath(top / entry.path, root)).as_posix()
            if entry.kind in (Kind.PYTHON, Kind.NOTEBOOK) and path not in known:
                self.note(path, read_module(top / entry.path) or b"", names)
        return names

    def _final(self, path: str) -> bytes:
        source, outcome = self._source, self._outcomes.get(path)
        if path in source.staying:
            return read_module(source.staying[path]) or b""
        if outcome and (output := outcome.output) is not None:
            return output
        return source.readable(path) or b""
