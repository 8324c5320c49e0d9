"""Reads a function and all that it names, for the branches that one trace does not take."""

from __future__ import annotations

import ast
import inspect
import linecache
import types
from collections.abc import Iterator
from typing import Any

from .registry import Registry

_PYTHON = "tensorflow.python."
# What every op goes through. Reading stops here, and only the names in `_MARKS` count.
_PLUMBING = tuple(
    _PYTHON + name
    for name in """
        framework. eager. util. platform. compat. pywrap tf2 autograph. client. lib.io. data.util.
        ops.control_flow_ ops.check_ops ops.map_fn ops.functional_ops ops.tensor_array_ops
        ops.custom_gradient data.ops.dataset_ops.StructuredFunctionWrapper
    """.split()  # noqa: SIM905
)
_MARKS = {
    "collection": "add_to_collection add_to_collections get_collection get_collection_ref",
    "graph": "get_default_graph Graph init_scope container import_graph_def Defun defun",
    "session": "get_default_session Session",
    "mode": "executing_eagerly executing_eagerly_outside_functions in_eager_mode eager_mode",
    "device": "device",
    "seed": "get_seed",
    "tensor": "constant convert_to_tensor convert_to_tensor_or_indexed_slices SparseTensor",
}
_MARK_OF = {name: mark for mark, names in _MARKS.items() for name in names.split()}


def home(value: Any) -> str:
    module = str(getattr(value, "__module__", "")).replace("tensorflow_core.", "tensorflow.")
    return module + "." + str(getattr(value, "__qualname__", "")).partition(".<")[0]


def bare(value: Any) -> Any:
    """The function or class under a method's binding and under decorators."""
    return inspect.unwrap(getattr(value, "__func__", value))


class Reader:
    """Facts are `op:NAME`, or a mark with the function that has it, as in `mode:HOME`."""

    def __init__(self, registry: Registry) -> None:
        self._wrappers = registry.wrappers
        self._files: dict[str, dict[int, ast.AST]] = {}
        self._read: dict[Any, tuple[set[str], list[Any]]] = {}

    def facts(self, subject: Any) -> set[str]:
        facts: set[str] = set()
        seen, waiting = set(), [bare(subject)]
        while waiting:
            function = waiting.pop()
            if function not in seen:
                seen.add(function)
                if function not in self._read:
                    self._read[function] = self._own(function)
                facts |= self._read[function][0]
                waiting += self._read[function][1]
        return facts

    def _own(self, function: Any) -> tuple[set[str], list[Any]]:
        if function in self._wrappers:
            return {"op:" + self._wrappers[function]}, []
        if inspect.isclass(function):
            if home(function).startswith(_PYTHON + "ops.variables.Variable"):
                return {"variable:" + home(function)}, []
            makers = [vars(base).get("__init__") for base in function.__mro__]
            return set(), [bare(each) for each in makers if _is_followed(each)]
        node = self._definition(function)
        if node is None:
            return {"unread:" + home(function)}, []
        facts, callees = set(), []
        if any(isinstance(each, ast.Global) for each in ast.walk(node)):
            facts.add("global:" + home(function))
        for value in _named(function, node):
            where = home(value)
            if where.startswith(_PYTHON + "lib.io."):
                facts.add("file:" + home(function))
            elif where.startswith(_PLUMBING) and value.__name__ in _MARK_OF:
                facts.add(_MARK_OF[value.__name__] + ":" + home(function))
            elif value in self._wrappers or _is_followed(value):
                callees.append(value)
        return facts, callees

    def _definition(self, function: Any) -> ast.AST | None:
        code = getattr(function, "__code__", None)
        if code is None:
            return None
        if code.co_filename not in self._files:
            tree = ast.parse("".join(linecache.getlines(code.co_filename)))
            kinds = (ast.FunctionDef, ast.Lambda)
            nodes = [node for node in ast.walk(tree) if isinstance(node, kinds)]
            self._files[code.co_filename] = {node.lineno: node for node in reversed(nodes)}
        return self._files[code.co_filename].get(code.co_firstlineno)


def _is_followed(value: Any) -> bool:
    where = home(value)
    return where.startswith("tensorflow.") and not where.startswith(_PLUMBING)


def _named(function: Any, definition: Any) -> Iterator[Any]:
    """The functions that the body names, and the classes that it calls."""
    code = function.__code__
    scope = {**function.__globals__, **dict.fromkeys(code.co_varnames + code.co_cellvars)}
    for index, name in enumerate(code.co_freevars):
        scope[name] = function.__closure__[index].cell_contents
    owner = function.__globals__.get(function.__qualname__.partition(".")[0])
    if inspect.isclass(owner):
        scope.update(self=owner, cls=owner)
    body = definition.body if isinstance(definition.body, list) else [definition.body]
    nodes = [node for statement in body for node in ast.walk(statement)]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        value = _resolve(node, scope)
        is_function = isinstance(value, (types.FunctionType, types.MethodType))
        if is_function or (inspect.isclass(value) and node in called):
            yield bare(value)


def _resolve(node: ast.AST, scope: dict[str, Any]) -> Any:
    if isinstance(node, ast.Name):
        return scope.get(node.id)
    if isinstance(node, ast.Attribute):
        holder = _resolve(node.value, scope)
        if inspect.ismodule(holder) or inspect.isclass(holder):
            return getattr(holder, node.attr, None)
    return None
