"""Keeps the meaning of `/`, which rounded down between integers, and of rounding."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import is_builtin
from migrator.codemod.python_2.file import Python2File, Step, helper
from migrator.source.edits import Edit, replace
from migrator.source.source import Span

_PATIENCE = 12  # Operators and assignments followed from a use, which also ends cycles.
_GIVES_FLOATS = re.compile(
    r"math\.(?:sqrt|exp|log\w*|pow|a?sinh?|a?cosh?|a?tanh?|fabs|floor|ceil|pi|e)"
    r"|numpy\.(?:sqrt|exp|log(?:2|10|1p)?|sin|cos|tanh|float(?:16|32|64)?|pi|linalg\.norm)"
    r"|tensorflow\.(?:math\.)?(?:r?sqrt|exp|log|sigmoid|tanh|to_float|nn\.softmax)"
    r"|time\.(?:time|clock)|random\.(?:random|uniform)"
)
_FLOAT_TYPE = re.compile(r"(?:numpy|tensorflow)\.float\d*")
_GAP = re.compile(r"#[^\r\n]*|(\))|(/)")


def steps(file: Python2File) -> Iterator[Step]:
    module, source = file.module, file.source
    if "division" not in file.futures:
        for node in module.nodes(ast.BinOp):
            if isinstance(node.op, ast.Div):
                yield from _quotient(file, node)
        for statement in module.nodes(ast.AugAssign):
            if isinstance(statement.op, ast.Div):
                yield from _in_place(file, statement)
    for reference in module.references:
        call = module.call_of(reference.node)
        if reference.dotted == "operator.div":
            yield replace(source, reference.node, helper("div"))
        elif not call or file.is_for_both:
            continue
        elif reference.dotted == "numpy.divide" and float not in _kinds(module, *call.args[:2]):
            if len(call.args) == 2 and not call.keywords:
                yield from _array_quotient(file, call)
            else:
                yield file.finding(
                    call,
                    "division",
                    "np.divide rounded down between integers on Python 2; write np.floor_divide "
                    "or np.true_divide",
                )
        elif reference.dotted in ("math.floor", "math.ceil") and not _is_converted(module, call):
            yield replace(source, call, "float(", source.span(call), ")")
    for name in file.builtins("round"):
        if not file.is_for_both:
            yield replace(source, name, helper("round"))


def _is_converted(module: Module, call: ast.Call) -> bool:
    outer = module.parent(call)
    return isinstance(outer, ast.Call) and is_builtin(module, outer.func, "int", "long", "float")


def _array_quotient(file: Python2File, call: ast.Call) -> Iterator[Edit]:
    """The first operand becomes an array, as it did in np.divide."""
    source, first = file.source, call.args[0]
    yield replace(source, call.func, helper("div"))
    if isinstance(call.func, ast.Attribute):
        numpy = source.code(call.func.value)
        yield replace(source, first, f"{numpy}.asanyarray(", source.span(first), ")")


def _quotient(file: Python2File, node: ast.BinOp) -> Iterator[Edit]:
    source, kinds = file.source, _kinds(file.module, node.left, node.right)
    if float in kinds:
        return
    left, right, whole = source.span(node.left), source.span(node.right), source.span(node)
    closed, slash = _slash(source.text, left.end)
    if kinds == {int}:
        yield Edit(Span(slash, slash + 1), ["//"])
    elif node.lineno == node.end_lineno:
        yield Edit(whole, [helper("div"), "(", left, ", ", right, ")"])
    else:
        between = Span(closed, slash if "\n" in source.text[closed:slash] else closed)
        first, rest = Span(whole.start, closed), Span(slash + 1, whole.end)
        yield Edit(whole, [helper("div"), "(", first, ",", between, rest, ")"])


def _in_place(file: Python2File, node: ast.AugAssign) -> Iterator[Step]:
    module, source, target = file.module, file.source, node.target
    kinds = _kinds(module, target, node.value)
    if float in kinds:
        return
    _, slash = _slash(source.text, source.span(target).end)
    calls = (each for each in module.walk(target) if isinstance(each, ast.Call))
    if kinds == {int}:
        yield Edit(Span(slash, slash + 1), ["//"])
    elif target.lineno != target.end_lineno or not all(
        is_builtin(module, call.func, "int", "len", "str", "tuple") for call in calls
    ):
        yield file.finding(
            node,
            "division",
            "`/=` rounded down between integers on Python 2, and its target cannot be written "
            "twice; write `//=` if both sides are integers",
        )
    else:
        end = source.span(node).end
        start = end - len(source.text[slash + 2 : end].lstrip(" \t"))
        call = [helper("idiv"), "("]
        yield Edit(
            Span(slash, end), ["= ", *call, source.span(target), ", ", Span(start, end), ")"]
        )


def _slash(text: str, position: int) -> tuple[int, int]:
    """Where the left operand ends, with its brackets, and where the operator stands."""
    closed = position
    for mark in _GAP.finditer(text, position):
        if mark[2]:
            break
        closed = mark.end() if mark[1] else closed
    return closed, mark.start()


def _kinds(module: Module, *nodes: ast.expr, patience: int = _PATIENCE) -> set[type | None]:
    return {_kind(module, node, patience) if patience > 0 else None for node in nodes}


def _kind(module: Module, node: ast.expr, patience: int) -> type | None:
    """`int` or `float` where that is certain, also for the entries of an array or a tensor."""
    match node:
        case ast.Constant(int() | float() as value):
            return float if isinstance(value, float) else int
        case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
            return _kind(module, operand, patience)
        case ast.BinOp(left, operator, right):
            kinds = _kinds(module, left, right, patience=patience - 1)
            # A negative power of an integer is a float.
            is_whole = not isinstance(operator, ast.Pow) or isinstance(right, ast.Constant)
            return float if float in kinds else int if kinds == {int} and is_whole else None
        case ast.Subscript(ast.Attribute(attr="shape"), ast.Constant(int()) | ast.UnaryOp()):
            return int
        case ast.Subscript(ast.Call(ast.Attribute(attr="as_list" | "get_shape")), ast.Constant()):
            return int
        case ast.Call(function):
            return _kind_of_result(module, node, function)
        case ast.Name() if not module.resolve(node):
            return _kind_of_variable(module, node, patience)
    return float if _GIVES_FLOATS.fullmatch(module.resolve(node) or "") else None


def _kind_of_result(module: Module, call: ast.Call, function: ast.expr) -> type | None:
    if is_builtin(module, function, "len", "int", "long", "ord"):
        return int
    name = module.resolve(function) or ""
    is_cast = name == "tensorflow.cast" or getattr(function, "attr", "") == "astype"
    types = [*call.args[-1:], *(word.value for word in call.keywords)] if is_cast else []
    to_float = any(_FLOAT_TYPE.fullmatch(module.resolve(each) or "") for each in types)
    is_float = to_float or is_builtin(module, function, "float") or _GIVES_FLOATS.fullmatch(name)
    return float if is_float else None


def _kind_of_variable(module: Module, name: ast.Name, patience: int) -> type | None:
    """Other code can assign to what is not local, so all of that is unknown."""
    scope = module.scope_of(name)
    owner = scope.owner(name.id)
    if owner is None or (owner.parent is None and module.function_of(name)):
        return None
    is_shared = any(name.id in each.outer_names for each in module.index.scopes.values())
    is_leaked = any(
        name.id in each.bindings and each is not owner and isinstance(each.node, ast.ListComp)
        for each in module.index.scopes.values()
    )
    bindings = [] if is_shared or is_leaked else module.flow.reaching(name)
    kinds = set()
    for binding in bindings:
        match module.parent(binding):
            case ast.Assign(value=value):
                kinds |= _kinds(module, value, patience=patience - 2 * len(bindings))
            case ast.For(iter=ast.Call(maker)) | ast.comprehension(iter=ast.Call(maker)):
                kinds.add(int if is_builtin(module, maker, "range", "xrange") else None)
            case ast.AugAssign() if float in kinds:
                continue  # What is computed from a float is one.
            case _:
                kinds.add(None)
    return kinds.pop() if len(kinds) == 1 else None
