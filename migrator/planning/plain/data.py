"""Values of Python and NumPy. No listed form changes one, so it is the same whenever it is read."""

import ast

from migrator.analysis.calls.kinds import is_plain_package
from migrator.analysis.flow.values import Values
from migrator.analysis.names.module import Module
from migrator.analysis.names.references import callee_name, is_builtin, name_of
from migrator.planning.causes import Cause, Refusal
from migrator.planning.plain import lists
from migrator.planning.plain.lists import Type, Value, require

_LITERALS = {int: Type.INTEGERS, float: Type.NUMBERS}
_KEEP_INTEGERS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)
_NUMPY_CONSTANTS = ("numpy.pi", "numpy.inf", "numpy.nan")
# A helper is read anew for each call, and Python's stack is short.
_MOST_EXPRESSIONS, _DEEPEST = 20_000, 40


class DataReader:
    """Each method raises `Refusal` at the first form that is not on the list."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self.module = values.module
        self.names: dict[str, Value] = {}  # Of the function that is being read.
        self.fields: dict[str, Value] = {}  # What `setUp` has put on `self`.
        self.has_drawn = self.has_varied = False  # In the test's current statement.
        self._count = self._depth = 0

    def read(self, node: ast.expr) -> Value:
        self._count += 1
        self._depth += 1
        require(self._count < _MOST_EXPRESSIONS and self._depth < _DEEPEST, node)
        value = self.form(node)
        self._depth -= 1
        self.has_varied |= value.varies
        return value

    def data(self, *nodes: ast.expr | None) -> Type:
        """The widest kind among them."""
        kinds = {node: self.read(node).kind for node in nodes if node}
        for node, kind in kinds.items():
            require(kind <= Type.DATA, node)
        return max(kinds.values(), default=Type.INTEGERS)

    def form(self, node: ast.expr) -> Value:
        dotted = self.module.resolve(node) or ""
        match node:
            case ast.Constant(value):
                return Value(_LITERALS.get(type(value), Type.LITERAL))
            case ast.Name() | ast.Attribute() if dotted in _NUMPY_CONSTANTS:
                return Value(Type.NUMBERS)
            case ast.Name() | ast.Attribute() if self._is_dtype(node, dotted):
                return Value(Type.LITERAL)
            case ast.Name():
                return self.names.get(node.id) or self._of_module(node)
            case ast.Attribute(attr=name) if self.values.own_method(node) and name in self.fields:
                return self.fields[name]
            case ast.Attribute(owner, "shape" | "ndim" | "size"):
                if self.read(owner).kind > Type.DATA:
                    raise Refusal(Cause.STATIC_SHAPE, node)
                return Value(Type.INTEGERS)
            case ast.Attribute(owner, "dtype") if self.data(owner):
                return Value(Type.LITERAL)
            case ast.Attribute(owner, "T") if self.data(owner):
                return Value(Type.ARRAY)
            case ast.Slice(start, stop, step):
                return Value(self.data(start, stop, step))
            case ast.BoolOp(_, parts) if self.data(*parts):
                return Value(Type.DATA)
            case ast.ListComp(item, [ast.comprehension(target, source, [])]):
                outer, self.names = self.names, dict(self.names)
                self.bind(target, self.item_of(source))
                kind, self.names = self.data(item), outer
                return collected([Value(kind)], ())
            case ast.Call():
                return self.call(node)
        raise Refusal(Cause.NOT_PLAIN, node)

    def _is_dtype(self, node: ast.expr, dotted: str) -> bool:
        is_numpys = dotted.startswith("numpy.")
        name = dotted.removeprefix("numpy.") if is_numpys else self.values.tensorflow_name(node)
        is_named = name.removeprefix("dtypes.") in lists.DTYPES
        return is_named or is_builtin(self.module, node, "int", "float", "bool")

    def _of_module(self, name: ast.Name) -> Value:
        """A constant at the top of the file, which no code there may fill later."""
        module = self.module
        require(name_of(module, name) == f":{name.id}", name)
        bindings = module.index.top.bindings[name.id]
        value = module.assigned_value(bindings[0])
        require(value and len(bindings) == 1, name)
        for user in map(module.parent, module.names(name.id)):
            is_read = type(getattr(user, "ctx", ast.Load())) is ast.Load
            require(is_read and getattr(user, "attr", "shape") in _READ_ONLY, name)
        outer, self.names = self.names, {}
        kind, self.names = self.data(value), outer
        return Value(kind)

    def call(self, call: ast.Call) -> Value:
        module, callee = self.module, call.func
        dotted = callee_name(module, call)
        package, _, name = dotted.rpartition(".")
        if package == "numpy.random" and name in lists.NUMPY_DRAWS:
            self.has_drawn = True
            self.arguments(call)
            return Value(Type.ARRAY)
        if package == "numpy" and len(call.args) <= lists.NUMPY.get(name, -1):
            self.arguments(call)
            return Value(Type.ARRAY)
        if isinstance(callee, ast.Name) and is_builtin(module, callee, *lists.BUILTINS):
            kind = self.arguments(call)
            return Value(lists.BUILTINS[callee.id] or collected([Value(kind)], ()).kind)
        if isinstance(callee, ast.Attribute) and not dotted:
            if callee.attr == "tolist" and self.data(callee.value):
                return Value(Type.LITERAL)
            if len(call.args) <= lists.ARRAY_METHODS.get(callee.attr, -1):
                self.data(callee.value)
                self.arguments(call)
                return Value(Type.ARRAY)
            if not self.values.own_method(callee):
                self.read(callee.value)  # The reason may lie there.
        raise Refusal(_why_not_called(module, callee), callee)

    def arguments(self, call: ast.Call) -> Type:
        require(all(word.arg not in (None, "out") for word in call.keywords), call)
        return self.data(*call.args, *(word.value for word in call.keywords))

    def item_of(self, source: ast.expr) -> Value:
        """What a loop takes from `source`. These two give an iterator, so they stand only here."""
        if isinstance(source, ast.Call) and is_builtin(
            self.module, source.func, "zip", "enumerate"
        ):
            require(not source.keywords, source)
            items = [Value(self.data(each)) for each in source.args]
            items = [Value(Type.INTEGERS), *items[:1]] if _counts(source) else items
            return collected(items, items)
        return Value(self.data(source))

    def bind(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
            return
        if not isinstance(target, ast.Tuple | ast.List):
            raise Refusal(Cause.NOT_PLAIN, target)
        # A run may leave out one of a group, where eager code computes them all.
        is_whole = value.kind <= Type.TENSOR or (value.items and not value.varies)
        require(is_whole and len(value.items) in (0, len(target.elts)), target)
        for number, part in enumerate(target.elts):
            self.bind(part, value.items[number] if value.items else value)


_READ_ONLY = {"shape", "ndim", "size", "dtype", "T", "tolist", *lists.ARRAY_METHODS}


def _why_not_called(module: Module, callee: ast.expr) -> Cause:
    package = (name_of(module, callee) or "tensorflow").partition(".")[0]
    if package != "tensorflow" and not is_plain_package(package):
        return Cause.PROJECT_CODE
    return Cause.STATIC_SHAPE if getattr(callee, "attr", "") == "get_shape" else Cause.NOT_PLAIN


def _counts(call: ast.Call) -> bool:
    return getattr(call.func, "id", "") == "enumerate"


def collected(parts: list[Value], items: list[Value] | tuple[()]) -> Value:
    """A list or tuple of these."""
    kind = max((part.kind for part in parts), default=Type.INTEGERS)
    if kind <= Type.DATA:
        return Value(kind if kind < Type.ARRAY else Type.DATA, items=tuple(items))
    ops = frozenset(op for part in parts for op in part.ops)
    return Value(Type.GROUP, ops, any(part.varies for part in parts), tuple(items))


def calculated(operator: ast.AST, kind: Type) -> Value:
    """What an operator gives for data of this kind."""
    if isinstance(operator, ast.cmpop | ast.Not):
        return Value(max(kind, Type.LITERAL))
    is_whole = isinstance(operator, (*_KEEP_INTEGERS, ast.unaryop))
    return Value(kind if is_whole else max(kind, Type.NUMBERS))
