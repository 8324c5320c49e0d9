"""Functions of the project that a test hands to a helper of another file, which checks them.

Such a helper is not converted with the test. If all that it does with a function is to call it
and compare what it gives, then tracing each call of that one keeps what the graph checked.
"""

import ast

from migrator.analysis.calls.call_graph import combined
from migrator.analysis.calls.kinds import COMPARING, STATEFUL, STATIC_ATTRIBUTES
from migrator.analysis.flow.holding import Holding
from migrator.analysis.flow.tensors import CONSTANTS, Tensors
from migrator.analysis.flow.values import Values
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import (
    callee_name,
    is_builtin,
    name_of,
    operands_of,
    source_of,
)
from migrator.knowledge.effects import Effect

_OF_COMPARING = Effect.TENSORS | Effect.EVALUATE


def handed_functions(values: Values, tensors: Tensors, call: ast.Call) -> list[ast.expr]:
    """Empty unless tracing these is all that `call` takes."""
    if not values.own_method(call) or values.helpers_of(call.func):
        return []
    operands = list(operands_of(call))
    functions = list(filter(values.project_code.is_in, operands))
    if not functions or any(map(tensors.are_in, operands)):
        return []
    are_plain = all(_is_plain_function(values, each) for each in functions)
    return functions if are_plain and _only_compares(values, call) else []


def _is_plain_function(values: Values, node: ast.expr) -> bool:
    """A trace would share state between its calls, or change it in an order of its own."""
    name, closure = name_of(values.module, node), values.callee(node)
    if not name or not values.project_code.is_function(node):
        return False
    is_a_class = values.look_up(name) in closure.classes
    return not is_a_class and not combined(closure.effects) & STATEFUL


def _only_compares(values: Values, helper: ast.Call) -> bool:
    closure = values.callee(helper.func)
    if combined(closure.effects) & ~_OF_COMPARING or not closure.reached:
        return False
    name = values.own_method(helper)
    return all(
        _is_harmless(module, node, getattr(module.function_of(node), "name", "") == name)
        for module, nodes in values.code_reached(closure)
        for node in nodes
    )


def _is_harmless(module: Module, node: ast.AST, is_of_the_helper: bool) -> bool:
    """What builds more, reads a static shape or catches an error would check less eagerly."""
    match node:
        case ast.Call() if _makes_a_tensor(module, node):
            is_of_data = callee_name(module, node).rpartition(".")[2] in CONSTANTS
            return is_of_data and is_of_the_helper and _is_only_compared(module, node)
        case ast.Attribute(owner, name) if name in STATIC_ATTRIBUTES:
            return isinstance(owner, ast.Call) and callee_name(module, owner).startswith("numpy.")
    return not isinstance(node, ast.Try)


def _makes_a_tensor(module: Module, call: ast.Call) -> bool:
    return callee_name(module, call).startswith("tensorflow.")


def _is_only_compared(module: Module, made: ast.Call) -> bool:
    """Project code that got an eager tensor could branch on it."""
    holds = Holding(
        module,
        lambda node: node is made or None,
        lambda binding: filter(None, [source_of(module, binding)]),
    )
    for node in module.walk(module.function_of(made) or made):
        if isinstance(node, ast.Call) and any(map(holds, operands_of(node))):
            is_assertion = getattr(node.func, "attr", "").startswith(COMPARING)
            is_known = _makes_a_tensor(module, node) or is_builtin(module, node.func, "len")
            if not (is_assertion or is_known):
                return False
        elif isinstance(node, ast.Attribute | ast.Subscript) and type(node.ctx) is ast.Store:
            return False
    return True
