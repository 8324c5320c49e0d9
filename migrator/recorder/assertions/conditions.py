"""A claim is the smallest thing that a check says, in terms that no spelling changes."""

from __future__ import annotations

import ast
import re
from collections import abc
from collections.abc import Iterable, Sequence
from dataclasses import replace
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
import tensorflow
from tensorflow.python.framework import ops

from ...recording.events import Check, Decision, Origin
from ..basics.encoder import NOT_COMPARED, in_any_order
from ..operands.origins import called_name
from ..operands.terms import Term, constant
from ..trace import Trace

EXACT = (0.0, 0.0)
MAX_TEXT = 2000
MAX_NAMES = 500

_OPPOSITES = [
    ("equal", "unequal"),
    ("less", "at least"),
    ("at most", "greater"),
    ("in", "not in"),
    ("is", "is not"),
    ("instance", "not instance"),
    ("matches", "does not match"),
]
OPPOSITE = {**dict(_OPPOSITES), **{second: first for first, second in _OPPOSITES}}


class Claim(NamedTuple):
    relation: str
    operands: Sequence[Term]
    tolerance: Any = None  # `rtol` and `atol`, for "equal" and "unequal".
    searched: Any = None  # The text or the names that were looked through.
    also: Claim | None = None  # The same claim, put another way.


def related(relation: str, first: Term, second: Term) -> Claim:
    if relation in ("equal", "unequal", "is", "is not"):
        return _sameness(relation, first, second)
    if relation in ("greater", "at least"):
        return related("less" if relation == "greater" else "at most", second, first)
    if relation in ("less", "at most"):
        return Claim(relation, [first, second], also=_as_closeness(first, second))
    if relation in ("in", "not in"):
        return _membership(relation, first, second)
    if relation in ("instance", "not instance"):
        return Claim(relation, [_subject(first), second])
    if relation == "same items":
        operands = [each.then("sorted", _sorted(each.value)) for each in (first, second)]
        return Claim("equal", operands, EXACT)
    return search(relation, first, getattr(second.value, "pattern", second.value))


def search(relation: str, text: Term, pattern: Any) -> Claim:
    """Messages change between versions; what is sought in them does not."""
    return Claim(relation, [text.then("", NOT_COMPARED), constant(pattern)], searched=text.value)


def length(term: Term) -> Term:
    return term.then("len", len(term.value))


def _subject(term: Term) -> Term:
    """Of an object that is only asked what it is, the insides do not matter."""
    has_value = isinstance(term.value, (np.ndarray, np.generic, float, ops.EagerTensor))
    return term if has_value else term.then("", NOT_COMPARED)


def _sameness(relation: str, first: Term, second: Term) -> Claim:
    holds = relation in ("equal", "is")
    for one, other in ((first, second), (second, first)):
        if other.value is None:
            return Claim("is None" if holds else "is not None", [_subject(one)])
        if called_name(one.node or ast.Pass()) == "type" and _is_tensor_class(other.value):
            # Every tensor of a graph had just that type. Now each has a subclass.
            return related("instance" if holds else "not instance", one.parts[0], other)
        approx = other.value
        if type(approx).__name__.startswith("Approx") and hasattr(approx, "expected"):
            default_rtol = 1e-6 if approx.abs is None else 0.0
            rtol = default_rtol if approx.rel is None else approx.rel
            atol = 1e-12 if approx.abs is None else approx.abs
            expected = next((t for t in other.parts if t.value is approx.expected), None)
            return Claim(relation, [one, expected or Term(approx.expected)], (rtol, atol))
    if relation in ("equal", "unequal") or isinstance(second.value, (bool, type)):
        return Claim("equal" if holds else "unequal", [first, second], EXACT)
    return Claim(relation, [_subject(first), _subject(second)])


def _is_tensor_class(value: Any) -> bool:
    return isinstance(value, type) and value.__name__ == "Tensor"


