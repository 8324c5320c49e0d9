"""Takes an expression that must be true, or false, apart into the claims that it makes."""

from __future__ import annotations

import ast
import numbers
from collections import abc
from collections.abc import Iterator, Sequence
from types import ModuleType

import numpy as np
from tensorflow.python.framework import ops

from ..operands.origins import called_name
from ..operands.terms import Term, constant, is_truth
from .conditions import EXACT, OPPOSITE, Claim, exactly, length, related, search

_RELATIONS = {
    ast.Eq: "equal",
    ast.NotEq: "unequal",
    ast.Lt: "less",
    ast.LtE: "at most",
    ast.Gt: "greater",
    ast.GtE: "at least",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
# Whether each asks about all of its items, and not about any.
_QUANTIFIERS = {"all": True, "alltrue": True, "any": False, "sometrue": False}
# The names and defaults of the two tolerances, by module and function.
_CLOSENESS = {
    ("numpy", "allclose"): {"rtol": 1e-5, "atol": 1e-8},
    ("numpy", "isclose"): {"rtol": 1e-5, "atol": 1e-8},
    ("math", "isclose"): {"rel_tol": 1e-9, "abs_tol": 0.0},
}
_NUMPY_RELATIONS = {
    "array_equal": "equal",
    "equal": "equal",
    "not_equal": "unequal",
    "less": "less",
    "less_equal": "at most",
    "greater": "greater",
    "greater_equal": "at least",
}
_SEQUENCES = (ast.List, ast.Tuple, ast.ListComp, ast.SetComp)
_FETCHES = ("run", "evaluate", "eval", "numpy")


def claims_of_truth(term: Term, wanted: bool) -> Iterator[Claim]:
    """Of an array, every element is claimed to be as wanted."""
    if term.cause is not None:
        yield from claims_of_truth(term.cause, wanted)
    elif not isinstance(term.value, ops.EagerTensor):
        yield from _by_form(term, wanted)
    elif isinstance(term.node, ast.Compare) and len(term.parts) == 2:
        # In a graph, either the operands were fetched or the result was.
        yield next(_comparisons(term, term.node, wanted))._replace(also=_bare(term, wanted))
    else:
        yield _bare(term, wanted)


def _by_form(term: Term, wanted: bool) -> Iterator[Claim]:
    node = term.node
    if not term.parts and not isinstance(node, ast.Call):
        yield _bare(term, wanted)
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.Not, ast.Invert)):
        yield from claims_of_truth(term.parts[0], not wanted)
    elif isinstance(node, ast.BoolOp):
        yield from _joined(term, term.parts, isinstance(node.op, ast.And) == wanted, wanted)
    elif isinstance(node, ast.BinOp) and isinstance(node.op, (ast.BitAnd, ast.BitOr)):
        if is_truth(term.value):
            yield from _joined(term, term.parts, isinstance(node.op, ast.BitAnd) == wanted, wanted)
        else:
            yield _bare(term, wanted)
    elif isinstance(node, ast.Compare):
        yield from _comparisons(term, node, wanted)
    elif isinstance(node, ast.Call) and called_name(node) not in _FETCHES:
        yield from _call(term, node, wanted)
    else:
        yield _bare(term, wanted)


def _bare(term: Term, wanted: bool) -> Claim:
    value = term.value
    if is_truth(value):
        return Claim("equal", [term, constant(wanted)], EXACT)
    if isinstance(value, (numbers.Number, np.ndarray, ops.EagerTensor)):
        return _for_each(term, related("unequal" if wanted else "equal", term, constant(0)))
    if isinstance(value, abc.Sized):
        if wanted:
            return related("less", constant(0), length(term))
        return related("equal", length(term), constant(0))
    return related("is not" if wanted else "is", term, constant(None))


def _is_many(term: Term) -> bool:
    is_array = isinstance(term.value, (np.ndarray, ops.EagerTensor))
    return is_array and bool(np.prod(term.value.shape) > 1)


def _for_each(result: Term, claim: Claim) -> Claim:
    """Plain "unequal" means that the two differ somewhere."""
    is_everywhere = claim.relation == "unequal" and _is_many(result)
    return claim._replace(relation="each unequal") if is_everywhere else claim


def _for_some(claim: Claim) -> Claim:
    relation = "unequal" if claim.relation == "each unequal" else "some " + claim.relation
    return claim._replace(relation=relation, also=None)


def _joined(whole: Term, parts: Sequence[Term], needs_all: bool, wanted: bool) -> Iterator[Claim]:
    if needs_all:
        for part in parts:
            yield from claims_of_truth(part, wanted)
        return
    # What was never evaluated could pass the check too, so the text has to stay as it is.
    yield Claim("one of", [whole])
    for part in parts:
        if _is_many(part) or bool(part.value) == wanted:
            yield from map(_for_some, claims_of_truth(part, wanted))


