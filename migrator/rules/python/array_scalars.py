"""A one-element array where Python wants a number, which current NumPy refuses."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.flow.numbers import Library, Numbers
from migrator.analysis.names.module import Module
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.python.numpy_scope import ran_on_numpy_1
from migrator.source.edits import Symbol, replace

_CONVERSION = re.compile(r"%[-+ #0]*\d*(?:\.\d+)?(.)")
_NUMERIC_CONVERSIONS = set("diueEfFgG")
# Functions whose arguments, or whose first argument, give the shape of their result.
_SHAPED_BY_ARGUMENTS = {"numpy.random.rand", "numpy.random.randn"}
_SHAPED_BY_FIRST = {"numpy.ones", "numpy.zeros", "numpy.random.random"}
_TAKES_NUMBERS = re.compile(r"math\.(?!fsum|prod|dist|sumprod)\w+")


class ArrayScalars(Rule):
    name = "array-scalars"
    summary = "Squeezes a one-element array that is passed to float, int, math or a % format."
    why_safe = (
        "NumPy used to convert any array of one element to a number, and now converts only one "
        "without dimensions. np.squeeze leaves the element alone and takes the dimensions away."
    )
    mechanical = True
    order = 5  # It wraps an expression that other rules may replace.
    before = """\
import numpy as np

shift = float(np.random.rand(1))
"""
    after = """\
import numpy as np

shift = float(np.squeeze(np.random.rand(1)))
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module, source = file.module, file.source
        numbers = file.numbers if ran_on_numpy_1(file) else None
        if not source.mentions("numpy") and not numbers:
            return
        stored = _stored_in_one_element(numbers, module) if numbers else ()
        for node in [*_used_as_numbers(module), *stored]:
            if (
                _is_built_with_one_element(module, node)
                or _is_checked_for_one(module, node)
                or (numbers and _has_axes(numbers, module, node))
            ):
                squeeze = Symbol("numpy", "squeeze", node)
                yield Rewrite.of(replace(source, node, squeeze, "(", source.span(node), ")"))


def _used_as_numbers(module: Module) -> Iterator[ast.expr]:
    for call in (c for n in ("float", "int", "complex") for c in module.calls_by_name.get(n, ())):
        match call:
            case ast.Call(ast.Name() as name, [value], []) if not module.flow.reaching(name):
                yield value
    for reference in module.references:
        if _TAKES_NUMBERS.fullmatch(reference.dotted) and (use := module.call_of(reference.node)):
            yield from use.args
    for operation in module.nodes(ast.BinOp):
        match operation:
            case ast.BinOp(ast.Constant(str(template)), ast.Mod(), right):
                values = right.elts if isinstance(right, ast.Tuple) else [right]
                kinds = [kind for kind in _CONVERSION.findall(template) if kind != "%"]
                if len(kinds) == len(values):
                    pairs = zip(values, kinds, strict=True)
                    yield from (value for value, kind in pairs if kind in _NUMERIC_CONVERSIONS)


def _stored_in_one_element(numbers: Numbers, module: Module) -> Iterator[ast.expr]:
    for statement in module.nodes(ast.Assign):
        match statement:
            case ast.Assign([ast.Subscript() as target], value):
                places = {(place.home, place.rank) for place in numbers.of(module, target)}
                if places == {(Library.NUMPY, 0)}:
                    yield value


def _has_axes(numbers: Numbers, module: Module, node: ast.expr) -> bool:
    """An array that was taken for a number had one element."""
    found = numbers.of(module, node)
    return any(number.rank and number.home in (Library.NUMPY, Library.TENSOR) for number in found)


def _is_all_ones(shape: ast.expr) -> bool:
    if isinstance(shape, ast.Tuple | ast.List):
        return bool(shape.elts) and all(map(_is_all_ones, shape.elts))
    return isinstance(shape, ast.Constant) and shape.value == 1


def _is_built_with_one_element(module: Module, node: ast.expr) -> bool:
    call = module.value_of(node)
    if not isinstance(call, ast.Call):
        return False
    function = module.resolve(call.func) or ""
    if function in _SHAPED_BY_ARGUMENTS:
        return _is_all_ones(ast.Tuple(call.args))
    if function in _SHAPED_BY_FIRST and call.args:
        return _is_all_ones(call.args[0])
    sizes = [word.value for word in call.keywords if word.arg == "size"]
    return function.startswith("numpy.random.") and any(map(_is_all_ones, sizes))


def _is_checked_for_one(module: Module, node: ast.expr) -> bool:
    """`x` or `x[()]`, under `if x.size == 1`: the code takes any such array for a number."""
    match node:
        case ast.Name(name) | ast.Subscript(ast.Name(name), ast.Tuple([])):
            inner: ast.AST = node
            for outer in module.ancestors(node):
                match outer:
                    case ast.If(
                        ast.Compare(
                            ast.Attribute(ast.Name(checked), "size"), [ast.Eq()], [ast.Constant(1)]
                        )
                    ) if checked == name and inner in outer.body:
                        return True
                inner = outer
    return False
