"""Finds functions that end a dataset from inside a `map`, which is an error on TensorFlow 2."""

import ast
from weakref import WeakKeyDictionary

from migrator.analysis.names.module import Module

_FOUND: WeakKeyDictionary[Module, list[int]] = WeakKeyDictionary()


def ends_in_a_map(module: Module) -> list[int]:
    """The lines where a mapped function may pass on a `StopIteration` or an iterator's end."""
    if module not in _FOUND:
        mapped = [argument for call, _ in module.method_calls("map") for argument in call.args[:1]]
        _FOUND[module] = [*_stops(module), *_reads_iterator(module, mapped)] if mapped else []
    return _FOUND[module]


def _stops(module: Module) -> list[int]:
    if not any(module.attributes("py_func", "numpy_function", "py_function")):
        return []
    raised = (getattr(each.exc, "func", each.exc) for each in module.nodes(ast.Raise))
    return [each.lineno for each in raised if each and getattr(each, "id", "") == "StopIteration"]


def _reads_iterator(module: Module, mapped: list[ast.expr]) -> list[int]:
    names = {each.id for each in mapped if isinstance(each, ast.Name)}
    readers = filter(None, (module.function_of(c) for c, _ in module.method_calls("get_next")))
    return [e.lineno for e in readers if e in mapped or getattr(e, "name", None) in names]
