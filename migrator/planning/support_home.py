"""Chooses the support module from which a file takes its helpers, and how the file imports it."""

import hashlib
import re
from collections import defaultdict
from itertools import islice
from posixpath import basename, dirname, join

from msgspec import Struct
from msgspec.structs import replace

from migrator.analysis.names.import_habits import (
    ImportHabits,
    folders_above,
    habits_of_file,
    habits_of_project,
)
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.versions.process import main_guard
from migrator.model.support import HELPER_PREFIX, SUPPORT_MODULE
from migrator.source.line_marks import mark_of
from migrator.source.source import split_lines

_FILES_IN_A_NAME, _LINES_IN_A_NAME = 10, 200
_IS_NAMESPACE = re.compile(r"\b(extend_path|declare_namespace)\(")
_BUILDS_A_WHEEL = re.compile(r"\bsetup\(|^\[(?:build-system|project|options|tool\.poetry)\]", re.M)


class Home(Struct, frozen=True):
    folder: str
    stem: str
    # What stands before the stem in an import. With two, `__package__` chooses between them.
    prefixes: tuple[str, ...]
    needs_path: bool = False  # The file puts its folder on `sys.path` first.


def choose_home(module: Module, project: Project, tree: str, is_test: bool) -> Home | None:
    """None where no import is sure to work, so that the file must carry its helpers."""
    if module.path not in project.paths:
        return None  # A script without a suffix is installed apart from its neighbours.
    return _Chooser(module, project, tree, is_test).choose()


class _Chooser:
    def __init__(self, module: Module, project: Project, tree: str, is_test: bool) -> None:
        self._module, self._project, self._is_test = module, project, is_test
        self._above = folders_above(module.path)
        self._folder = self._above[0]
        self._own = habits_of_file(project, module.path, tree)
        self._everyone = habits_of_project(project, tree)

    def choose(self) -> Home | None:
        if (named := self._named_top(self._own)) and not self._own.relative:
            return self._home(named[0], f"{named[1]}.")
        named = self._named_top(self._everyone)
        top = named[0] if named else self._unnamed_top(self._everyone)
        relative = "." * (self._above.index(top) + 1)
        if self._own.relative:
            return self._home(top, relative)
        if not _is_package(self._project, self._folder):
            return None if self._is_installed_alone() else self._loose_home()
        # Run as a script, or imported by its bare name, a file is outside its package.
        is_bare = self._folder in self._everyone.on_path
        if is_bare or (self._may_be_run() and (not named or top == self._folder)):
            return self._home(self._folder, ".", "")
        return self._home(top, f"{named[1]}." if named else relative)

    def _loose_home(self) -> Home:
        everyone, folder = self._everyone, self._folder
        # Any other file may be loaded by a computed name.
        is_on_path = self._is_test or not folder or folder in everyone.on_path
        if not is_on_path or folder in {*everyone.names, *everyone.relative}:
            return self._home(folder, ".", "")
        # A runner may load a test by its path. One that imports a neighbour has seen to that.
        return replace(
            self._home(folder, ""), needs_path=self._is_test and folder not in self._own.on_path
        )

    def _home(self, folder: str, *prefixes: str) -> Home:
        # The name of a module that is no package's alone must be its own in any process.
        is_shared = not _is_package(self._project, folder) or folder in self._everyone.on_path
        return Home(folder, self._project.overall(stem_in, folder, is_shared), prefixes)

    def _named_top(self, habits: ImportHabits) -> tuple[str, str] | None:
        """The outermost package around the file that can be imported by name, and that name."""
        named = [folder for folder in self._above if folder in habits.names]
        if not named:
            return None
        inside = self._above[: self._above.index(named[-1]) + 1]
        # A namespace is shared with other distributions, and a wheel may hold only a part of it.
        packages = [folder for folder in inside if _is_package(self._project, folder)]
        top = packages[-1] if packages else self._folder
        start = next(folder for folder in named if f"{top}/".startswith(f"{folder}/") or not folder)
        steps = [habits.names[start], *filter(None, top[len(start) :].split("/"))]
        return (top, ".".join(steps)) if all(map(str.isidentifier, steps[1:])) else None

    def _unnamed_top(self, habits: ImportHabits) -> str:
        top = self._folder
        for folder in self._above if _is_package(self._project, top) else ():
            # Many repositories have an `__init__.py` at their root that nothing goes through.
            if not _is_package(self._project, folder) or not (folder or "" in habits.relative):
                break
            top = folder
        return top

    def _may_be_run(self) -> bool:
        path = self._module.path
        stem = basename(path).removesuffix(".py")
        is_library = stem == "__init__" or self._project.is_named_elsewhere(path, stem)
        return bool(main_guard(self._module)) or not (self._is_test or is_library)

    def _is_installed_alone(self) -> bool:
        """Whether a wheel may hold the file as a top-level module or script, without neighbours."""
        stem = basename(self._module.path).removesuffix(".py")
        for folder in self._above:
            for name in ("setup.py", "setup.cfg", "pyproject.toml"):
                text = self._project.text(join(folder, name))
                is_found = self._folder in (folder, join(folder, "src")) and not self._is_test
                is_listed = re.search(rf"""["'/\s]{re.escape(stem)}(\.py)?["'\s,]""", text)
                if _BUILDS_A_WHEEL.search(text) and (is_found or is_listed):
                    return True
        return False


def _is_package(project: Project, folder: str) -> bool:
    path = join(folder, "__init__.py")
    return path in project.paths and not _IS_NAMESPACE.search(project.text(path))


def stem_in(project: Project, folder: str, is_shared: bool) -> str:
    """The name of a folder's support module: that which it has, in the tree or its destination."""
    here, delivered = project.remember(("by folder",), lambda: _by_folder(project))
    for path in [*here[folder], *delivered[folder]]:
        if found := SUPPORT_MODULE.fullmatch(basename(path)):
            return found["stem"]
    if not is_shared:
        return f"{HELPER_PREFIX}support"
    # Drawn from the code alone, so that every copy of a tree gets the same name.
    texts = map(project.text, here[folder][:_FILES_IN_A_NAME])
    lines = (filter(None, map(mark_of, split_lines(text))) for text in texts)
    marks = [list(islice(each, _LINES_IN_A_NAME)) for each in lines]
    listed = ascii((list(map(basename, here[folder])), marks))
    return f"{HELPER_PREFIX}{hashlib.sha256(listed.encode()).hexdigest()[:6]}_support"


def _by_folder(project: Project) -> list[dict[str, list[str]]]:
    found: list[dict[str, list[str]]] = [defaultdict(list), defaultdict(list)]
    for by_folder, paths in zip(found, (project.paths, project.delivered), strict=True):
        for path in sorted(paths):
            by_folder[dirname(path)].append(path)
    return found
