"""What in a test stands for project code: all that is outside the test's own classes."""

import ast
from collections.abc import Iterable, Sized
from typing import Protocol

from migrator.analysis.calls.call_graph import Closure, combined
from migrator.analysis.calls.kinds import BUILDS, effect_of_attribute, is_plain_package
from migrator.analysis.flow.datasets import is_dataset
from migrator.analysis.flow.holding import Holding
from migrator.analysis.names.module import Module
from migrator.analysis.names.parameters import arguments_for
from migrator.analysis.names.references import callee_name, name_of, operands_of, source_of
from migrator.analysis.names.scopes import Function
from migrator.analysis.tests.discovery import Suite
from migrator.knowledge.effects import Effect
from migrator.model.support import HELPER_PREFIX

MAY_BUILD = (BUILDS | Effect.UNKNOWN) & ~(Effect.SESSION | Effect.SEED)
_EVALUATES = Effect.EVALUATE | Effect.SESSION
_RUNS = ("run", "evaluate", "eval")
_GIVE_DATA = ("numpy.", "scipy.", "tensorflow.")
_OF_CONTAINERS = ("append", "extend", "insert", "update", "setdefault", "format", "items", "values")


class Caller(Protocol):
    """A function of a test file, as `Values` describes it."""

    module: Module
    suite: Suite

    def own_method(self, node: ast.AST) -> str: ...
    def is_session(self, node: ast.expr) -> bool: ...
    def callee(self, node: ast.expr) -> Closure: ...
    def called(self, node: ast.expr) -> Closure: ...
    def method(self, name: str) -> Closure: ...
    def helpers_of(self, callee: ast.expr) -> Sized: ...


