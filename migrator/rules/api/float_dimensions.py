"""A whole float such as 4.0 in a shape, which only TensorFlow 1 took for an integer."""

import ast
import re
from collections.abc import Callable, Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.names.parameters import parameter_for, uses_of
from migrator.analysis.names.references import is_builtin
from migrator.model.results import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import Part, operand, replace

# The position and keyword of the shape, by the last part of the function's name.
_SHAPE_ARGUMENTS = {
    "TensorShape": (0, "dims"),
    "TensorSpec": (0, "shape"),
    "ensure_shape": (1, "shape"),
    "get_variable": (1, "shape"),
    "ones": (0, "shape"),
    "placeholder": (1, "shape"),
    "placeholder_with_default": (1, "shape"),
    "zeros": (0, "shape"),
}
# The width of a layer or cell: its keywords, and who takes it in which position.
_SIZES = {"filters", "num_outputs", "num_proj", "num_units", "units"}
_SIZED_FIRST = re.compile(r".*\.((Basic)?(RNN|LSTM|GRU)\w*Cell|Dense|Conv\dD\w*)")
_SIZED_SECOND = re.compile(r".*\.(layers|slim)\.(dense|fully_connected|conv\dd\w*)")
_FLOAT_FUNCTIONS = {"math.pow", "math.sqrt", "numpy.ceil", "numpy.floor", "numpy.sqrt"}
_FLOAT_ARRAYS = {"numpy.ones", "numpy.zeros"}
_MAY_BE_FLOATS = (ast.Name, ast.Call, ast.BinOp)
_PATIENCE = 8  # Operators and assignments followed from a use, which also ends cycles.


