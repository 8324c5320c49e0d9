"""Chooses the support module from which a file takes its helpers, and how the file imports it."""

import re
from collections import Counter
from posixpath import basename, dirname, join

from msgspec import Struct

from migrator.analysis.names.import_habits import (
    ImportHabits,
    folders_above,
    habits_of_file,
    habits_of_project,
)
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.versions.process import main_guard
from migrator.model import SUPPORT_MODULE
from migrator.syntax.edits import HELPER_PREFIX

_PLAIN = f"{HELPER_PREFIX}support"
_BUILDS_A_WHEEL = re.compile(r"\bsetup\(|^\[(?:build-system|project|options|tool\.poetry)\]", re.M)


class Home(Struct, frozen=True):
    folder: str
    stem: str
    # What stands before the stem in an import. With two, `__package__` chooses between them.
    prefixes: tuple[str, ...]


def choose_home(module: Module, project: Project, tree: str, is_test: bool) -> Home | None:
    """None where no import is sure to work, so that the file must carry its helpers."""
    if module.path not in project.paths:
        return None  # A script without a suffix is installed apart from its neighbours.
    found = _Chooser(module, project, tree, is_test).choose()
    if found is None:
        return None
    stems = project.overall(_stems)
    return Home(found[0], stems[found[0]], found[1])


class _Chooser:
    def __init__(self, module: Module, project: Project, tree: str, is_test: bool) -> None:
        self._module, self._project, self._tree, self._is_test = module, project, tree, is_test
        self._above = folders_above(module.path)
        self._folder = self._above[0]
        self._own = habits_of_file(project, module.path, tree)

    def choose(self) -> tuple[str, tuple[str, ...]] | None:
        if (top := self._named_top(self._own)) is not None and not self._own.relative:
            return top, (f"{self._own.names[top]}.",)
        everyone = habits_of_project(self._project, self._tree)
        named = self._named_top(everyone)
        top = self._unnamed_top(everyone) if named is None else named
        relative = ("." * (self._above.index(top) + 1),)
        if self._own.relative:
            return top, relative
        either = self._folder, (".", "")
        if not _is_package(self._project, self._folder):
            if self._is_installed_alone():
                return None
            # Any other file may be loaded by a computed name.
            is_entry = self._is_test or not self._folder
            is_imported = self._folder in {*everyone.names, *everyone.relative}
            is_on_path = is_entry or self._folder in everyone.on_path
            return (self._folder, ("",)) if is_on_path and not is_imported else either
        # Run as a script, or imported by its bare name, a file is outside its package.
        is_bare = self._folder in everyone.on_path
        if is_bare or (self._may_be_run() and (named is None or top == self._folder)):
            return either
        return top, relative if named is None else (f"{everyone.names[top]}.",)

    def _named_top(self, habits: ImportHabits) -> str | None:
        """The outermost package around the file that is imported by name."""
        named = [folder for folder in self._above if folder in habits.names]
        # A folder without `__init__.py` may be shared with other distributions.
        packages = [folder for folder in named if _is_package(self._project, folder)]
        return next(reversed(packages or named), None)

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
    return join(folder, "__init__.py") in project.paths


def _stems(project: Project) -> dict[str, str]:
    """A name for the support module of each folder. No two are alike, even but for case."""
    stems = {
        dirname(path): found["stem"]
        for path in sorted(project.paths)
        if (found := SUPPORT_MODULE.fullmatch(basename(path)))
    }
    sizes = Counter(folder for path in project.paths for folder in folders_above(path))
    packages = [folder for folder in sizes if _is_package(project, folder)]
    is_flat = len(sizes) == 1 or not packages
    chief = "" if is_flat else min(packages, key=lambda folder: (-sizes[folder], folder))
    taken = set(stems.values())
    for folder in sorted(sizes.keys() - stems.keys(), key=lambda f: (f != chief, f.count("/"), f)):
        steps = [re.sub(r"[^a-z0-9]+", "_", s.lower()).strip("_") for s in folder.split("/")]
        words = ["_".join(steps[start:]) or "root" for start in reversed(range(len(steps)))]
        options = [_PLAIN] * (folder == chief) + [f"{HELPER_PREFIX}{w}_support" for w in words]
        stem, number = next((each for each in options if each not in taken), options[-1]), 1
        while stem in taken:
            number += 1
            stem = f"{HELPER_PREFIX}{words[-1]}{number}_support"
        stems[folder] = stem
        taken.add(stem)
    return stems