class ProjectCode:
    def __init__(self, values: Caller) -> None:
        self._values = values
        self._module = values.module
        self._named: dict[ast.AST, bool] = {}
        # Whether a value may be, or hold, a function or an object of the project.
        self.is_in = Holding(self._module, self._shows_code, self._sources)

    def builds_unnamed(self, call: ast.Call) -> bool:
        """Whether it calls a variable, a field or a method that may stand for such code."""
        callee, values = call.func, self._values
        if name_of(self._module, callee) or values.helpers_of(callee):
            return False
        if not isinstance(callee, ast.Attribute) or values.own_method(callee):
            return self.is_in(callee) and not values.callee(callee).reached
        if not self.is_in(callee.value):
            return False
        return bool(combined(values.method(callee.attr).effects) & MAY_BUILD) or (
            self.may_be_its_method(callee) and self.is_fetched(call)
        )

    def builds_through_object(self, call: ast.Call) -> bool:
        """Whether project code is given an object, and may call a method of it that builds."""
        if not self.is_named_by(call.func) or not any(map(self.is_in, operands_of(call))):
            return False
        values = self._values
        used = {name for each in values.called(call.func).reached for name in each.attributes}
        return any(combined(values.method(name).effects) & MAY_BUILD for name in used)

    def evaluates(self, call: ast.Call) -> bool:
        """Whether it calls a helper that runs the graph itself."""
        values, module = self._values, self._module
        closure = values.callee(call.func)
        if values.helpers_of(call.func):
            own = (each for each, path in closure.reached.items() if path == module.path)
            if any(combined(each.effects) & _EVALUATES for each in own):
                return True
        has_means = values.own_method(call) or any(
            values.suite.cases_in(each) or values.is_session(each) for each in operands_of(call)
        )
        return bool(has_means and combined(closure.effects) & _EVALUATES)

    def is_mapping(self, call: ast.Call) -> bool:
        """Whether it gives a dataset a function for its elements."""
        method = getattr(call.func, "attr", "")
        is_method = method in ("map", "filter", "flat_map", "interleave", "from_generator")
        return is_method and bool(is_dataset(self._module, call))

    def is_named_by(self, node: ast.AST) -> bool:
        """Whether `node` names project code, or a helper that reaches some."""
        if not isinstance(node, ast.Name | ast.Attribute):
            return False
        if node not in self._named:
            name = name_of(self._module, node)
            if name is None:
                is_own = bool(self._values.own_method(node))
                self._named[node] = is_own and self._leaves_the_tests(self._values.callee(node))
            else:
                root = name.lstrip(":").partition(".")[0]
                is_other = root == "tensorflow" or (name[0] != ":" and is_plain_package(root))
                self._named[node] = (
                    not is_other and HELPER_PREFIX not in name and self._is_code(node)
                )
        return self._named[node]

    def _shows_code(self, node: ast.AST) -> bool | None:
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _RUNS:
            return False
        if isinstance(node, ast.Call) and callee_name(self._module, node).startswith(_GIVE_DATA):
            return False
        if self.is_named_by(node):
            return True
        if name_of(self._module, node):
            return False
        if isinstance(node, ast.Attribute) and self._values.own_method(node):
            return self._is_in_field(node)
        return None

    def _sources(self, binding: ast.AST) -> Iterable[ast.AST] | bool:
        module = self._module
        if isinstance(binding, Function | ast.ClassDef):
            return [*binding.body, *getattr(binding, "bases", ())]
        if isinstance(binding, ast.arg):
            given = arguments_for(module, binding)
            return given is None or given
        if isinstance(item := module.parent(binding), ast.withitem):
            return [item.context_expr]
        return filter(None, [source_of(module, binding)])

    def _is_in_field(self, field: ast.Attribute) -> bool:
        module = self._module
        stores = [each for each in module.attributes(field.attr) if type(each.ctx) is ast.Store]
        if stores:
            return any(map(self.is_in.by_binding, stores))
        case = self._values.suite.case_of_self(field.value)
        return bool(case and case.lineage.assigns(field.attr))  # In another file.

    def _is_code(self, node: ast.expr) -> bool:
        """Not a constant of the file, nor one of its test classes."""
        if not isinstance(node, ast.Name) or self._module.resolve(node):
            return True
        cases, holds = [case.node for case in self._values.suite.cases], self.is_in.by_binding
        return any(
            each not in cases if isinstance(each, Function | ast.ClassDef) else holds(each)
            for each in self._module.flow.reaching(node)
        )

    def _leaves_the_tests(self, closure: Closure) -> bool:
        names = (name for each in closure.reached for name in each.names)
        return any(
            name[0] != ":" or self._is_code_at_top(name[1:])
            for name in names
            if HELPER_PREFIX not in name
        )

    def _is_code_at_top(self, name: str) -> bool:
        reads = (each for each in self._module.names(name) if type(each.ctx) is ast.Load)
        return next(map(self.is_named_by, reads), True)

    def is_function(self, node: ast.expr, depth: int = 3) -> bool:
        """Whether `node` may be a function that is, or calls, project code."""
        for binding in self._module.flow.reaching(node) if isinstance(node, ast.Name) else []:
            if isinstance(binding, Function):
                return self.is_in(node)
            if isinstance(binding, ast.arg) and depth:
                given = arguments_for(self._module, binding) or []
                return any(self.is_function(each, depth - 1) for each in given)
        value = self._module.value_of(node)
        if isinstance(value, ast.Lambda) or callee_name(self._module, value) == "functools.partial":
            return self.is_in(value)
        reached = self._values.callee(value).reached if self.is_named_by(value) else {}
        return not all(each.is_value for each in reached)

    def may_be_its_method(self, callee: ast.expr) -> bool:
        if not isinstance(callee, ast.Attribute) or name_of(self._module, callee):
            return False
        is_stock = callee.attr in _OF_CONTAINERS or effect_of_attribute(callee.attr)
        if is_stock or self._values.own_method(callee) or callee.attr.startswith("assert"):
            return False
        return self.is_in(callee.value)

    def is_fetched(self, call: ast.Call) -> bool:
        module = self._module
        holder = module.parent(call)
        targets = (e for t in getattr(holder, "targets", ()) for e in getattr(t, "elts", [t]))
        names = [each.id for each in targets if isinstance(each, ast.Name)]
        function = module.function_of(call)
        reads = (
            n for name in names for n in module.names(name) if module.function_of(n) is function
        )
        return any(map(self._is_fetch, [call, *reads]))

    def _is_fetch(self, node: ast.AST) -> bool:
        holder = self._module.parent(node)
        while isinstance(holder, ast.List | ast.Tuple):
            holder = self._module.parent(holder)
        callee = holder.func if isinstance(holder, ast.Call) else holder
        return getattr(callee, "attr", "") in _RUNS
