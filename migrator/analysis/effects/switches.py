"""Tells when the switches of TensorFlow in a file, and in those that it loads, are thrown."""

import ast
import re
from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import chain
from posixpath import join

from msgspec import Struct

from migrator.analysis.effects.definitions import Definitions
from migrator.analysis.effects.summaries import fixture_decorator
from migrator.analysis.names.flow import LOOPS
from migrator.analysis.names.import_habits import folders_above
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.names.scopes import Function
from migrator.analysis.versions import process

_MENTIONS_SWITCH = re.compile(r"able_(?:v2_|eager_ex|resource_var|control_flow_v2|tensor_eq)")
# Such a condition is there to make the switch harmless where it is not needed.
_ASKS_TENSORFLOW = re.compile(r"(?i)version|hasattr\(|tf_?[12]|executing_eagerly")
_RUN_BY_RUNNER = re.compile(r"(?i:setup)|test|pytest_(configure|sessionstart)")
_BRANCHES = (*LOOPS, ast.If, ast.IfExp, ast.BoolOp, ast.ExceptHandler, ast.Match)


class When(IntEnum):
    """From the weakest to the strongest."""

    IF_CALLED = auto()  # In a function that its file never calls.
    AS_PROGRAM = auto()  # Under `if __name__ == "__main__"`, or in a function called there.
    IN_TESTS = auto()  # In a test or a set-up hook.
    ON_IMPORT = auto()


class Switch(Struct, frozen=True):
    name: str
    when: When
    is_sure: bool  # No condition stands in the way.
    path: str
    line: int

    @property
    def feature(self) -> str:
        return self.name.partition("_")[2]

    @property
    def turns_on(self) -> bool:
        return self.name.startswith("enable_")

    @property
    def sets_mode(self) -> bool:
        return self.feature in ("eager_execution", "v2_behavior")

    @property
    def is_sure_on_import(self) -> bool:
        return self.is_sure and self.when is When.ON_IMPORT


def switches_in(module: Module) -> dict[ast.Call, Switch]:
    """In source order."""
    found = sorted(process.switches(module), key=lambda each: each[1].lineno)
    return {
        call: Switch(name, *_timing(module, call, set()), module.path, call.lineno)
        for name, call in found
    }


def _timing(module: Module, node: ast.AST, seen: set[ast.AST]) -> tuple[When, bool]:
    function, guard = module.function_of(node), process.main_guard(module)
    is_sure = not _has_condition(module, node)
    if function is None:
        is_guarded = guard and module.flow.statement_of(node) in module.walk(guard)
        return When.AS_PROGRAM if is_guarded else When.ON_IMPORT, is_sure
    if isinstance(function, ast.Lambda) or function in seen:
        return When.IF_CALLED, False
    calls = filter(None, map(module.call_of, _mentions(module, function)))
    ways = [_timing(module, call, seen | {function}) for call in calls]
    if function.name == "main":  # `app.run` calls it without naming it.
        ways.append((When.AS_PROGRAM, True))
    elif _RUN_BY_RUNNER.match(function.name) or fixture_decorator(module, function):
        ways.append((When.IN_TESTS, True))
    when, is_reached = max(ways, key=lambda way: way[::-1], default=(When.IF_CALLED, False))
    return when, is_sure and is_reached


def _mentions(module: Module, function: Function) -> list[ast.expr]:
    return [*module.names(function.name), *module.attributes(function.name)]


def _has_condition(module: Module, node: ast.AST) -> bool:
    """Whether the function or module around `node` may run to its end without it."""
    function, guard = module.function_of(node), process.main_guard(module)
    for outer in module.ancestors(node):
        if outer is function:
            return any(
                each.lineno < getattr(node, "lineno", 0) and module.function_of(each) is function
                for each in module.nodes(ast.Return)
            )
        asks = isinstance(outer, ast.If) and _ASKS_TENSORFLOW.search(module.source.code(outer.test))
        if isinstance(outer, _BRANCHES) and outer is not guard and not asks:
            return True
    return False


def _loaded_files(module: Module, definitions: Definitions) -> Iterator[str]:
    """The other files that may run in a process with this one, with their packages."""
    project, seen = definitions.project, {module.path}
    pending = _packages(project, module.path)
    for path in definitions.imported_files():
        seen.add(path)
        yield path
        pending += _packages(project, path)
    while pending:
        if (path := pending.pop()) not in seen:
            seen.add(path)
            yield path
            pending += [*project.scan_imports(path), *_packages(project, path)]


def loaded_switches(module: Module, definitions: Definitions) -> list[Switch]:
    """Those that other files throw without being asked. Sure ones are in files that surely load."""
    project = definitions.project
    thrown = project.overall(_thrown_unasked)
    loaded = set(_loaded_files(module, definitions)) if thrown else set()
    found = [switch for switch in thrown if switch.path in loaded]
    certain = _surely_loaded(module, definitions) if found else set()
    return [Switch(s.name, s.when, s.is_sure and s.path in certain, s.path, s.line) for s in found]


def _thrown_unasked(project: Project) -> tuple[Switch, ...]:
    paths = (path for path in sorted(project.paths) if _MENTIONS_SWITCH.search(project.text(path)))
    return tuple(
        switch
        for module in filter(None, map(project.module, paths))
        for switch in switches_in(module).values()
        if switch.when is When.ON_IMPORT
        or (switch.when is When.IN_TESTS and module.path.endswith("conftest.py"))
    )


def _surely_loaded(module: Module, definitions: Definitions) -> set[str]:
    project, seen = definitions.project, set[str]()
    pending = [module.path, *definitions.conftests()]
    while pending:
        path = pending.pop()
        other = module if path == module.path else project.module(path)
        if path not in seen and other:
            seen.add(path)
            pending += chain(_packages(project, path), _sure_imports(project, other))
    return seen


def _sure_imports(project: Project, module: Module) -> Iterator[str]:
    for alias in module.nodes(ast.alias):
        if module.function_of(alias) is None and not _has_condition(module, alias):
            is_plain = isinstance(module.parent(alias), ast.Import)
            name = alias.name if is_plain else module.imported(alias)
            if found := project.locate(module.path, name):
                yield found[0]


def _packages(project: Project, path: str) -> list[str]:
    inits = (join(folder, "__init__.py") for folder in folders_above(path))
    return [each for each in inits if each in project.paths]
