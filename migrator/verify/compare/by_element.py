"""One check of a whole array, and several of its elements, can say the same."""

import base64
import json
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from migrator.recording.reading import Record
from migrator.verify.compare.matching import Matching
from migrator.verify.compare.values import Comparer, RecordedValues, Value

_BY_ELEMENT = {"equal", "less", "at most"}
_MAX_PIECES = 5000


def covered_by_pieces(
    old: list[Record],
    new: list[Record],
    comparer: Comparer,
    alike: Callable[[Record, Record], bool],
) -> Iterator[tuple[Record, list[Record]]]:
    """Each old check whose every element some of the new ones check, and which those are."""
    matching = _match(_pieces(old, comparer.old), _pieces(new, comparer.new) if old else [], alike)
    covers: dict[int, dict[int, Record]] = {}
    covered: dict[int, set[int]] = {}
    for i, j in matching.partner.items():
        whole, other = matching.old[i]["whole"], matching.new[j]["whole"]
        covers.setdefault(whole["position"], {})[other["position"]] = other
        covered.setdefault(other["position"], set()).add(whole["position"])
    partly = {matching.old[i]["whole"]["position"] for i in matching.unmatched_old()}
    for check in old:
        others = list(covers.get(check["position"], {}).values())
        if others and check["position"] not in partly:
            one_for_one = len(others) == 1 == len(covered[others[0]["position"]])
            # Otherwise the array was reshaped, and its shape is no longer checked.
            if not one_for_one or _shape(check, comparer.old) == _shape(others[0], comparer.new):
                yield check, others


def is_covered(
    old: Record, new: list[Record], comparer: Comparer, alike: Callable[[Record, Record], bool]
) -> bool:
    matching = _match(_pieces([old], comparer.old), _pieces(new, comparer.new), alike)
    return not matching.unmatched_old()


def _match(
    old: list[Record], new: list[Record], alike: Callable[[Record, Record], bool]
) -> Matching:
    matching = Matching(old, new)
    # One piece without a partner settles it for its whole check, and each miss is a long search.
    matching.pair_alike(alike, lambda p: p["follows"] is None or p["follows"] in matching.partner)
    return matching


def _shape(check: Record, values: RecordedValues) -> object:
    arrays = [values.dense(operand) for operand in check["operands"]]
    return [] if any(a is None for a in arrays) else max((a.ndim, a.shape) for a in arrays)  # type: ignore[union-attr]


def _pieces(checks: list[Record], values: RecordedValues) -> list[Record]:
    pieces: list[Record] = []
    for check in checks:
        if check.get("relation") in _BY_ELEMENT and len(check["operands"]) == 2:
            pairs = _element_pairs(check["operands"][0], check["operands"][1], values)
            if len(pieces) + len(pairs) <= _MAX_PIECES:
                whole = {key: value for key, value in check.items() if key != "also"}
                for number, pair in enumerate(pairs):
                    follows = len(pieces) - 1 if number else None
                    pieces.append({**whole, "operands": pair, "whole": check, "follows": follows})
    return pieces


def _element_pairs(first: Value, second: Value, values: RecordedValues) -> list[list[Value]]:
    if first and second and first["type"] == second["type"] == "list":
        rows = zip(first["items"], second["items"], strict=False)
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
            described, data = {"type": "text", "dtype": "string"}, json.dumps([item]).encode()
        else:
            described = {"type": "array", "dtype": array.dtype.name, "as": array.dtype.str}
            data = item.tobytes()
        yield {**described, "shape": [], "data": base64.b64encode(data).decode()}
