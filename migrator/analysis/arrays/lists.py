"""Finds the lists that NumPy no longer takes: ragged ones as arrays, and some as an index."""

import ast
import re

from migrator.analysis.flow.numbers import Library, Numbers
from migrator.analysis.flow.origins import Path, Supplier, Suppliers
from migrator.analysis.names.module import Module

LISTS_OF_LISTS = (".split(", "slice(", "zip(", "tuple(", re.compile(r"\],\s*\["))
_TOKENIZERS = re.compile(r"split|findall|\w*tokenize")
_GIVE_ROWS = re.compile(r"texts_to_sequences|get_weights")
_DEPTH = 3
_MOST_ITEMS = 16


def may_be_ragged(numbers: Numbers, module: Module, node: ast.expr) -> bool:
    """Whether something shows that the rows of `node`, at some depth, may differ in length."""
    origins = numbers.origins
    paths: list[Path] = [(None,) * depth for depth in range(1, _DEPTH)]
    for whole in origins.of(Supplier(module, node)):
        if _GIVE_ROWS.fullmatch(_method_of(whole.node)) or _pairs_unlike(numbers, whole):
            return True
        if isinstance(whole.node, ast.Subscript) and isinstance(whole.node.slice, ast.Slice):
            return _may_have_uneven_rows(origins, whole.module, whole.node.value, paths)
    return _may_have_uneven_rows(origins, module, node, paths)


def has_array_among_scalars(numbers: Numbers, module: Module, node: ast.expr) -> bool:
    """Whether a literal lists an array beside a number, as one with a single element could be."""
    items = [module.value_of(node)]
    while items and all(isinstance(row, ast.List | ast.Tuple) for row in items):
        items = [item for row in items for item in getattr(row, "elts", [])]
    kinds = [numbers.of(module, item) for item in items[:_MOST_ITEMS]]
    has_scalar = any({number.rank for number in kind} == {0} for kind in kinds)
    arrays = (number for kind in kinds for number in kind if number.home is Library.NUMPY)
    return has_scalar and any(number.rank for number in arrays)


def is_ragged_literal(module: Module, call: ast.Call) -> bool:
    """Whether `np.array` or `np.asarray` is given just a literal whose rows differ in length."""
    if module.resolve(call.func) not in ("numpy.array", "numpy.asarray") or call.keywords:
        return False
    return len(call.args) == 1 and has_uneven_rows(module, call.args[0])


def has_uneven_rows(module: Module, node: ast.expr) -> bool:
    """Whether it is a literal whose rows differ in length."""
    level = [module.value_of(node)]
    while level and all(isinstance(row, ast.List | ast.Tuple) for row in level):
        rows = [getattr(row, "elts", []) for row in level]
        level = [item for row in rows for item in row]
        if any(isinstance(item, ast.Starred) for item in level):
            return False
        if len(set(map(len, rows))) > 1:
            return True
    return False


def _pairs_unlike(numbers: Numbers, whole: Supplier) -> bool:
    """`list(zip(inputs, labels))`, unless the items of both are known to be scalars."""
    match whole.node:
        case ast.Call(ast.Name("list"), [ast.Call(ast.Name("zip"), [_, _, *_] as columns)]):
            items = (numbers.of(whole.module, column, (None,)) for column in columns)
            return any({number.rank for number in item} != {0} for item in items)
    return False


def _may_have_uneven_rows(
    origins: Suppliers, module: Module, node: ast.expr, paths: list[Path]
) -> bool:
    # Lists that different callers pass are never rows of one array.
    wholes = [o for o in origins.of(Supplier(module, node)) if getattr(o.node, "elts", None)]
    for start in wholes or [Supplier(module, node)]:
        for path in paths:
            rows = origins.of(start._replace(path=(*start.path, *path)))
            rows = [row for row in rows if not row.path]
            lengths = {_length_of(row.node) for row in rows} - {None}
            if len(lengths) > 1 or any(_varies(row.module, row.node) for row in rows):
                return True
    return False


