"""Decides which hooks and pytest fixtures must run in graph mode themselves."""

import ast

from migrator.analysis.calls.declared_fixtures import declared_by, fixture_decorator
from migrator.analysis.calls.summaries import summarize
from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Case, Suite, functions_of
from migrator.analysis.versions import process
from migrator.knowledge.effects import Effect
from migrator.planning.modes.fixtures import (
    MODULE_HOOKS,
    OTHER_HOOKS,
    PYTEST_METHODS,
    Fixtures,
    is_plugin_hook,
)

_GIVE_NO_TENSORS = frozenset(
    {"request", "monkeypatch", "pytestconfig", "cache", "caplog", "capsys", "capfd"}
    | {"tmp_path", "tmp_path_factory", "tmpdir", "tmpdir_factory", "recwarn", "mocker"}
)


def is_hook(module: Module, function: Function) -> bool:
    """Whether only a test runner calls it, going by its name or decorator, in any file."""
    if fixture_decorator(module, function) or is_plugin_hook(function.name):
        return True
    names = MODULE_HOOKS if module.scope_of(function).node is module.tree else PYTEST_METHODS
    return function.name in names and function.name not in ("setup", "teardown")


def graph_hooks(module: Module, suite: Suite, fixtures: Fixtures) -> list[Function]:
    found = []
    for function in functions_of(module):
        owner = module.scope_of(function).node
        if is_hook(module, function) or _is_hook_here(module, suite, function):
            is_method = isinstance(owner, ast.ClassDef)
            users = suite.users(suite.case(owner)) if is_method else [None]  # type: ignore[arg-type]
            if any(_needs_graph(module, fixtures, function, user) for user in users):
                found.append(function)
    return found


def _is_hook_here(module: Module, suite: Suite, function: Function) -> bool:
    owner = module.scope_of(function).node
    if owner is module.tree:
        return function.name in MODULE_HOOKS and suite.is_for_testing
    return function.name in OTHER_HOOKS and any(case.node is owner for case in suite.cases)


def _needs_graph(module: Module, fixtures: Fixtures, function: Function, case: Case | None) -> bool:
    summary = summarize(module, module.walk(function), function)
    code = [(module.path, summary)]
    if is_plugin_hook(function.name):
        # It may prepare the import of TensorFlow, which a pin would bring forward.
        switches = (module.function_of(call) for _, call in process.switches(module))
        return function in switches or bool(fixtures.cause(code, case, Effect.UNKNOWN))
    if fixtures.cause(code, case) or fixtures.shared_with(code, case):
        return True
    if (declared := declared_by(module, function)) is None:
        return False
    # It may work on the tensors of another fixture, even of one that only a test module has.
    asked = fixtures.lookup.of_fixture(declared, function)
    others = fixtures.lookup.with_their_own([f for each in asked.values() for f in each], case)
    if any(not found and name not in _GIVE_NO_TENSORS for name, found in asked.items()):
        others = fixtures.lookup.in_sight(case)
    return bool(fixtures.cause([(f.path, f.summary) for f in others], case, Effect.UNKNOWN))