def _comparisons(term: Term, node: ast.Compare, wanted: bool) -> Iterator[Claim]:
    is_one_of = not wanted and len(node.ops) > 1
    if is_one_of:
        yield Claim("one of", [term])
    for op, first, second in zip(node.ops, term.parts, term.parts[1:]):
        relation = _RELATIONS[type(op)] if wanted else OPPOSITE[_RELATIONS[type(op)]]
        for claim in claims_of_relation(relation, first, second):
            yield _for_some(claim) if is_one_of else _for_each(term, claim)


def claims_of_relation(relation: str, first: Term, second: Term) -> Iterator[Claim]:
    """`x == True` says what `x` says."""
    if relation in ("equal", "is"):
        for truth, other in ((first, second), (second, first)):
            is_literal = type(truth.node).__name__ in ("Constant", "NameConstant")
            if is_literal and isinstance(truth.value, bool) and is_truth(other.value):
                yield from claims_of_truth(other, truth.value)
                return
    yield related(relation, first, second)


def _call(term: Term, node: ast.Call, wanted: bool) -> Iterator[Claim]:
    name, parts = called_name(node), list(term.parts)
    if len(node.args) == 1 and isinstance(node.args[0], ast.GeneratorExp):
        if name in _QUANTIFIERS:
            yield from _of_items(term, _QUANTIFIERS[name] == wanted, wanted)
        else:
            yield _bare(term, wanted)
        return
    module = ""
    if parts and isinstance(node.func, ast.Attribute) and isinstance(parts[0].value, ModuleType):
        module = parts.pop(0).value.__name__
    holds = {True: lambda relation: relation, False: OPPOSITE.__getitem__}[wanted]
    if name in _QUANTIFIERS and len(parts) == 1:
        yield from _quantified(parts[0], _QUANTIFIERS[name] == wanted, wanted)
    elif name == "bool" and len(parts) == 1:
        yield from claims_of_truth(parts[0], wanted)
    elif name == "logical_not" and module == "numpy" and len(parts) == 1:
        yield from claims_of_truth(parts[0], not wanted)
    elif name in ("logical_and", "logical_or") and module == "numpy" and len(parts) == 2:
        yield from _joined(term, parts, (name == "logical_and") == wanted, wanted)
    elif name == "isinstance" and len(parts) == 2:
        yield related(holds("instance"), *parts)
    elif name in _NUMPY_RELATIONS and module == "numpy" and len(parts) == 2:
        yield _for_each(term, related(holds(_NUMPY_RELATIONS[name]), *parts))
    elif (module, name) in _CLOSENESS and len(node.args) >= 2:
        tolerances = dict(_CLOSENESS[module, name])
        keys = [*list(tolerances)[: len(node.args) - 2], *(each.arg for each in node.keywords)]
        tolerances.update((k, t.value) for k, t in zip(keys, parts[2:]) if k in tolerances)
        yield _for_each(term, Claim(holds("equal"), parts[:2], list(tolerances.values())))
    elif name in ("startswith", "endswith") and len(parts) == 2 and _is_text(parts[1]):
        pattern = "^" + exactly(parts[1]) if name == "startswith" else exactly(parts[1]) + "$"
        yield search(holds("matches"), parts[0], pattern)
    elif name in ("search", "match") and module == "re" and len(parts) == 2:
        pattern = str(getattr(parts[0].value, "pattern", parts[0].value))
        anchor = "^" if name == "match" and not pattern.startswith("^") else ""
        yield search(holds("matches"), parts[1], anchor + pattern)
    elif not is_truth(term.value):
        yield _bare(term, wanted)
    else:
        # A migration renames TensorFlow's functions.
        is_renamed = module.startswith("tensorflow") or name.startswith("_tf1_")
        said = "a function of TensorFlow" if is_renamed else name
        yield Claim(said if wanted else "not " + said, [term, *parts])


def _is_text(term: Term) -> bool:
    return isinstance(term.value, (str, bytes))


def _quantified(items: Term, needs_all: bool, wanted: bool) -> Iterator[Claim]:
    items = items.cause or items
    if isinstance(items.node, _SEQUENCES) and items.parts:
        yield from _of_items(items, needs_all, wanted)
        return
    if isinstance(items.value, (list, tuple)):
        items = Term(np.array([bool(np.all(each)) for each in items.value]), items.spot)
    for claim in claims_of_truth(items, wanted):
        yield claim if needs_all or not _is_many(items) else _for_some(claim)


def _of_items(whole: Term, needs_all: bool, wanted: bool) -> Iterator[Claim]:
    if not whole.parts:
        yield Claim("true of nothing", [])
    elif needs_all:
        for item in whole.parts:
            yield from claims_of_truth(item, wanted)
        if whole.left_out:
            yield Claim("true of more", [Term(whole.left_out)])
    else:
        # A search is one claim, however many names a version has to look through.
        found = (item for item in whole.parts if bool(np.all(item.value)) == wanted)
        yield from map(_for_some, claims_of_truth(next(found, whole.parts[-1]), wanted))
