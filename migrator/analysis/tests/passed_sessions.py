"""Finds the helpers that are handed the default session by every caller."""

import ast
from functools import cached_property

from msgspec import Struct

from migrator.analysis.names.module import Module
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.sessions import Sessions
from migrator.source.calls import bind


class PassedSession(Struct, eq=False):
    parameter: ast.arg
    becomes_a_case: bool  # The test case is passed in its place. Otherwise it goes.
    arguments: dict[ast.Call, ast.expr]  # What each caller passes for it.


class PassedSessions:
    def __init__(self, module: Module, sessions: Sessions) -> None:
        self._module = module
        self._sessions = sessions

    @cached_property
    def by_helper(self) -> dict[Function, PassedSession]:
        module = self._module
        helpers: dict[str, list[ast.FunctionDef]] = {}
        for function in module.nodes(ast.FunctionDef):
            calls = module.calls_by_name.get(function.name, [])
            given = (each for c in calls[:1] for each in [*c.args, *(w.value for w in c.keywords)])
            if any(
                self._sessions.block_of(each) or self._sessions.is_handle(each) for each in given
            ):
                helpers.setdefault(function.name, []).append(function)
        found = ((only, self._read(only)) for only, *others in helpers.values() if not others)
        return {helper: passed for helper, passed in found if passed}

    @cached_property
    def arguments(self) -> set[ast.expr]:
        return {each for passed in self.by_helper.values() for each in passed.arguments.values()}

    def _read(self, helper: ast.FunctionDef) -> PassedSession | None:
        module, sessions = self._module, self._sessions
        is_method = isinstance(module.parent(helper), ast.ClassDef)
        calls = self._calls(helper.name, is_method=is_method)
        is_plain = not (helper.decorator_list or helper.args.posonlyargs)
        if not (calls and is_plain) or module.function_of(helper):
            return None
        parameters = helper.args.args[is_method:]
        bound = {call: bind(call, [each.arg for each in parameters]) or {} for call in calls}
        for parameter in parameters[: len(parameters) - len(helper.args.defaults)]:
            given = {
                c: words[parameter.arg] for c, words in bound.items() if parameter.arg in words
            }
            if len(given) < len(calls):
                continue
            if not any(map(sessions.evaluator, calls)):
                if all(
                    sessions.block_of(each) or sessions.is_handle(each) for each in given.values()
                ):
                    return PassedSession(parameter, False, given)
            elif all(
                sessions.evaluator(call)
                and (block := sessions.block_of(argument))
                and block is sessions.default_at(call)
                for call, argument in given.items()
            ):
                return PassedSession(parameter, not is_method, given)
        return None

    def _calls(self, name: str, *, is_method: bool) -> list[ast.Call]:
        """All calls of it, or none unless each mention is a plain call."""
        module = self._module
        calls = []
        for mention in [*module.names(name), *module.attributes(name)]:
            call, this = module.call_of(mention), self._sessions.evaluator(mention) or "self"
            wanted = f"{this}.{name}" if is_method else name
            if not (call and module.source.code(mention) == wanted):
                return []
            calls.append(call)
        return calls