class FloatDimensions(Rule):
    name = "float-dimensions"
    summary = "Makes integers of the floats in a shape, such as the result of `/`."
    why_safe = (
        "TensorFlow 1 passed each entry of a shape through int, and refused one that this "
        "changed. TensorFlow 2 refuses every float."
    )
    before = """\
import tensorflow as tf


def initial_state(width):
    return tf.zeros([1, width / 2])
"""
    after = """\
import tensorflow as tf


def initial_state(width):
    return tf.zeros([1, int(width / 2)])
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module, source = file.module, file.source
        for shape in _shapes(module):
            if _is_float_array(module, shape):
                yield Rewrite.of(replace(source, shape, *operand(source, shape), ".astype(int)"))
        for size in _sizes(module):
            if _is_float(module, size, _PATIENCE):
                yield Rewrite.of(replace(source, size, "int(", source.span(size), ")"))
        has_arrays = any(reference.dotted in _FLOAT_ARRAYS for reference in module.references)
        operations: list[ast.BinOp | ast.AugAssign] = [
            *module.nodes(ast.BinOp),
            *module.nodes(ast.AugAssign),
        ]
        divides = any(isinstance(node.op, ast.Div) for node in operations)
        if has_arrays or (divides and module.tensorflow_references):
            yield from self._handed_on(file)

    def _handed_on(self, file: File) -> Iterator[Rewrite | Finding]:
        """Where the callee does more with its argument than make a shape, a person decides."""
        module = file.module
        for call in module.nodes(ast.Call):
            if (module.resolve(call.func) or "").startswith(("tensorflow.", "numpy.")):
                continue
            arguments = [*enumerate(call.args), *((w.arg, w.value) for w in call.keywords)]
            for slot, value in arguments:
                if not isinstance(module.value_of(value), _MAY_BE_FLOATS):
                    continue
                if _is_float_array(module, value) and _is_put_to(file, call, slot, _shapes):
                    if _only_sizes(file, module, call, slot, _PATIENCE):
                        whole: list[Part] = [*operand(file.source, value), ".astype(int)"]
                        yield Rewrite.of(replace(file.source, value, *whole))
                        continue
                    kind, advice = "an array of floats", "build the array with dtype=int"
                elif _is_quotient(module, value) and _is_put_to(file, call, slot, _sizes):
                    kind, advice = "a quotient", "divide with `//`"
                else:
                    continue
                yield self.finding(
                    call,
                    f"{file.source.code(call.func)} makes a shape of `{file.source.code(value)}`, "
                    f"{kind}, and TensorFlow 2 takes only integers there: {advice}",
                )


def _shapes(module: Module) -> Iterator[ast.expr]:
    """The expressions that TensorFlow turns into a `TensorShape`."""
    calls = [(call, 0, "shape") for call, _ in module.method_calls("set_shape")]
    for reference in module.tensorflow_references:
        slots = _SHAPE_ARGUMENTS.get(reference.dotted.rpartition(".")[2])
        if slots and ".keras." not in reference.dotted and (call := module.call_of(reference.node)):
            calls.append((call, *slots))
    for call, position, keyword in calls:
        if not any(isinstance(argument, ast.Starred) for argument in call.args):
            yield from call.args[position : position + 1]
        yield from (word.value for word in call.keywords if word.arg == keyword)


def _sizes(module: Module) -> Iterator[ast.expr]:
    """The expressions that TensorFlow turns into one entry of a shape."""
    for shape in _shapes(module):
        yield from shape.elts if isinstance(shape, ast.List | ast.Tuple) else ()
    for reference in module.tensorflow_references:
        is_first = _SIZED_FIRST.fullmatch(reference.dotted)
        call = module.call_of(reference.node)
        if call and (is_first or _SIZED_SECOND.fullmatch(reference.dotted)):
            sizes = call.args[:1] if is_first else call.args[1:2]
            yield from sizes + [word.value for word in call.keywords if word.arg in _SIZES]


def _is_quotient(module: Module, node: ast.expr) -> bool:
    """Whether `node` is the result of `/`, or on some path that of `/=`."""
    value = module.value_of(node)
    bindings = module.flow.reaching(value) if isinstance(value, ast.Name) else []
    return any(
        isinstance(maker, ast.BinOp | ast.AugAssign) and isinstance(maker.op, ast.Div)
        for maker in [value, *map(module.parent, bindings)]
    )


def _is_float(module: Module, node: ast.expr, patience: int) -> bool:
    match module.value_of(node):
        case ast.Constant(float()):
            return True
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right) if patience:
            return any(_is_float(module, side, patience - 1) for side in (left, right))
        case ast.Call(function):
            return module.resolve(function) in _FLOAT_FUNCTIONS
    return _is_quotient(module, node)


def _is_float_array(module: Module, node: ast.expr) -> bool:
    match module.value_of(node):
        case ast.Call(function, [_], []):
            return module.resolve(function) in _FLOAT_ARRAYS
    return False


def _is_put_to(
    file: File, call: ast.Call, slot: int | str | None, uses: Callable[[Module], Iterator[ast.expr]]
) -> bool:
    """Whether a function of the project puts this argument to one of `uses`."""
    module, parameter = parameter_for(file.project, file.module, call, slot) or (None, None)
    return module is not None and any(
        isinstance(use, ast.Name) and parameter in module.flow.reaching(use) for use in uses(module)
    )


def _only_sizes(
    file: File, module: Module, call: ast.Call, slot: int | str | None, patience: int
) -> bool:
    """Whether the callee only makes shapes of the argument, or compares its entries."""
    found = parameter_for(file.project, module, call, slot) if patience else None
    if found is None:
        return False
    module, parameter = found
    shapes = set(_shapes(module))
    for use in uses_of(module, parameter):
        user = module.parent(use)
        if use in shapes:
            continue
        if isinstance(user, ast.Subscript) and isinstance(user.ctx, ast.Load):
            user = module.parent(user)
        elif isinstance(user, ast.Call) and use in user.args:
            is_fine = is_builtin(module, user.func, "len") or _only_sizes(
                file, module, user, user.args.index(use), patience - 1
            )
            if is_fine:
                continue
        if not isinstance(user, ast.Compare):
            return False
    return True
