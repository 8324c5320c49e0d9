"""A whole float such as 4.0 in a shape, which only TensorFlow 1 took for an integer."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.model import Finding
from migrator.rules.base import File, Rewrite, Rule
from migrator.syntax.edits import insert, operand, replace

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
_FLOAT_FUNCTIONS = {"math.pow", "math.sqrt", "numpy.ceil", "numpy.floor", "numpy.sqrt"}
_FLOAT_ARRAYS = {"numpy.ones", "numpy.zeros"}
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
            for entry in shape.elts if isinstance(shape, ast.List | ast.Tuple) else ():
                if _is_float(module, entry, _PATIENCE):
                    yield Rewrite.of(replace(source, entry, "int(", source.span(entry), ")"))
        for statement in module.nodes(ast.AugAssign):
            if _divides_a_count_evenly(module, statement):
                after_name = source.span(statement.target).end
                yield Rewrite.of(insert(source.text.index("/=", after_name), "/"))
        if any(reference.dotted in _FLOAT_ARRAYS for reference in module.references):
            yield from self._handed_on(file)

    def _handed_on(self, file: File) -> Iterator[Finding]:
        """The callee may do more with its argument than make a shape, so a person decides."""
        module = file.module
        for call in module.nodes(ast.Call):
            arguments = [*enumerate(call.args), *((w.arg, w.value) for w in call.keywords)]
            for slot, value in arguments:
                if _is_float_array(module, value) and slot in _shape_slots(file, call.func):
                    yield self.finding(
                        call,
                        f"{file.source.code(call.func)} makes a shape of "
                        f"`{file.source.code(value)}`, an array of floats, and TensorFlow 2 takes "
                        "only integers there: build the array with dtype=int",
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


def _divides_a_count_evenly(module: Module, statement: ast.AugAssign) -> bool:
    """`units /= 2`, in a function of TensorFlow code that has looked at `units % 2` before."""
    function = module.function_of(statement)
    if not isinstance(statement.op, ast.Div) or not function or not module.tensorflow_references:
        return False
    code = module.source.code
    remainder = code(statement.target), code(statement.value)
    return any(
        isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Mod)
        and (code(node.left), code(node.right)) == remainder
        and _refuses_remainder(module, node, statement)
        for node in module.walk(function)
    )


def _refuses_remainder(module: Module, remainder: ast.BinOp, later: ast.stmt) -> bool:
    """Whether `later` is reached only if `remainder` is 0."""
    check = module.flow.statement_of(remainder)
    code = module.source.code(remainder)
    if check.lineno >= later.lineno or module.parent(check) not in {*module.ancestors(later)}:
        return False
    match check:
        case ast.Assert(test):
            return module.source.code(test) in (f"{code} == 0", f"not {code}")
        case ast.If(test, [*_, ast.Raise()]):
            return module.source.code(test) in (code, f"{code} != 0", f"{code} > 0")
    return False


def _is_float(module: Module, node: ast.expr, patience: int) -> bool:
    match module.value_of(node):
        case ast.Constant(float()) | ast.BinOp(op=ast.Div()):
            return True
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right) if patience:
            return any(_is_float(module, side, patience - 1) for side in (left, right))
        case ast.Call(function):
            return module.resolve(function) in _FLOAT_FUNCTIONS
    return False


def _is_float_array(module: Module, node: ast.expr) -> bool:
    match module.value_of(node):
        case ast.Call(function, [_], []):
            return module.resolve(function) in _FLOAT_ARRAYS
    return False


def _shape_slots(file: File, callee: ast.expr) -> set[int | str]:
    """The positions and names of the parameters that a function of the project makes shapes of."""
    module: Module | None = file.module
    name = callee.id if isinstance(callee, ast.Name) else ""
    if dotted := file.module.resolve(callee):
        path, names = file.project.locate(file.module.path, dotted) or ("", [])
        module, name = (file.project.module(path), names[0]) if len(names) == 1 else (None, "")
    if module is None:
        return set()
    parameters = [p for node in module.index.top.bindings.get(name, []) for p in _parameters(node)]
    shaped = {
        binding
        for shape in (_shapes(module) if parameters else ())
        if isinstance(shape, ast.Name)
        for binding in module.flow.reaching(shape)
    }
    return {slot for n, node in enumerate(parameters) if node in shaped for slot in (n, node.arg)}


def _parameters(definition: ast.AST) -> list[ast.arg]:
    """What a call of this function or class can pass by position."""
    if isinstance(definition, ast.ClassDef):
        methods = [node for node in definition.body if getattr(node, "name", "") == "__init__"]
        return _parameters(methods[-1])[1:] if methods else []
    if isinstance(definition, ast.FunctionDef):
        return [*definition.args.posonlyargs, *definition.args.args]
    return []
