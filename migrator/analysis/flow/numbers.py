"""What kind of number or array an expression may be. An empty answer means that nothing shows."""

import ast
import re
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from migrator.analysis.flow.origins import Path, Supplier, Suppliers
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.knowledge import array_makers as makers
from migrator.source.words import Wanted

SOME_AXES = -1  # A rank that is not known, but is not 0.
SMALL_INTEGERS = (
    "int8",
    "int16",
    "imread",
    "load_data",
    "Image.",
    re.compile("decode_(png|jpeg|image|bmp|gif)"),
)
_MAX_STEPS = 40
_BYTE_DATASETS = re.compile(r".*\.datasets\.(\w*mnist|cifar\d+)\.load_data")


class Library(IntEnum):
    PYTHON = auto()
    NUMPY = auto()
    TENSOR = auto()
    LIST = auto()


class Number(NamedTuple):
    """Python's own numbers have the dtypes int64 and float64. An unknown dtype is empty."""

    home: Library
    dtype: str = ""
    rank: int | None = None

    @property
    def is_float(self) -> bool:
        return self.dtype.startswith("float")

    def item(self) -> "Number":
        """What one index leaves."""
        return self._replace(rank=self.rank - 1 if self.rank and self.rank > 0 else None)


INTEGER, FLOAT = Number(Library.PYTHON, "int64", 0), Number(Library.PYTHON, "float64", 0)