def _as_closeness(error: Term, bound: Term) -> Claim | None:
    """`abs(a - b).max() < bound` says what `assertAllClose` says."""
    names = []
    while isinstance(error.node, ast.Call):
        names.append(called_name(error.node))
        inner = [part for part in error.parts if not isinstance(part.value, type(ast))]
        if len(inner) != 1 or names[-1] not in ("abs", "absolute", "fabs", "max", "amax"):
            return None
        error = inner[0]
    is_difference = isinstance(error.node, ast.BinOp) and isinstance(error.node.op, ast.Sub)
    if is_difference and names and "max" not in names[-1] and np.isscalar(bound.value):
        return Claim("equal", error.parts, (0.0, bound.value))
    return None


def _membership(relation: str, item: Term, container: Term) -> Claim:
    within = container.value
    if isinstance(within, (str, bytes)):
        return search("matches" if relation == "in" else "does not match", container, exactly(item))
    if not isinstance(within, abc.Collection) or isinstance(within, tensorflow.Tensor):
        return Claim(relation, [item, container.then("", NOT_COMPARED)])
    is_written_out = (container.origin() or Origin()).steps == "constant"
    names = [each for each in within if isinstance(each, str)]
    # The names of ops and variables differ between versions.
    compared = _sorted(within) if is_written_out or not names else NOT_COMPARED
    return Claim(relation, [item, container.then("", compared)], searched=names)


def exactly(text: Term) -> str:
    """The pattern that matches just this text."""
    value = text.value
    return re.escape(value.decode("latin-1") if isinstance(value, bytes) else str(value))


def _sorted(items: Any) -> Any:
    return in_any_order(items) if hasattr(items, "__len__") else items


def record_claims(trace: Trace, frame: FrameType, blank: Check, claims: Iterable[Claim]) -> None:
    """`blank` has what they all share."""
    blank.surroundings = trace.callers.what_surrounds(frame)
    blank.handed_down = trace.terms.handed_down(frame)
    try:
        checks = [_filled(trace, blank, claim, frame) for claim in claims]
    except Exception:  # Neither a wrong call nor an odd object may fail a test from here.
        checks = [replace(blank, relation=blank.name, not_understood=True)]
    for part, check in enumerate(checks):
        check.place = blank.place.at(part)
        trace.add(check)
    if not isinstance(blank, Decision):
        trace.probe.fail_if_asked(blank.place)


def blank_check(trace: Trace, frame: FrameType, name: str, held: bool) -> Check:
    return Check(trace.callers.place(frame), name, "", [], [], held, [])


def _filled(trace: Trace, blank: Check, claim: Claim, frame: FrameType) -> Check:
    encoder, terms, failures = trace.encoder, claim.operands, trace.encoder.failures
    for term in terms:
        for value in term.inner_values():
            if isinstance(value, ops.EagerTensor):
                encoder.on_eager_tensor(value)
    check = type(blank)(**vars(blank))
    check.relation = claim.relation
    check.operands = [encoder.encode(term.value, trace.thread.evaluated) for term in terms]
    check.origins = [term.origin() for term in terms]
    check.not_understood |= encoder.failures > failures
    check.static_shape = trace.static_shapes.level(terms, frame) or check.static_shape
    check.tolerance = None if claim.tolerance is None else list(map(float, claim.tolerance))
    if isinstance(claim.searched, (str, bytes)):
        check.searched = encoder.clean(claim.searched[:MAX_TEXT])
    elif isinstance(claim.searched, list):
        check.searched = [encoder.clean(name) for name in claim.searched[:MAX_NAMES]]
    check.mirrored = len(terms) == 2 and _is_one_thing(*terms)
    spots = [term.spot for term in terms if term.spot is not None]
    if len(spots) == 2 and spots[0].origins is spots[1].origins:
        first, second, origins = spots[0].node, spots[1].node, spots[0].origins
        check.entangled |= origins.comes_from(first, second) or origins.comes_from(second, first)
    if claim.also is not None:
        check.also = _filled(trace, check, claim.also, frame)
    return check


def _is_one_thing(first: Term, second: Term) -> bool:
    if first.value is second.value and isinstance(first.value, (np.ndarray, np.number, list)):
        return True
    if first.node is None or type(first.node) is not type(second.node) or first.step != second.step:
        return False
    return first.origin() == second.origin() and ast.dump(first.node) == ast.dump(second.node)
