"""Finds functions that end a dataset from inside a `map`, which is an error on TensorFlow 2."""

import ast
from weakref import WeakKeyDictionary

from migrator.analysis.names.module import Module

_FOUND: WeakKeyDictionary[Module, bool] = WeakKeyDictionary()


def ends_in_a_map(module: Module) -> bool:
    """Whether a mapped function may pass on a `StopIteration` or the end of an iterator."""
    if module not in _FOUND:
        mapped = [argument for call, _ in module.method_calls("map") for argument in call.args[:1]]
        _FOUND[module] = bool(mapped) and (_stops(module) or _reads_iterator(module, mapped))
    return _FOUND[module]


def _stops(module: Module) -> bool:
    if not any(module.attributes("py_func", "numpy_function", "py_function")):
        return False
    raised = (each.exc for each in module.nodes(ast.Raise))
    return any(getattr(getattr(e, "func", e), "id", "") == "StopIteration" for e in raised)


def _reads_iterator(module: Module, mapped: list[ast.expr]) -> bool:
    names = {each.id for each in mapped if isinstance(each, ast.Name)}
    readers = (module.function_of(call) for call, _ in module.method_calls("get_next"))
    return any(each in mapped or getattr(each, "name", None) in names for each in readers)
