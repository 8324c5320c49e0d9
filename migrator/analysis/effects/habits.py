"""Finds Python that does more than give a result: it matters how often, and when, that runs."""

import ast
import sys

from migrator.analysis.effects.summary import Habit, Site
from migrator.analysis.names.module import Module, is_within
from migrator.analysis.names.references import callee_name, is_builtin, root_of, source_of
from migrator.analysis.names.scopes import Function

_CHANGING_METHODS = frozenset(
    {"append", "appendleft", "extend", "insert", "pop", "popleft", "popitem", "remove", "clear"}
    | {"add", "discard", "update", "setdefault", "sort", "reverse", "fill", "put", "send", "next"}
    | {"read", "readline", "write", "seek"}
)
_DRAWING_METHODS = frozenset(
    {"rand", "randn", "randint", "random", "random_sample", "uniform", "normal", "choice"}
    | {"permutation", "standard_normal", "integers", "binomial", "randrange", "gauss", "rvs"}
)
_DRAWING_MODULES = ("numpy.random", "random", "secrets", "uuid")
# Any other module of the standard library may read or change the world outside.
_PURE_MODULES = (
    *("abc", "cmath", "collections", "contextlib", "copy", "dataclasses", "enum", "fractions"),
    *("functools", "inspect", "itertools", "json", "logging", "math", "numbers", "operator"),
    *("os.path", "re", "string", "struct", "textwrap", "types", "typing", "warnings"),
    "distutils.version",
)
_GIVE_A_PART = ("get", "setdefault", "pop", "values", "items")
_SHARE_PARTS = ("getattr", "zip", "enumerate", "reversed", "iter", "next", "vars")


def habits_of(module: Module, nodes: list[ast.AST]) -> dict[Habit, Site]:
    found: dict[Habit, Site] = {}
    for node in nodes:
        habit = habit_at(module, node)
        if habit and habit not in found:
            found[habit] = Site.of(module, node)
    return found


def habit_at(module: Module, node: ast.AST) -> Habit | None:
    match node:
        case ast.Call():
            return _habit_of_call(module, node)
        case ast.Attribute(owner, ctx=ast.Store() | ast.Del()):
            return _changing(module, owner)
        case ast.Subscript(owner, ctx=ast.Store() | ast.Del()):
            return _changing(module, owner)
        case ast.AugAssign(ast.Name() as target, value=ast.List() | ast.ListComp()):
            return _changing(module, target)
        case ast.Global() | ast.Nonlocal():
            return Habit.KEEPS_STATE
    return None


def _habit_of_call(module: Module, call: ast.Call) -> Habit | None:
    if dotted := callee_name(module, call):
        if any(is_within(dotted, name) for name in _DRAWING_MODULES) or dotted.endswith(".rvs"):
            return Habit.DRAWS
        is_standard = dotted.partition(".")[0] in sys.stdlib_module_names
        if is_standard and not any(is_within(dotted, name) for name in _PURE_MODULES):
            return Habit.KEEPS_STATE
        is_library = is_standard or dotted.startswith(("tensorflow.", "numpy."))
        changes = not is_library and dotted.rpartition(".")[2] in _CHANGING_METHODS
        # `lib.CACHE.add(x)` changes an object, where `lib.add(x)` calls a function.
        owner = dotted.rpartition(".")[0].rpartition(".")[2]
        return Habit.KEEPS_STATE if changes and not owner.islower() else None
    if is_builtin(module, call.func, "next", "setattr", "delattr") and call.args:
        is_new = is_builtin(module, getattr(call.args[0], "func", call), "iter")
        return None if is_new else _changing(module, call.args[0])
    if is_builtin(module, call.func, "open", "input"):
        return Habit.KEEPS_STATE
    if isinstance(call.func, ast.Attribute):
        if call.func.attr in _DRAWING_METHODS:
            return Habit.DRAWS
        # The result of a `TensorArray`'s `write` or `read` is used; a file's is changed anyway.
        is_functional = call.func.attr in ("read", "write") and len(call.args) >= (
            2 if call.func.attr == "write" else 1
        )
        if call.func.attr in _CHANGING_METHODS and not is_functional:
            return _changing(module, call.func.value)
    return None


def _changing(module: Module, owner: ast.expr) -> Habit | None:
    """What it means to change `owner` in place. Changing what this very call made is nothing."""
    function = module.function_of(owner)
    pending, seen = [owner], set()
    while pending:
        root = root_of(pending.pop())
        if root in seen:
            continue
        seen.add(root)
        if not isinstance(root, ast.Name):
            pending += _shared_with(module, root)
            continue
        for binding in module.flow.reaching(root):
            if isinstance(binding, ast.arg):
                if habit := _changing_parameter(module, binding, function):
                    return habit
            elif module.function_of(binding) is not function:
                return Habit.KEEPS_STATE
            elif value := source_of(module, binding):
                pending.append(value)
    return None


def _shared_with(module: Module, value: ast.expr) -> list[ast.expr]:
    """The expressions whose objects `value` may be, or be a part of."""
    match value:
        case ast.IfExp(_, body, orelse):
            return [body, orelse]
        case ast.BoolOp(_, values):
            return values
        case ast.Call(ast.Attribute(owner, method)) if method in _GIVE_A_PART:
            return [owner]
        case ast.Call(callee, arguments) if is_builtin(module, callee, *_SHARE_PARTS):
            return arguments
    return []


def _changing_parameter(module: Module, name: ast.arg, function: ast.AST | None) -> Habit | None:
    signature = module.index.parents[name]
    assert isinstance(signature, ast.arguments)
    if module.parent(signature) is not function:
        return Habit.KEEPS_STATE
    if name is signature.vararg or name is signature.kwarg:
        return None
    if name.arg not in ("self", "cls"):
        return Habit.CHANGES_ARGUMENTS
    is_being_made = isinstance(function, Function) and function.name == "__init__"
    return None if is_being_made else Habit.KEEPS_STATE
