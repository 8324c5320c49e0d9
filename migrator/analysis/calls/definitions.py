"""Finds the definition behind a name, and the ancestors of a class, in any file of the project."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain
from posixpath import basename, dirname

from migrator.analysis.calls.lineage import Definition, Lineage
from migrator.analysis.calls.loading import Loading
from migrator.analysis.calls.summaries import summarize_file
from migrator.analysis.calls.summary import ClassSummary, FileSummary
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.source.words import mentions

_FIXTURE = re.compile(r"@[\w.]*fixture\b")
_TEST_MODULE = re.compile(r"test_.*|.*_test\.py|conftest\.py")
# A definition and the attributes that are then looked up on it; or a name that is out of sight.
Found = tuple[Definition | str, tuple[str, ...]]


class Definitions:
    """Answers for the code of one module."""

    def __init__(self, module: Module, project: Project) -> None:
        self._module = module
        self.project = project
        self._files: dict[str, FileSummary] = {}
        self._found: dict[tuple[str, str], Found] = {}
        self._lineages: dict[Definition, Lineage] = {}

    def file(self, path: str) -> FileSummary:
        if path not in self._files:
            self._files[path] = self._summary_of(path)
        return self._files[path]

    def _summary_of(self, path: str) -> FileSummary:
        parse = partial(self.project.module, path)
        if path == self._module.path:
            return summarize_file(self._module, parse)

        def summarize() -> FileSummary:
            module = parse()
            return summarize_file(module, parse) if module else FileSummary()

        return self.project.remember_for_a_while("summary", path, summarize)

    def look_up(self, path: str, name: str) -> Found:
        """What a name of `Code.names` stands for in the file at `path`."""
        if (path, name) not in self._found:
            self._found[path, name] = name, ()  # Ends cycles of imports.
            self._found[path, name] = self._look_up(path, name)
        return self._found[path, name]

    def _look_up(self, path: str, name: str) -> Found:
        found = (path, [name[1:]]) if name[0] == ":" else self.project.locate(path, name)
        if found is None or not found[1]:
            return name, ()
        path, (first, *rest) = found
        file = self.file(path)
        if first in file.definitions or first in file.classes:
            return Definition(path, first), tuple(rest)
        if first in file.imports:
            return self.look_up(path, ".".join([file.imports[first], *rest]))
        starred = (self.look_up(path, star + ".".join([first, *rest])) for star in file.stars)
        return next((each for each in starred if isinstance(each[0], Definition)), (name, ()))

    def lineage(self, path: str, cls: ClassSummary) -> Lineage:
        lineage = Lineage([(path, cls)])
        for base in cls.bases:
            found, _ = self.look_up(path, base)
            if isinstance(found, Definition) and (parent := self.class_at(found)):
                known = {id(summary) for _, summary in lineage.classes}
                lineage.classes += [entry for entry in parent.classes if id(entry[1]) not in known]
                lineage.foreign += parent.foreign
            else:
                lineage.foreign.append(found if isinstance(found, str) else "?")
        return lineage

    def class_at(self, definition: Definition) -> Lineage | None:
        cls = self.file(definition.path).classes.get(definition.name)
        if cls and definition not in self._lineages:
            self._lineages[definition] = Lineage()  # Ends cycles of inheritance.
            self._lineages[definition] = self.lineage(definition.path, cls)
        return self._lineages.get(definition)

    def imported_files(self) -> Iterator[str]:
        """The project files that importing this one may load, and the `conftest.py` above it."""
        return Loading(self._module, self.project, self.conftests()).imported()

    @cached_property
    def defines_eval(self) -> bool:
        """Whether `x.eval()` may be a method of the project, which `evaluate` would not call."""
        others = map(self.project.text, self.imported_files())
        return any(
            mentions(text, "def eval(") for text in chain([self._module.source.text], others)
        )

    def conftests(self) -> list[str]:
        paths: list[str] = []
        folder = self._module.path
        while folder:
            folder = dirname(folder)
            paths += {f"{folder}/conftest.py".lstrip("/")} & self.project.paths
        return paths

    @cached_property
    def plugins(self) -> list[str]:
        """The other files from which pytest may take fixtures and hooks for this one's tests."""
        return [*self.conftests(), *self.project.overall(_plugin_modules)]


def _plugin_modules(project: Project) -> tuple[str, ...]:
    """Imports, `pytest_plugins`, `-p` or an entry point may bring any of these to any test."""
    return tuple(
        path
        for path in sorted(project.paths)
        if not _TEST_MODULE.fullmatch(basename(path))
        and "pytest" in (text := project.saved(path))
        and (_FIXTURE.search(text) or "def pytest_" in text)
    )