def _length_of(row: ast.AST) -> int | None:
    """-1 for a scalar."""
    match row:
        case ast.List(items) | ast.Tuple(items):
            return None if any(isinstance(item, ast.Starred) for item in items) else len(items)
        case ast.Constant():
            return -1
        case ast.Call(ast.Attribute(attr="array" | "asarray"), [inner, *_]):
            return _length_of(inner)
        case ast.Call(ast.Attribute(attr="zeros" | "ones" | "arange"), [ast.Constant(int(size))]):
            return size
    return None


def _varies(module: Module, row: ast.AST) -> bool:
    """Whether the length of `row` is that of a text, or depends on the loop that makes it."""
    match row:
        case ast.Call() if _TOKENIZERS.fullmatch(_method_of(row)):
            return not (module.resolve(row.func) or "").startswith(("numpy.", "tensorflow."))
        case ast.ListComp(_, [loop]):
            return bool(loop.ifs) or _varies(module, loop.iter) or _is_looped(module, loop.iter)
        case ast.Call(
            ast.Name("list" | "tuple" | "sorted") | ast.Attribute(attr="array" | "sort"), [inner]
        ):
            return _varies(module, inner)
        case ast.Subscript(_, ast.Compare()) | ast.Call(ast.Name("set" | "filter")):
            return True
        case ast.Name() if (value := module.value_of(row)) is not row:
            return isinstance(value, ast.Subscript) and _varies(module, value)
        case ast.Call(ast.Name("range") | ast.Attribute(attr="arange" | "zeros" | "ones"), sizes):
            return any(_is_looped(module, size) for size in sizes[-1:] if len(sizes) == 1)
        case ast.BinOp(ast.List(), ast.Mult(), size):
            return _is_looped(module, size)
    return False


def _is_looped(module: Module, node: ast.expr) -> bool:
    """Whether `node` is the variable of a loop."""
    bindings = module.flow.reaching(node) if isinstance(node, ast.Name) else []
    return any(isinstance(module.parent(b), ast.For | ast.comprehension) for b in bindings)


def _method_of(node: ast.AST) -> str:
    return getattr(node.func, "attr", "") if isinstance(node, ast.Call) else ""


def lists_slices(origins: Suppliers, module: Module, index: ast.expr) -> bool:
    """Whether `index` may be a list that holds a slice, `...` or a new axis."""
    wholes = origins.of(Supplier(module, index))
    return any(_is_list(whole) for whole in wholes) and any(
        _holds_slice(origins, each) for each in [Supplier(module, index), *wholes]
    )


def lists_axes(numbers: Numbers, module: Module, index: ast.expr) -> bool:
    """Whether `index` is a short list of sequences, which was read as one for each axis."""
    value = module.value_of(index)
    return (
        isinstance(value, ast.List)
        and len(value.elts) < 32
        and any(
            number.home is Library.LIST or (number.home is Library.NUMPY and number.rank)
            for item in value.elts
            for number in numbers.of(module, item)
        )
    )


def is_always_sequence(origins: Suppliers, module: Module, index: ast.expr) -> bool:
    wholes = origins.of(Supplier(module, index))
    return all(_is_list(whole) or isinstance(whole.node, ast.Tuple) for whole in wholes)


def _is_list(value: Supplier) -> bool:
    match value.node:
        case ast.List() | ast.ListComp() | ast.Call(ast.Name("list")):
            return not value.path
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            return any(_is_list(value._replace(node=side)) for side in (left, right))
    return False


def _holds_slice(origins: Suppliers, value: Supplier) -> bool:
    module, node, _ = value
    if isinstance(node, ast.BinOp | ast.AugAssign):
        sides = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.value]
        return any(_holds_slice(origins, Supplier(module, side)) for side in sides)
    for item in origins.of(Supplier(module, node, (None,))):
        match item.node:
            case ast.Call(ast.Name("slice")) | ast.Name("Ellipsis"):
                return True
            case ast.Attribute(attr="newaxis") | ast.Subscript(ast.Attribute(attr="s_")):
                return True
            case ast.Constant(constant) if constant is ...:
                return True
    return False
