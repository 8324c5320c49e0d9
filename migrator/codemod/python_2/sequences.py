"""Keeps the lists that Python 3 made lazy, and the iterators that lost their names."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import is_builtin
from migrator.codemod.python_2.file import Python2File, Step, helper
from migrator.knowledge.python_2 import DICT_METHODS
from migrator.source.edits import Edit, Part, operand, rename_attribute, replace

_READ_WHOLE = ("dict", "frozenset", "list", "max", "min", "set", "sorted", "sum", "tuple")
_READ_LAZILY = ("all", "any", "enumerate", "filter", "iter", "map", "zip")
_ALSO_IN_NUMPY = ("all", "any", "max", "min", "sum")
_GIVE_LISTS = (
    "glob",
    "items",
    "keys",
    "listdir",
    "range",
    "readlines",
    "sorted",
    "split",
    "values",
)


def steps(file: Python2File) -> Iterator[Step]:
    yield from _lists(file)
    yield from _dict_methods(file)
    source = file.source
    for call, method in file.methods("next"):
        if call.args or call.keywords or _is_own(method):
            continue
        if call.end_lineno == method.value.end_lineno and call.lineno == method.value.lineno:
            yield replace(source, call, "next(", source.span(method.value), ")")
        else:
            yield rename_attribute(source, method, "__next__")
    for statement in file.module.nodes(ast.Raise):
        if _ends_generator(file.module, statement):
            yield replace(source, statement, "return")


def _lists(file: Python2File) -> Iterator[Edit]:
    module, source = file.module, file.source
    for call in file.calls("range", "zip", "map", "filter"):
        name = source.code(call.func)
        if name == "map" and _pads(call) and not file.is_for_both:
            yield replace(source, call.func, helper("map"))
        elif not _needs_list(file, call, name):
            continue
        elif name == "filter" and not _is_list(module.value_of(call.args[-1])):
            yield replace(source, call.func, helper("filter"))
        else:
            yield replace(source, call, "list(", source.span(call), ")")
    for call, method in file.methods("items", "keys", "values"):
        if not call.args and not call.keywords and _needs_list(file, call, "view"):
            # The `values` of HParams, for one, gives a dict.
            may_differ = method.attr == "values" or method.attr in file.around.methods
            is_view = not may_differ or _is_dict(module.value_of(method.value))
            maker = "list" if is_view else helper("listed")
            yield replace(source, call, maker, "(", source.span(call), ")")


def _pads(call: ast.Call) -> bool:
    return len(call.args) > 2 or any(isinstance(a, ast.Constant) for a in call.args[:1])


def _is_dict(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in ("Counter", "OrderedDict", "defaultdict", "dict")
    return isinstance(node, ast.Dict | ast.DictComp)


def _is_list(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in _GIVE_LISTS
    return isinstance(node, ast.List | ast.ListComp)


def _needs_list(file: Python2File, call: ast.Call, kind: str) -> bool:
    """Unless it is read once, on the spot. map and filter must also run when they did."""
    module = file.module
    if file.is_for_both:
        return _is_used_as_list(module, call, kind)
    is_passive = kind not in ("map", "filter")
    match module.parent(call):
        case ast.For(iter=source) as loop if source is call:
            return not is_passive or (kind != "range" and _changes_source(module, loop, call))
        case ast.comprehension(iter=source) as clause if source is call:
            is_later = isinstance(module.parent(clause), ast.GeneratorExp)
            return not is_passive and is_later
        case ast.Assign([ast.Tuple() | ast.List()]) | ast.Starred():
            return False
        case ast.Compare(_, [ast.In() | ast.NotIn()], [container]) if container is call:
            return kind not in ("range", "view")
        case ast.Call(ast.Attribute(ast.Constant(str()), "join") | ast.Attribute(attr="extend")):
            return False
        case ast.Call(function, arguments) as outer if call in arguments:
            if file.has_star and is_builtin(module, function, *_ALSO_IN_NUMPY):
                return True
            if is_builtin(module, function, "len"):
                return kind not in ("range", "view")
            if is_builtin(module, function, *_READ_LAZILY):
                return not is_passive or _is_in_changing_loop(module, outer, call, kind)
            return len(arguments) > 1 or not is_builtin(module, function, *_READ_WHOLE)
    return True


def _is_in_changing_loop(module: Module, outer: ast.Call, call: ast.Call, kind: str) -> bool:
    loop = module.parent(outer)
    return kind != "range" and isinstance(loop, ast.For) and _changes_source(module, loop, call)


def _changes_source(module: Module, loop: ast.For, call: ast.Call) -> bool:
    """Whether the body may change what the loop goes over, which a list was safe from."""
    read = [call.func.value] if isinstance(call.func, ast.Attribute) else call.args
    if any(is_builtin(module, getattr(e, "func", e), "globals", "locals", "vars") for e in read):
        return True
    sources = set(map(ast.unparse, read))
    for node in (node for statement in loop.body for node in module.walk(statement)):
        match node:
            case ast.Subscript(target, _, ast.Store() | ast.Del()):
                touched = [target]
            case ast.Call(ast.Attribute(target), arguments):
                touched = [target, *arguments]
            case ast.Call(_, arguments):
                touched = arguments
            case _:
                continue
        names = list(map(ast.unparse, touched))
        if any(f"{each}.".startswith(f"{name}.") for name in names for each in sources):
            return True
    return False


def _is_used_as_list(module: Module, node: ast.expr, kind: str) -> bool:
    """In a way that Python 3 refuses, or that leaves a map unrun."""
    match module.parent(node):
        case ast.Subscript(value) if value is node:
            return kind != "range"
        case ast.BinOp(op=ast.Add() | ast.Mult()) | ast.AugAssign(op=ast.Mult()):
            return True
        case ast.Attribute(attr="append" | "extend" | "pop" | "remove" | "reverse" | "sort"):
            return True
        case ast.Expr():
            return kind == "map"
        case ast.Call(ast.Attribute(attr="shuffle")):
            return True
        case ast.Call(function) if is_builtin(module, function, "len"):
            return kind not in ("range", "view")
        case ast.Assign([ast.Name() as target]) if isinstance(node, ast.Call):
            uses = (use for use in module.names(target.id) if isinstance(use.ctx, ast.Load))
            reached = (use for use in uses if module.flow.reaching(use) == [target])
            return any(_is_used_as_list(module, use, kind) for use in reached)
    return False


def _dict_methods(file: Python2File) -> Iterator[Step]:
    module, source = file.module, file.source
    for call, method in file.methods(*DICT_METHODS, "has_key"):
        if call.keywords or len(call.args) != (method.attr == "has_key"):
            continue
        if method.attr in file.around.methods:
            if not _is_own(method):
                yield file.finding(
                    method,
                    "own-method",
                    f"the project defines {method.attr}, which a dict of Python 3 lacks; if this "
                    f"is a dict, write {DICT_METHODS.get(method.attr, '`in`')}",
                )
        elif method.attr == "has_key":
            yield _membership(file, call, method)
        else:
            yield rename_attribute(source, method, DICT_METHODS[method.attr])
            if method.attr.startswith("iter") and not _is_only_iterated(module, call):
                yield replace(source, call, "iter(", source.span(call), ")")


def _membership(file: Python2File, call: ast.Call, method: ast.Attribute) -> Edit:
    source = file.source
    if call.lineno != call.end_lineno:
        return rename_attribute(source, method, "__contains__")
    test: list[Part] = [*operand(source, call.args[0]), " in ", *operand(source, method.value)]
    match file.module.parent(call):
        case ast.UnaryOp(ast.Not()) | ast.BoolOp() | ast.stmt() | ast.Call(func=ast.Name()):
            return Edit(source.span(call), test)
    return Edit(source.span(call), ["(", *test, ")"])


def _is_only_iterated(module: Module, call: ast.Call) -> bool:
    user = module.parent(call)
    if isinstance(user, ast.Call):
        return is_builtin(module, user.func, *_READ_WHOLE, *_READ_LAZILY)
    return isinstance(user, ast.For | ast.comprehension)


def _is_own(method: ast.Attribute) -> bool:
    return isinstance(method.value, ast.Name) and method.value.id == "self"


def _ends_generator(module: Module, statement: ast.Raise) -> bool:
    """Python 3.7 made an error of a StopIteration that leaves a generator."""
    error, function = statement.exc, module.function_of(statement)
    if error is None or not is_builtin(module, getattr(error, "func", error), "StopIteration"):
        return False
    handlers = (h for each in module.ancestors(statement) for h in getattr(each, "handlers", ()))
    return (
        statement.lineno == statement.end_lineno
        and all(statement in module.walk(handler) for handler in handlers)
        and any(module.function_of(each) is function for each in module.nodes(ast.Yield))
    )
