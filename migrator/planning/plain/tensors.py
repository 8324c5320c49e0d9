"""Ops on tensors, placeholders, variables and datasets."""

import ast
import math
from functools import cache

from msgspec.structs import replace

from migrator.analysis.flow.values import Values
from migrator.knowledge import store
from migrator.planning.causes import Cause, Refusal
from migrator.planning.plain import lists
from migrator.planning.plain.data import DataReader, calculated, collected
from migrator.planning.plain.lists import Op, Type, Value, require
from migrator.source.calls import bind

_SMOOTH_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.USub, ast.MatMult)
_OPERATORS = (ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_MAKERS = ("make_one_shot_iterator", "make_initializable_iterator")
_INITIALIZERS = ("global_variables_initializer", "initialize_all_variables")


class TensorReader(DataReader):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.unrun: dict[Op, None] = {}  # Eagerly they would execute, and might fail.
        self.is_at_top = True  # In the test itself, and in no loop.
        self._iterators_read: set[frozenset[Op]] = set()

    def op_name(self, node: ast.expr) -> str:
        """The name under which the lists have what `node` calls, however it is spelled."""
        name = self.values.tensorflow_name(node)
        return _listed_names().get(store.chief(name), name)

    def op(
        self, node: ast.AST, kind: Type, operands: list[Value], is_smooth: bool = False
    ) -> Value:
        op = Op(node, is_smooth)
        self.unrun[op] = None
        ops = frozenset([op]).union(*(each.ops for each in operands))
        return Value(kind, ops, any(each.varies for each in operands))

    def operand(self, node: ast.expr) -> Value:
        value = self.read(node)
        require(_is_operand(value), node)
        return value

    def operands(self, call: ast.Call) -> list[Value]:
        require(all(word.arg for word in call.keywords), call)
        return [self.operand(each) for each in [*call.args, *(w.value for w in call.keywords)]]

    def form(self, node: ast.expr) -> Value:
        match node:
            case ast.List(parts) | ast.Tuple(parts):
                items = list(map(self._member, parts))
                return collected(items, items)
            case ast.Dict(keys, parts) if all(keys) and self.data(*keys):
                items = list(map(self._member, parts))
                require(len({each.kind > Type.DATA for each in items}) < 2, node)
                return collected([Value(Type.LITERAL), *items], ())
            case ast.UnaryOp(operator, only):
                return self._operator(node, operator, [only])
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                return self._operator(node, operator, [left, right])
            case ast.Compare(left, _, others) if self.data(left, *others):
                return Value(Type.LITERAL)
            case ast.Subscript(owner, index):
                return self._part(node, self.read(owner), index)
            case ast.Attribute(owner, "initializer"):
                resource = self.read(owner)
                require(resource.kind in (Type.VARIABLE, Type.ITERATOR), node)
                return Value(Type.INITIALIZER, varies=True, items=(resource,))
        return super().form(node)

    def _member(self, node: ast.expr) -> Value:
        value = self.read(node)
        require(value.kind <= Type.GROUP, node)
        return value

    def _operator(self, node: ast.expr, operator: ast.AST, nodes: list[ast.expr]) -> Value:
        sides = list(map(self.read, nodes))
        if (kind := max(side.kind for side in sides)) <= Type.DATA:
            return calculated(operator, kind)
        if isinstance(operator, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            raise Refusal(Cause.COMPARES_TENSORS, node)
        is_smooth = isinstance(operator, _SMOOTH_OPERATORS)
        require(is_smooth or isinstance(operator, _OPERATORS), node)
        require(kind < Type.GROUP and all(map(_is_operand, sides)), node)
        return self.op(node, Type.TENSOR, sides, is_smooth)

    def _part(self, node: ast.expr, whole: Value, index: ast.expr) -> Value:
        self.data(index)
        if whole.kind <= Type.DATA:
            return Value(whole.kind)
        if whole.kind < Type.GROUP:
            return self.op(node, Type.TENSOR, [whole])
        number = getattr(index, "value", None)
        require(whole.kind is Type.GROUP and not whole.varies, node)
        require(type(number) is int and number < len(whole.items), node)
        return whole.items[number]  # type: ignore[index]

    def call(self, call: ast.Call) -> Value:
        name = self.op_name(call)
        if name in _OPS:
            operands = self.operands(call)
            if name in lists.SHAPE_OPS:
                operands = [replace(each, ops=frozenset()) for each in operands]
            return self.op(call, Type.TENSOR, operands, name in lists.SMOOTH_OPS)
        if name == "constant":
            return self._constant(call)
        if name == "gradients":
            return self._gradients(call)
        if name.startswith("data.Dataset.") and name.rpartition(".")[2] in lists.DATASET_SOURCES:
            return self.op(call, Type.DATASET, self.operands(call))
        return self._state(call, name) or super().call(call)

    def _constant(self, call: ast.Call) -> Value:
        arguments = bind(call, ("value", "dtype", "shape", "name")) or {}
        require("value" in arguments, call)
        require("shape" not in arguments or _fits(arguments["value"], arguments["shape"]), call)
        require(all(each.kind < Type.DATA for each in self.operands(call)), call)
        return Value(Type.TENSOR, frozenset([Op(call, is_smooth=True)]))

    def _gradients(self, call: ast.Call) -> Value:
        require(self.is_at_top and len(call.args) == 2 and not call.keywords, call)
        target, sources = self.read(call.args[0]), getattr(call.args[1], "elts", [call.args[1]])
        is_smooth = all(op.is_smooth for op in target.ops)
        require(target.kind is Type.TENSOR and is_smooth and not target.varies, call)
        for source in sources:
            is_constant = self.op_name(self.module.value_of(source)) == "constant"
            require(is_constant and self.read(source).ops <= target.ops, source)
        slopes = [self.op(call, Type.TENSOR, [target])] * len(sources)
        return collected(slopes, slopes)

    def _state(self, call: ast.Call, function: str) -> Value | None:
        """What depends on the run. It is made once, by the test itself."""
        name = function.removeprefix("data.") or getattr(call.func, "attr", "")
        if function == "placeholder":
            require(self.is_at_top and self.arguments(call) < Type.ARRAY, call)
            return Value(Type.TENSOR, varies=True)
        if function == "Variable":
            is_simple = len(call.args) == 1 and {w.arg for w in call.keywords} <= {"dtype", "name"}
            start = collected(self.operands(call), ())
            require(self.is_at_top and is_simple and not start.varies, call)
            return Value(Type.VARIABLE, start.ops, varies=True)
        if function in _INITIALIZERS:
            return Value(Type.INITIALIZER, varies=True)
        methods = (*lists.ASSIGNMENTS, *lists.DATASET_METHODS, *_MAKERS, "get_next", "map")
        is_method = isinstance(call.func, ast.Attribute) and not self.module.resolve(call.func)
        if name not in methods or not (function or is_method):
            return None
        nodes = call.args if function else [call.func.value, *call.args]  # type: ignore[attr-defined]
        require(nodes and not call.keywords, call)
        return self._method(call, name, self.read(nodes[0]), nodes[1:])

    def _method(self, call: ast.Call, name: str, owner: Value, others: list[ast.expr]) -> Value:
        match owner.kind, others:
            case Type.VARIABLE, [value] if name in lists.ASSIGNMENTS:
                return self.op(call, Type.UPDATE, [owner, self.operand(value)])
            case Type.DATASET, [function] if name == "map":
                return self.op(call, Type.DATASET, [owner, self.mapped(function)])
            case Type.DATASET, _ if name in lists.DATASET_METHODS:
                return self.op(call, Type.DATASET, [owner, *map(self.operand, others)])
            case Type.DATASET, [] if name in _MAKERS and self.is_at_top:
                return replace(self.op(call, Type.ITERATOR, [owner]), varies=True)
            # Two reads in one run have no order.
            case Type.ITERATOR, [] if name == "get_next" and self.is_at_top:
                require(owner.ops not in self._iterators_read, call)
                self._iterators_read.add(owner.ops)
                return self.op(call, Type.TENSOR, [owner])
        raise Refusal(Cause.NOT_PLAIN, call.func)

    def mapped(self, function: ast.expr) -> Value:
        """What a function gives for the elements of a dataset."""
        raise NotImplementedError


_OPS = lists.SMOOTH_OPS | lists.SHAPE_OPS | lists.FAILING_OPS | lists.OTHER_OPS


@cache
def _listed_names() -> dict[str, str]:
    return {store.chief(name): name for name in _OPS}


def _fits(value: ast.expr, shape: ast.expr) -> bool:
    """Whether no values are missing, for which a graph repeated the last."""
    items, sizes = getattr(value, "elts", []), getattr(shape, "elts", [shape])
    is_flat = all(isinstance(getattr(i, "operand", i), ast.Constant) for i in [*items, *sizes])
    is_full = is_flat and len(items) == math.prod(getattr(size, "value", -1) for size in sizes)
    return is_full or isinstance(value, ast.Constant)


def _is_operand(value: Value) -> bool:
    if value.kind is Type.GROUP:
        is_mixed = any(item.kind is Type.ARRAY for item in value.items)
        return bool(value.items) and all(map(_is_operand, value.items)) and not is_mixed
    return value.kind < Type.GROUP and value.kind is not Type.DATA