class Numbers:
    def __init__(self, project: Project, clue: Wanted = SMALL_INTEGERS) -> None:
        self.origins = Suppliers(project, clue)
        self._known: dict[Supplier, set[Number]] = {}
        self._may_be_numpy: dict[Supplier, bool] = {}
        self._steps = 0

    def of(self, module: Module, node: ast.AST, path: Path = ()) -> set[Number]:
        return self._from(self.origins.of(Supplier(module, node, path)))

    def may_be_numpy(self, module: Module, node: ast.AST) -> bool:
        """Far cheaper than `operand` where it is false, as it is for most arithmetic."""
        if type(node) is ast.Name and type(node.ctx) is ast.Store:
            values = map(module.assigned_value, module.flow.reaching(node))
            return any(self.may_be_numpy(module, value) for value in values if value)
        for origin in self.origins.of(Supplier(module, node)):
            if origin not in self._may_be_numpy:
                self._may_be_numpy[origin] = False  # Ends cycles.
                self._may_be_numpy[origin] = self._may_make_numpy(origin)
            if self._may_be_numpy[origin]:
                return True
        return False

    def _may_make_numpy(self, origin: Supplier) -> bool:
        module, node, _ = origin
        if type(node) is ast.BinOp and self._steps < _MAX_STEPS:
            self._steps += 1
            found = self.may_be_numpy(module, node.left) or self.may_be_numpy(module, node.right)
            self._steps -= 1
            return found
        callee = (module.resolve(node.func) or "") if type(node) is ast.Call else ""
        if callee.startswith("tensorflow.") and ".keras" not in callee:
            return False
        return any(number.home is Library.NUMPY for number in self._from([origin]))

    def _from(self, origins: list[Supplier]) -> set[Number]:
        found: set[Number] = set()
        for origin in origins:
            if origin not in self._known and self._steps < _MAX_STEPS:
                self._known[origin] = set()  # Ends cycles.
                self._steps += 1
                self._known[origin] = self._made_by(*origin)
                self._steps -= 1
            found |= self._known.get(origin, set())
        return found

    def _made_by(self, module: Module, node: ast.AST, path: Path) -> set[Number]:
        if isinstance(node, ast.Call) and (fetch := _fetch_of(module, node)):
            fetched = self.of(module, fetch, path) or {Number(Library.NUMPY)}
            return {
                n if n.home is Library.LIST else n._replace(home=Library.NUMPY) for n in fetched
            }
        match node:
            case ast.Call(ast.Name("range")) | ast.Attribute(attr="shape") if path:
                return {INTEGER}
            case ast.Call(ast.Attribute(attr="where" | "nonzero"), [_]) if len(path) == 1:
                is_numpy = (module.resolve(node.func) or "").startswith("numpy.")
                return {Number(Library.NUMPY, "int64", 1)} if is_numpy else set()
            case ast.Call(callee) if _BYTE_DATASETS.fullmatch(module.resolve(callee) or ""):
                return {Number(Library.NUMPY, "uint8", SOME_AXES if len(path) == 2 else None)}
            case ast.Attribute(ast.Attribute(data), "labels") if _has_byte_labels(module, data):
                return {Number(Library.NUMPY, "uint8", 0 if path else 1)}
            case ast.Subscript(whole, index) if self.of(module, index) == {INTEGER}:
                return self.of(module, whole, (None, *path))
        found = set(self._whole(module, node))
        for _ in path:
            found = {number.item() for number in found if number.home is not Library.LIST}
        return found

    def _whole(self, module: Module, node: ast.AST) -> Iterator[Number]:
        match node:
            case ast.Constant(int()) | ast.Attribute(attr="size" | "ndim"):
                yield INTEGER
            case ast.Constant(float()) | ast.Attribute(attr="pi" | "e"):
                yield FLOAT
            case ast.List() | ast.Tuple() | ast.ListComp():
                yield Number(Library.LIST)
            case ast.UnaryOp(ast.USub(), value) | ast.Attribute(value, "T"):
                yield from self.of(module, value)
            case ast.Attribute(value, "flat"):
                yield from (number._replace(rank=1) for number in self.of(module, value))
            case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
                for first in or_unknown(self.operand(module, left)):
                    for second in or_unknown(self.of(module, right)):
                        yield from _result(first, operator, second)
            case ast.Subscript(whole, index):
                for number in self.of(module, whole):
                    yield self._indexed(module, number, index)
            case ast.Call(ast.Name("len" | "int" | "ord")):
                yield INTEGER
            case ast.Call(ast.Name("float")):
                yield FLOAT
            case ast.Call(ast.Name("max" | "min"), [whole]):
                yield from self.of(module, whole, (None,))
            case ast.Call():
                yield from self._returned(module, node)

    def operand(self, module: Module, node: ast.expr) -> set[Number]:
        """Like `of`, and also for the target of `+=`, before that statement has run."""
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            values = map(module.assigned_value, module.flow.reaching(node))
            return {number for value in values if value for number in self.of(module, value)}
        return self.of(module, node)

    def _indexed(self, module: Module, number: Number, index: ast.expr) -> Number:
        for entry in index.elts if isinstance(index, ast.Tuple) else [index]:
            kinds = self.of(module, entry)
            if kinds == {INTEGER}:
                number = number.item()
            elif _are_arrays(kinds) or getattr(entry, "value", 0) is None:
                number = number._replace(rank=SOME_AXES)
            elif isinstance(entry, ast.Slice):
                number = number._replace(rank=number.rank or SOME_AXES)
            elif getattr(entry, "value", None) is not ...:
                number = number._replace(rank=None)
        return number

    def _elements(self, module: Module, node: ast.expr, path: Path = ()) -> Iterator[Number]:
        """`node` as an array: a list adds an axis to what it holds."""
        for number in self.of(module, node, path):
            if number.home is not Library.LIST:
                yield number
                continue
            for inner in set(self._elements(module, node, (*path, None))) or {number}:
                is_known = inner.rank not in (None, SOME_AXES)
                yield inner._replace(rank=(inner.rank or 0) + 1 if is_known else SOME_AXES)

    def _returned(self, module: Module, call: ast.Call) -> Iterator[Number]:
        dotted = module.resolve(call.func) or ""
        root, name = dotted.partition(".")[0], dotted.rpartition(".")[2]
        arguments, home = call.args, Library.TENSOR if root == "tensorflow" else Library.NUMPY
        if root not in ("numpy", "tensorflow") and isinstance(call.func, ast.Attribute):
            name, arguments = call.func.attr, [call.func.value, *call.args]
        if root == "math":
            yield FLOAT
        if root in ("math", "random"):
            return
        if root == "numpy" and name in makers.LOOKUPS and len(arguments) > makers.LOOKUPS[name]:
            sought = self._elements(module, arguments[makers.LOOKUPS[name]])
            yield from (Number(home, "", number.rank) for number in sought)
        stated = _stated_dtype(module, call, arguments) or _dtype_named(name) or ""
        if not stated and name not in makers.ALL:
            return
        given = set(self._elements(module, arguments[0])) if arguments else set()
        if name == "dot" and given and min(number.rank or 0 for number in given) >= 2:
            name = "matmul" if {n.rank for n in self.of(module, arguments[-1])} == {2} else "ravel"
        if root not in ("numpy", "tensorflow"):
            given = {number for number in given if number.home is Library.NUMPY}
            if not (given or name in makers.FIXED or name in ("astype", "flatten", "ravel")):
                return
        if name in makers.CONVERSIONS and arguments and _opens_image(module, arguments[0]):
            given = {Number(home, "uint8", SOME_AXES)}
        for first in given or {Number(Library.PYTHON)}:
            if first.home is Library.PYTHON and home is Library.TENSOR:
                first = first._replace(dtype=first.dtype.replace("64", "32"))
            if made := _made(home, name, first, call, arguments[1:]):
                yield Number(home, stated or made[0], made[1])
            elif stated:
                yield Number(home, stated)


