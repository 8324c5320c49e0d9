"""One check of a whole array, and several of its elements, can say the same."""

import base64
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from migrator.recording.events import (
    Check,
)
from migrator.recording.values import Array, Items, Value, array_of, text_bytes
from migrator.verify.compare.matching import Matching
from migrator.verify.compare.values import Comparer, RecordedValues

_BY_ELEMENT = {"equal", "less", "at most"}
_MAX_PIECES = 5000


class _Piece(NamedTuple):
    check: Check  # Of one element.
    whole: Check
    follows: int | None  # The piece before it, if that is of the same whole.


def covered_by_pieces(
    old: list[Check],
    new: list[Check],
    comparer: Comparer,
    alike: Callable[[Check, Check], bool],
) -> Iterator[tuple[Check, list[Check]]]:
    """Each old check whose every element some of the new ones check, and which those are."""
    matching = _match(_pieces(old, comparer.old), _pieces(new, comparer.new) if old else [], alike)
    covers: dict[int, dict[int, Check]] = {}
    covered: dict[int, set[int]] = {}
    for i, j in matching.partner.items():
        whole, other = matching.old[i].whole, matching.new[j].whole
        covers.setdefault(whole.position, {})[other.position] = other
        covered.setdefault(other.position, set()).add(whole.position)
    partly = {matching.old[i].whole.position for i in matching.unmatched_old()}
    for check in old:
        others = list(covers.get(check.position, {}).values())
        if others and check.position not in partly:
            one_for_one = len(others) == 1 == len(covered[others[0].position])
            # Otherwise the array was reshaped, and its shape is no longer checked.
            if not one_for_one or _shape(check, comparer.old) == _shape(others[0], comparer.new):
                yield check, others


def is_covered(
    old: Check, new: list[Check], comparer: Comparer, alike: Callable[[Check, Check], bool]
) -> bool:
    matching = _match(_pieces([old], comparer.old), _pieces(new, comparer.new), alike)
    return not matching.unmatched_old()


def _match(
    old: list[_Piece], new: list[_Piece], alike: Callable[[Check, Check], bool]
) -> Matching[_Piece]:
    matching = Matching(old, new)
    # One piece without a partner settles it for its whole check, and each miss is a long search.
    matching.pair_alike(
        lambda before, after: alike(before.check, after.check),
        lambda piece: piece.follows is None or piece.follows in matching.partner,
    )
    return matching


def _shape(check: Check, values: RecordedValues) -> object:
    arrays = [values.dense(operand) for operand in check.operands]
    return [] if any(a is None for a in arrays) else max((a.ndim, a.shape) for a in arrays)  # type: ignore[union-attr]


def _pieces(checks: list[Check], values: RecordedValues) -> list[_Piece]:
    pieces: list[_Piece] = []
    for check in checks:
        if check.relation in _BY_ELEMENT and len(check.operands) == 2:
            pairs = _element_pairs(check.operands[0], check.operands[1], values)
            if len(pieces) + len(pairs) <= _MAX_PIECES:
                for number, pair in enumerate(pairs):
                    follows = len(pieces) - 1 if number else None
                    pieces.append(_Piece(replace(check, operands=pair, also=None), check, follows))
    return pieces


def _element_pairs(first: Value, second: Value, values: RecordedValues) -> list[list[Value]]:
    if isinstance(first, Items) and isinstance(second, Items):
        rows = zip(first.items, second.items, strict=False)
        return [pair for a, b in rows for pair in _element_pairs(a, b, values)]
    one, other = values.dense(first), values.dense(second)
    if one is None or other is None or not 0 < max(one.size, other.size) <= _MAX_PIECES:
        return [[first, second]]
    try:
        both = np.broadcast_arrays(one, other)
    except ValueError:
        return [[first, second]]
    return [list(pair) for pair in zip(*map(_elements, both), strict=True)]


def _elements(array: NDArray[Any]) -> Iterator[Value]:
    for item in array.ravel():
        if array.dtype == object:
            data = text_bytes([item])
            yield Array("string", "", [], base64.b64encode(data).decode())
        else:
            yield array_of(array.dtype.name, array.dtype.str, [], item.tobytes())
