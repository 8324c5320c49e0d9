"""What a run fetches, where it has to be read with `.numpy()` and not by a test case."""

import ast
import re
from collections.abc import Iterator
from enum import Enum, auto

from migrator.analysis.calls.lineage import Definition
from migrator.analysis.flow.values import Run, Values
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name, is_builtin, makers_of, name_of

_SEVERAL = re.compile(
    r"unique|split|unstack|top_k|moments|meshgrid|svd|qr|partition|cond|loop|nest|_fn|scan|gradients"
    r"|with_argmax|with_overflow|eig|\.lu$|tuple|identity_n|global_norm|get_next|_rnn|py_func"
)
_NOT_DENSE = re.compile(
    r"(?i)sparse(?!_\w*(dense|softmax|segment)|\.(to_dense|reduce))|ragged|string_split|strings\.split"
)
_NO_VALUE = re.compile(r"\.(assert_\w+|Assert|group|no_op|print)$")
_CONTAINERS = (ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp)


class Form(Enum):
    TENSOR = auto()
    LIKELY_A_TENSOR = auto()  # If it is not, the conversion fails its run.
    NEST = auto()  # Of tensors, or a single one.
    NO_VALUE = auto()  # An op.
    NOT_DENSE = auto()  # A session gave another type for it than `.numpy()` does.


def parts_of(fetch: ast.expr) -> list[ast.expr]:
    """The items of a display, or else the fetch itself."""
    items = getattr(fetch, "values" if isinstance(fetch, ast.Dict) else "elts", None)
    is_plain = items and all(getattr(fetch, "keys", [True])) and ast.Starred not in map(type, items)
    return [part for item in items for part in parts_of(item)] if items and is_plain else [fetch]


def form_of(values: Values, run: Run, part: ast.expr) -> Form:
    module = values.module
    value, makers = module.value_of(part), makers_of(module, part)
    known = [maker for maker in makers if maker.startswith("tensorflow.")]
    is_member = isinstance(value, ast.Attribute)
    if any(map(_NOT_DENSE.search, known)) and not is_member:
        return Form.NOT_DENSE
    if run.kind == "op" or any(map(_NO_VALUE.search, known)):
        return Form.NO_VALUE
    if run.kind == "eval" or isinstance(value, ast.UnaryOp | ast.Compare):
        return Form.TENSOR
    if isinstance(value, ast.BinOp) and not isinstance(value.op, ast.Add):
        return Form.TENSOR
    if len(known) == len(makers) and not any(map(_SEVERAL.search, known)):
        return Form.TENSOR
    is_whole = isinstance(value, ast.Call)
    if isinstance(value, _CONTAINERS) or (is_whole and _gives_a_nest(values, value)):
        return Form.NEST
    return (
        Form.NEST
        if part is run.fetch and _is_taken_apart(values, run.call)
        else Form.LIKELY_A_TENSOR
    )


def _gives_a_nest(values: Values, call: ast.expr) -> bool:
    assert isinstance(call, ast.Call)
    module = values.module
    if is_builtin(module, call.func, "list", "tuple", "dict"):
        return True
    if (dotted := callee_name(module, call)).startswith("tensorflow."):
        return bool(_SEVERAL.search(dotted))
    return any(isinstance(each, _CONTAINERS) for _, each in _results(values, call))


def may_be_a_size(values: Values, part: ast.expr) -> bool:
    """Whether project code gives it as a number where a shape is known, which a run refuses."""
    call = values.module.value_of(part)
    for there, result in _results(values, call) if isinstance(call, ast.Call) else ():
        while isinstance(result, ast.Attribute | ast.Subscript | ast.Call):
            if there.resolve(result):
                break
            if getattr(result, "attr", "") in ("shape", "get_shape"):
                return True
            result = result.func if isinstance(result, ast.Call) else result.value
    return False


def _results(values: Values, call: ast.Call) -> Iterator[tuple[Module, ast.AST]]:
    """What a function of the project may return, as far as its own text says."""
    name = name_of(values.module, call.func)
    found = values.look_up(name) if name else None
    there = values.project.module(found.path) if isinstance(found, Definition) else None
    if there is None or not isinstance(found, Definition):
        return
    function = there.index.top.bindings.get(found.name, [None])[-1]
    returns = (n for n in there.nodes(ast.Return) if there.function_of(n) is function)
    pending: list[ast.AST | None] = [each.value for each in returns]
    seen: set[ast.AST | None] = {None}
    while pending:
        if (each := pending.pop()) in seen:
            continue
        seen.add(each)
        if isinstance(each, ast.Name):
            pending += map(there.assigned_value, there.flow.reaching(each))
        elif isinstance(each, ast.IfExp):
            pending += [each.body, each.orelse]
        elif isinstance(each, ast.BoolOp):
            pending += each.values
        elif each:
            yield there, each


def _is_taken_apart(values: Values, run: ast.Call) -> bool:
    """Whether the result is used as only a list or a dictionary is, or at least may be."""
    module, uses = values.module, list[ast.AST]([run])
    match module.parent(run):
        case ast.Assign([ast.Name(name) as target]):
            uses += (each for each in module.names(name) if target in module.flow.reaching(each))
    return any(_takes_apart(module, use) for use in uses)


def _takes_apart(module: Module, use: ast.AST) -> bool:
    match module.parent(use):
        case (
            ast.Assign([ast.Tuple() | ast.List()]) | ast.Starred() | ast.For() | ast.comprehension()
        ):
            return True
        case (
            ast.Attribute(attr="items" | "keys" | "values")
            | ast.Subscript(slice=ast.Constant(str()))
        ):
            return True
        case ast.Call(callee) if is_builtin(module, callee, "zip", "len"):
            return True
        case ast.Compare(left, _, [right]):
            return any(
                isinstance(module.value_of(each), ast.Tuple | ast.Dict) for each in (left, right)
            )
    return False