def or_unknown(numbers: set[Number]) -> list[Number | None]:
    return [*numbers] or [None]


def _has_byte_labels(module: Module, data: ast.expr) -> bool:
    """The tutorials' MNIST, unless it is one-hot."""
    call = module.value_of(data)
    if not isinstance(call, ast.Call) or not ast.unparse(call.func).endswith("read_data_sets"):
        return False
    return not any(w.arg == "one_hot" and getattr(w.value, "value", 0) for w in call.keywords)


def _made(
    home: Library, name: str, first: Number, call: ast.Call, rest: list[ast.expr]
) -> tuple[str, int | None] | None:
    """The dtype and rank that a function gives for its `first` argument, if it is known."""
    words = {word.arg: word.value for word in call.keywords}
    is_tensor = home is Library.TENSOR
    real = first.dtype if first.is_float or first.home is not Library.PYTHON else "float64"
    real = real if real[:1] in ("f", "") else "float64"
    if fixed := (makers.FIXED_IN_TENSORFLOW if is_tensor else {}).get(name):
        return fixed
    if name in makers.FIXED:
        is_scalar = name in ("rand", "randn") and not call.args
        dtype, rank = makers.FIXED[name]
        is_sized = "size" in words or len(call.args) > makers.SIZE_POSITIONS.get(name, 99)
        return dtype, 0 if is_scalar else SOME_AXES if is_sized else rank
    if name in makers.CONVERSIONS | makers.SAME | makers.CASTS.keys() or _dtype_named(name):
        rank = _rank_of(words["shape"]) if "shape" in words else first.rank
        return makers.CASTS.get(name, first.dtype), rank
    if name in makers.FILLED:
        is_draw = name in ("normal", "uniform") and not is_tensor
        shape = words.get("shape") or words.get("size") or _first(call.args[2 * is_draw :])
        return "float32" if is_tensor else "float64", _rank_of(shape) if shape else 0
    if name in ("placeholder", "get_variable"):
        shape = words.get("shape") or _first(rest)
        return "float32", _rank_of(shape) if isinstance(shape, ast.List | ast.Tuple) else None
    if name in makers.REAL:
        # What does not show itself as an array is taken for a number, as in `np.sqrt(size)`.
        is_number = first == Number(Library.PYTHON) and not is_tensor
        return ("" if is_tensor and not first.dtype else real), 0 if is_number else first.rank
    if name in makers.REARRANGED:
        is_scalar = name == "reshape" and bool(rest) and _rank_of(rest[0]) == 0
        return first.dtype, 0 if is_scalar else makers.REARRANGED[name] or SOME_AXES
    if name.removeprefix("reduce_") in makers.REDUCTIONS:
        return _reduced(name, first, real, is_tensor), _rank_left(first, words, rest)
    return None


def _reduced(name: str, first: Number, real: str, is_tensor: bool) -> str:
    if name.startswith("arg"):
        return "int64"
    if is_tensor or name.endswith(("max", "min")) or first.is_float:
        return first.dtype
    if name in ("sum", "prod"):
        is_integer = first.dtype or first.home is Library.PYTHON
        return "uint64" if first.dtype.startswith("u") else "int64" if is_integer else ""
    return real


