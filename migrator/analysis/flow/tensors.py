"""Which expressions of a function hold tensors, and which calls build them in project code."""

import ast

from migrator.analysis.calls.call_graph import combined
from migrator.analysis.calls.kinds import BUILDS, is_plain_package
from migrator.analysis.flow.holding import Holding
from migrator.analysis.flow.project_code import MAY_BUILD
from migrator.analysis.flow.values import Values
from migrator.analysis.names.references import callee_name, is_builtin, operands_of, source_of
from migrator.analysis.names.scopes import children
from migrator.analysis.tests.given import is_given

CONSTANTS = ("constant", "convert_to_tensor")


class Tensors:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._module = values.module
        self._code = values.project_code
        # As `Values.is_graph`, but a function or an object that would build ops is none.
        self.are_in = Holding(self._module, self._shows_tensor, values.put_into)
        # Whether it may be worked out from an argument, other than by a run or with NumPy.
        self.depends_on_parameter = Holding(self._module, self._hides_parameter, self._given_to)

    def _shows_tensor(self, node: ast.AST) -> bool | None:
        module = self._module
        if not self._values.is_graph(node) or isinstance(node, ast.Lambda):
            return False
        if self.is_given(node):
            return True
        if isinstance(node, ast.Call):
            if self._makes_object(node):
                return False
            is_python = is_builtin(module, node.func, getattr(node.func, "id", ""))
            is_python |= is_plain_package(callee_name(module, node).partition(".")[0])
            if not is_python and not self._values.own_method(node).startswith("assert"):
                return True
        return None

    def is_given(self, node: ast.AST) -> bool:
        """Whether it is what a fixture or a hook of pytest has built."""
        return is_given(self._module, node, self._values.given.tensors)

    def is_constant(self, node: ast.AST) -> bool:
        """Whether it makes a tensor of plain data."""
        is_call = isinstance(node, ast.Call) and self._values.tensorflow_name(node) in CONSTANTS
        return is_call and not any(map(self.are_in, children(node)))

    def builds_in_project(self, call: ast.Call) -> bool:
        """Whether the call may build ops in project code, and leaves running them to the test."""
        values, code = self._values, self._code
        if code.evaluates(call) or values.run_of(call):
            return False
        if code.builds_unnamed(call) or code.builds_through_object(call):
            return True
        has_tensors = any(map(self.are_in, operands_of(call)))
        if code.is_named_by(call.func):
            effects = combined(values.called(call.func).effects)
            return has_tensors or bool(effects & MAY_BUILD) or code.is_fetched(call)
        if code.may_be_its_method(call.func):
            return has_tensors
        # A function of TensorFlow calls what it is given. A dataset traces that by itself.
        is_op = values.effect(call.func) & BUILDS and not code.is_mapping(call)
        calls = is_op or values.own_method(call).startswith("assertRaises")
        return bool(calls) and any(map(code.is_function, operands_of(call)))

    def _makes_object(self, call: ast.Call) -> bool:
        if self._code.is_named_by(call.func):
            return not (self.builds_in_project(call) or self._code.evaluates(call))
        return self._values.tensorflow_name(call).endswith("Optimizer")

    def _hides_parameter(self, node: ast.AST) -> bool | None:
        is_data = isinstance(node, ast.Call) and (
            self._values.run_of(node) or callee_name(self._module, node).startswith("numpy.")
        )
        is_case = isinstance(node, ast.Name) and self._values.suite.cases_in(node)
        return False if is_data or is_case else None

    def _given_to(self, binding: ast.AST) -> list[ast.expr] | bool:
        return isinstance(binding, ast.arg) or [*filter(None, [source_of(self._module, binding)])]
