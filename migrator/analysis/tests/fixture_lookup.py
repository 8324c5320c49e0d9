"""Which pytest fixtures a test gets, found by name as pytest finds them."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import basename

from msgspec import Struct, field
from msgspec.structs import replace

from migrator.analysis.calls.call_graph import CallGraph
from migrator.analysis.calls.declared_fixtures import (
    ANY_FIXTURE,
    FixtureOptions,
    asked_late,
    asking_parameters,
    marked_in,
    names_in,
)
from migrator.analysis.calls.lineage import Definition
from migrator.analysis.calls.summary import ClassSummary, Summary
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.names.references import name_of
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Case, Suite
from migrator.knowledge.pytest_naming import SETTINGS_NAMES

_IN_SETTINGS = re.compile(r"(?m)^usefixtures\s*=(\s*\[[^]]*|.*(?:\n[ \t]+.*)*)")
_PLUGINS = re.compile(r"pytest_plugins[^=]*=\s*([(\[][^)\]]*|.*)")
_LAZY = ("lazy_fixture", "lf", "fixture_ref")  # Of plugins that take fixtures as parameters.


class Fixture(Struct, frozen=True):
    path: str
    summary: Summary
    name: str  # Of its function.
    declared: FixtureOptions


class Received(Struct):
    """The fixtures of one test, each with the fixtures that ask for it."""

    askers: dict[Fixture, list[Fixture]] = field(default_factory=dict)
    by_name: dict[str, list[Fixture]] = field(default_factory=dict)  # What the test names itself.
    unasked: set[Fixture] = field(default_factory=set)  # It gets these as `autouse`.
    # It may get these in a way that no edit of its file takes back.
    anyhow: set[Fixture] = field(default_factory=set)


class FixtureLookup:
    def __init__(self, module: Module, reach: CallGraph, suite: Suite) -> None:
        self._module, self._reach, self._suite = module, reach, suite

    def of_test(self, test: Function, case: Case | None) -> Received:
        """`case` is the class that it runs as a method of."""
        module, levels = self._module, self._levels(case)
        found = Received()
        if not any(levels):
            return found
        own = [] if case and case.is_test_case else asking_parameters(module, test)
        marked = [name for mark in self.marks_over(test) for name in names_in(module, mark.args)]
        named = {each.arg for each in own}.union(marked) - self._parametrized(test)
        found.by_name = {name: _resolve(levels, name) for name in sorted(named - {ANY_FIXTURE})}
        autouse = (f.declared.name for level in levels for f in level if self._is_unasked(f))
        found.unasked = {each for name in autouse for each in _resolve(levels, name)}
        others = [*named & {ANY_FIXTURE}, *asked_late(module, test), *self._loose]
        inherited = case.lineage.classes if case else []
        others += (name for _, cls in inherited for name in cls.marked if name not in marked)
        found.anyhow = {each for name in others for each in _resolve(levels, name)}
        direct = {*found.unasked, *found.anyhow, *(f for g in found.by_name.values() for f in g)}
        found.askers = _with_their_own(levels, [f for g in levels for f in g if f in direct])
        return found

    def of_fixture(self, declared: FixtureOptions, function: Function) -> dict[str, list[Fixture]]:
        """What one of this file asks for itself."""
        owner = self._module.scope_of(function).node
        levels = self._levels(self._suite.case(owner) if isinstance(owner, ast.ClassDef) else None)
        itself = (self._module.path, function.name)
        levels = [[f for f in level if (f.path, f.name) != itself] for level in levels]
        return {name: _resolve(levels, name) for name in declared.requests}

    def asked_by(self, fixture: Fixture, case: Case | None) -> dict[str, list[Fixture]]:
        levels = self._levels(case)
        return {name: _resolve(levels, name, fixture) for name in fixture.declared.requests}

    def with_their_own(self, fixtures: list[Fixture], case: Case | None) -> list[Fixture]:
        return list(_with_their_own(self._levels(case), fixtures))

    def own(self) -> Iterator[tuple[Fixture, Case | None]]:
        """Those that this file defines, each with its class."""
        path = self._module.path
        yield from ((each, None) for each in self._of(path))
        for case in self._suite.classes:
            yield from ((each, case) for each in _of_class(path, case.lineage.own))

    def in_sight(self, case: Case | None) -> list[Fixture]:
        return [fixture for level in self._levels(case) for fixture in level]

    def of_unseen_tests(self, case: Case | None) -> list[Fixture]:
        """What tests may get whose parameters are not known. Those of unittest have none."""
        if not (case and case.is_test_case) or self.marks or self._loose:
            return self.in_sight(case)
        return self.with_their_own(list(filter(self._is_unasked, self.in_sight(case))), case)

    def marks_over(self, test: Function) -> list[ast.Call]:
        """Each `usefixtures` on the test, on a class around it, or on its module."""
        holders = {test, *self._module.ancestors(test)}
        return [mark for mark, holder in self.marks.items() if holder in holders]

    @cached_property
    def marks(self) -> dict[ast.Call, ast.AST | None]:
        """Each `usefixtures` of the file, with what it marks if that is plain to see."""
        module, found = self._module, {}
        for mark, _ in module.method_calls("usefixtures"):
            holder = module.parent(mark)
            listed = module.parent(holder) if isinstance(holder, ast.List | ast.Tuple) else holder
            match listed:
                case ast.Assign([ast.Name("pytestmark")]):
                    holder = module.parent(listed)
                case _ if mark not in getattr(holder, "decorator_list", ()):
                    holder = None
            is_plain = isinstance(holder, Function | ast.ClassDef | ast.Module)
            found[mark] = holder if is_plain else None
        return found

    @cached_property
    def _loose(self) -> list[str]:
        """The names that are asked for somewhere, on behalf of tests that cannot be told."""
        module, reach = self._module, self._reach
        found = marked_in(module, (mark for mark, holder in self.marks.items() if holder is None))
        for name in _LAZY:
            for call in module.calls_by_name.get(name, ()):
                found += (
                    names_in(module, getattr(call.args[0], "elts", call.args)) if call.args else []
                )
        functions = [test.node for test in self._suite.tests]
        for holder in [*functions, *module.nodes(ast.ClassDef)]:
            for decorator in holder.decorator_list:  # A mark that another file has named.
                alias = name_of(module, decorator)
                there = reach.look_up(module.path, alias)[0] if alias else None
                if isinstance(there, Definition) and there.path != module.path:
                    found += self._marked_by(there)
        return [*found, *reach.project.overall(_in_settings)]

    def _marked_by(self, alias: Definition) -> list[str]:
        project = self._reach.project
        other = project.module(alias.path) if project.mentions(alias.path, "usefixtures") else None
        if other is None:
            return []
        return marked_in(other, map(other.flow.statement_of, other.index.top.bindings[alias.name]))

    def _parametrized(self, test: Function) -> set[str]:
        """Such a parameter hides the fixture of its name."""
        module, found = self._module, set[str]()
        for holder in [test, *module.ancestors(test)]:
            for mark in getattr(holder, "decorator_list", ()):
                match mark:
                    case ast.Call(ast.Attribute(attr="parametrize"), [listed, _], words) if all(
                        word.arg in ("ids", "scope") for word in words
                    ):
                        names = names_in(module, getattr(listed, "elts", [listed]))
                        found.update(re.findall(r"\w+", ",".join(names)))
        return found

    def _is_unasked(self, fixture: Fixture) -> bool:
        if fixture.declared.is_autouse:
            return fixture not in self._of_idle_plugins
        # What it leaves in a global is there for the tests after the one that asked.
        is_here = fixture.path == self._module.path and not fixture.declared.is_per_test
        return is_here and fixture.name in self._setting_globals

    @cached_property
    def _setting_globals(self) -> set[str]:
        functions = map(self._module.function_of, self._module.nodes(ast.Global))
        return {getattr(function, "name", "") for function in functions}

    def _levels(self, case: Case | None) -> list[list[Fixture]]:
        """Nearest first."""
        around = self._module.ancestors(case.node) if case else ()
        outer = (self._suite.case(node) for node in around if isinstance(node, ast.ClassDef))
        return [
            *(
                _of_class(path, cls)
                for holder in ([case, *outer] if case else [])
                for path, cls in holder.lineage.classes
            ),
            *self._of_files,
        ]

    @cached_property
    def _of_files(self) -> list[list[Fixture]]:
        files = dict.fromkeys([self._module.path, *self._reach.conftests()])
        plugins = [f for path in self._reach.plugins if path not in files for f in self._of(path)]
        return [*(self._with_imported(path, set()) for path in files), plugins]

    @cached_property
    def _of_idle_plugins(self) -> set[Fixture]:
        """A module that other code imports, and that nothing names as a plugin, is none."""
        *files, plugins = self._of_files
        project = self._reach.project
        idle = {f for f in plugins if not project.overall(_may_be_a_plugin, f.path)}
        return idle.difference(*files)

    def _of(self, path: str) -> list[Fixture]:
        file = self._reach.file(path)
        return [Fixture(path, file.definitions[n], n, each) for n, each in file.fixtures.items()]

    def _with_imported(self, path: str, seen: set[str]) -> list[Fixture]:
        reach, project = self._reach, self._reach.project
        file, found = reach.file(path), self._of(path)
        seen.add(path)
        for alias, dotted in file.imports.items():
            place = project.locate(path, dotted)
            if not (place and place[1] and _may_give_fixtures(project, place[0])):
                continue
            there, rest = reach.look_up(path, dotted)
            if isinstance(there, Definition) and not rest:
                named = (each for each in self._of(there.path) if each.name == there.name)
                found += (_renamed(each, alias) for each in named)
        for star in file.stars:
            place = project.locate(path, f"{star}any")
            if place and place[0] not in seen and _may_give_fixtures(project, place[0]):
                found += self._with_imported(place[0], seen)
        return found


def _of_class(path: str, cls: ClassSummary) -> list[Fixture]:
    return [Fixture(path, cls.members[name], name, each) for name, each in cls.fixtures.items()]


def _renamed(fixture: Fixture, alias: str) -> Fixture:
    declared = fixture.declared
    declared = replace(declared, name=alias) if declared.name == fixture.name else declared
    return replace(fixture, declared=declared)


def _may_give_fixtures(project: Project, path: str) -> bool:
    """Spares the parse of a library that only the test's own code would have asked for."""

    def decide() -> bool:
        paths = [path, *project.scan_imports(path)]
        return any(project.mentions(each, "fixture") for each in paths)

    return project.remember(("fixtures", path), decide)