def _rank_left(
    first: Number, words: dict[str | None, ast.expr], rest: list[ast.expr]
) -> int | None:
    if words.keys() & {"keepdims", "keep_dims"}:
        return SOME_AXES if first.rank is None else first.rank
    axis = words.get("axis") or words.get("reduction_indices") or _first(rest)
    if axis is None:
        return 0
    left = first.item().rank if isinstance(axis, ast.Constant | ast.UnaryOp) else None
    return SOME_AXES if left is None and getattr(axis, "value", 0) in (1, 2, 3) else left


def _first(arguments: list[ast.expr]) -> ast.expr | None:
    return arguments[0] if arguments else None


def _rank_of(shape: ast.expr) -> int:
    match shape:
        case ast.List(sizes) | ast.Tuple(sizes):
            return len(sizes)
        case ast.Constant(int()) | ast.Call(ast.Name("len")):
            return 1
    return SOME_AXES


def _are_arrays(numbers: set[Number]) -> bool:
    return bool(numbers) and all(number.rank or number.home is Library.LIST for number in numbers)


def _result(left: Number | None, operator: ast.operator, right: Number | None) -> Iterator[Number]:
    """What the operation gave on NumPy 1, where an array's dtype won over a scalar's."""
    known = [number for number in (left, right) if number]
    homes = {number.home for number in known}
    if homes == {Library.LIST} or (
        Library.LIST in homes and homes <= {Library.LIST, Library.PYTHON}
    ):
        yield Number(Library.LIST)
        return
    known = [number for number in known if number.home is not Library.LIST]
    if len(known) < 2 and homes <= {Library.PYTHON}:
        return
    ranks = [number.rank for number in known] + [None] * (2 - len(known))
    axes = [rank for rank in ranks if rank]
    rank = (SOME_AXES if SOME_AXES in axes else max(axes)) if axes else ranks[ranks[0] == 0]
    if tensors := [number for number in known if number.home is Library.TENSOR]:
        yield tensors[0]._replace(rank=rank)
        return
    leading = [number for number in known if number.rank != 0] or known
    dtype = max(leading, key=lambda n: (not n.dtype, n.is_float, len(n.dtype), n.dtype[-2:])).dtype
    if "int" in dtype and (isinstance(operator, ast.Div) or any(n.is_float for n in known)):
        dtype = "float64"
    yield Number(Library.NUMPY if Library.NUMPY in homes else Library.PYTHON, dtype, rank)


def _fetch_of(module: Module, call: ast.Call) -> ast.expr | None:
    """The tensors whose values `call` gives."""
    is_imported = module.resolve(call.func) or ""
    match call:
        case ast.Call(ast.Attribute(attr="eval" | "get_value"), [fetch]) if ".keras" in is_imported:
            return fetch
        case ast.Call(ast.Attribute(fetch, "eval" | "numpy")) if not is_imported:
            return fetch
        case ast.Call(ast.Attribute(attr="run" | "evaluate"), [fetch, *_]) if not is_imported:
            return fetch
    return None


def _opens_image(module: Module, node: ast.expr) -> bool:
    calls = (each for each in module.walk(module.value_of(node)) if isinstance(each, ast.Call))
    return any(module.resolve(call.func) == "PIL.Image.open" for call in calls)


def _dtype_named(name: str) -> str | None:
    return name if name in makers.DTYPES else makers.DTYPE_ALIASES.get(name)


def _stated_dtype(module: Module, call: ast.Call, arguments: list[ast.expr]) -> str | None:
    """The dtype that is among the arguments, in whichever place."""
    for node in [*arguments, *(w.value for w in call.keywords if w.arg in ("dtype", "out_type"))]:
        match module.value_of(node):
            case ast.Attribute(owner, "as_numpy_dtype"):
                return _stated_dtype(module, ast.Call(call.func, [], []), [owner]) or "float32"
            case ast.Attribute(attr=name) | ast.Name(name) | ast.Constant(str(name)):
                is_variable = isinstance(node, ast.Name) and module.value_of(node) is node
                if _dtype_named(name) and not (is_variable and name not in ("int", "float")):
                    return _dtype_named(name)
    return None
