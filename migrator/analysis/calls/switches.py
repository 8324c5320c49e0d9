"""Tells when the switches of TensorFlow in a file, and in those that it loads, are thrown."""

import ast
import re
from enum import IntEnum, auto

from msgspec import Struct
from msgspec.structs import replace

from migrator.analysis.calls.declared_fixtures import fixture_decorator
from migrator.analysis.calls.loading import Loading, has_condition
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.names.scopes import Function
from migrator.analysis.versions import process

_MENTIONS_SWITCH = re.compile(r"able_(?:v2_|eager_ex|resource_var|control_flow_v2|tensor_eq)")
_RUN_BY_RUNNER = re.compile(r"(?i:setup)|test|pytest_(configure|sessionstart)")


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
    is_sure = not has_condition(module, node)
    if function is None:
        is_guarded = guard and module.flow.statement_of(node) in module.walk(guard)
        return When.AS_PROGRAM if is_guarded else When.ON_IMPORT, is_sure
    if isinstance(function, ast.Lambda) or function in seen:
        return When.IF_CALLED, False
    calls = filter(None, map(module.call_of, _mentions(module, function)))
    ways = [_timing(module, call, seen | {function}) for call in calls]
    if function.name == "main":  # `app.run` calls it without naming it.
        ways.append((When.AS_PROGRAM, True))
    elif fixture := fixture_decorator(module, function):
        ways.append((When.IN_TESTS, "autouse" in module.source.code(fixture)))
    elif _RUN_BY_RUNNER.match(function.name):
        ways.append((When.IN_TESTS, True))
    when, is_reached = max(ways, key=lambda way: way[::-1], default=(When.IF_CALLED, False))
    return when, is_sure and is_reached


def _mentions(module: Module, function: Function) -> list[ast.expr]:
    return [*module.names(function.name), *module.attributes(function.name)]


def loaded_switches(loading: Loading, project: Project) -> list[Switch]:
    """Those that other files throw without being asked. Sure ones are in files that surely load."""
    thrown = project.overall(_thrown_unasked)
    return [
        replace(switch, is_sure=switch.is_sure and switch.path in loading.certain)
        for switch in thrown
        if switch.path in loading.possible
    ]


def _thrown_unasked(project: Project) -> tuple[Switch, ...]:
    paths = (path for path in sorted(project.paths) if project.mentions(path, _MENTIONS_SWITCH))
    return tuple(
        switch
        for module in filter(None, map(project.module, paths))
        for switch in switches_in(module).values()
        if switch.when is When.ON_IMPORT
        or (switch.when is When.IN_TESTS and module.path.endswith("conftest.py"))
    )