def _resolve(levels: list[list[Fixture]], name: str, asker: Fixture | None = None) -> list[Fixture]:
    """A fixture that asks for its own name gets the one that it hides."""
    if asker and asker.declared.name == name:
        levels = levels[next((n for n, each in enumerate(levels, 1) if asker in each), 0) :]
    found: list[Fixture] = []
    for level in levels:
        found += (f for f in level if ANY_FIXTURE in (name, f.declared.name))
        if name != ANY_FIXTURE and (named := [f for f in level if f.declared.name == name]):
            return found + named
    return found


def _with_their_own(
    levels: list[list[Fixture]], fixtures: Iterable[Fixture]
) -> dict[Fixture, list[Fixture]]:
    askers: dict[Fixture, list[Fixture]] = {each: [] for each in fixtures}
    waiting = list(askers)
    for asker in waiting:
        for name in asker.declared.requests:
            for each in _resolve(levels, name, asker):
                waiting += [] if each in askers else [each]
                askers.setdefault(each, []).append(asker)
    return askers


def _in_settings(project: Project) -> list[str]:
    texts = (project.text(p) for p in project.all_paths if basename(p) in SETTINGS_NAMES)
    return re.findall(r"\w+", " ".join(each for t in texts for each in _IN_SETTINGS.findall(t)))


def _may_be_a_plugin(project: Project, path: str) -> bool:
    stem = path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
    if not project.is_named_elsewhere(path, stem):
        return True
    settings = (p for p in project.all_paths if basename(p) in {*SETTINGS_NAMES, "setup.py"})
    listed = (each for p in sorted(project.paths) for each in _PLUGINS.findall(project.saved(p)))
    return any(
        re.search(rf"\b{re.escape(stem)}\b", t) for t in [*map(project.text, settings), *listed]
    )
