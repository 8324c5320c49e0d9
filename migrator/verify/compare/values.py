"""Compares two recorded values, whole."""

import base64
import json
import math
import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from migrator.recording.values import Array, Entries, Items, Opaque, Value
from migrator.verify.compare.samples import Sample, positions, sample_size
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES, EXACT
from migrator.verify.model import Tolerance

_CHUNK = 1 << 20
_REREAD_BYTES = 64 << 10
_SHOWN_CHARACTERS = 300
_EXACT_COUNTS_BELOW = 1 << 19  # Above it, rounding alone can make a float32 a whole number.
_NEGLIGIBLE = 1e-4
_NEARLY = 50  # Times the relative tolerance.


class ValuesNotKept(Exception):
    """Two digests differ, and the arrays behind them were too large to keep unasked."""


@dataclass(frozen=True)
class Difference:
    """Where two values part: `old` and `new` are the innermost parts that differ."""

    summary: str
    old: Value
    new: Value
    index: tuple[int, ...] | None = None
    old_element: str = ""
    new_element: str = ""
    error: float | None = None
    may_be_noise: bool = False  # Rounding, or the order of a set, could explain it.


@dataclass(frozen=True)
class RecordedValues:
    """The values of one run."""

    file: Path
    compared_in_part: set[str] = field(default_factory=set, compare=False)  # Their digests.

    def bytes(self, value: Array) -> bytes:
        if value.offset is None:
            raise ValuesNotKept
        size = sample_size(value.layout, value.sampled) if value.sampled else value.size
        return np.fromfile(self.file, np.uint8, size, offset=value.offset).tobytes()

    def sample(self, value: Array) -> Sample:
        return Sample.read(self.bytes(value), value.layout, math.prod(value.shape), value.sampled)

    def array(self, value: Array) -> NDArray[Any]:
        if value.sampled:
            return self.sample(value).spread().reshape(value.shape)
        if not value.size:
            return _decoded(base64.b64decode(value.content), value.layout).reshape(value.shape)
        if value.offset is None:
            raise ValuesNotKept
        read = _read_again if value.size <= _REREAD_BYTES else _read
        return read(self.file, value.offset, value.size, value.layout).reshape(value.shape)

    def dense(self, value: Value) -> NDArray[Any] | None:
        """The value as one array, if it is one or is a regular list of them."""
        if not isinstance(value, Items):
            return self.array(value) if isinstance(value, Array) else None
        rows = [self.dense(item) for item in value.items]
        arrays = [row for row in rows if row is not None]
        if len(arrays) < len(rows) or len({(a.shape, a.dtype == object) for a in arrays}) > 1:
            return None
        return np.array(arrays)

    def number(self, value: Value) -> float | None:
        return float(self.array(value).real) if holds_numbers(value) and not value.shape else None

    def show(self, value: Value) -> str:
        text = self._show(value)
        return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."

    def _show(self, value: Value) -> str:
        if value is None:
            return "None"
        if isinstance(value, Opaque):
            return f"<{value.name}>"
        if isinstance(value, Items):
            return f"[{', '.join(map(self.show, value.items[:20]))}]"
        if isinstance(value, Entries):
            pairs = zip(map(self.show, value.keys[:20]), map(self.show, value.items), strict=False)
            return f"{{{', '.join(map(': '.join, pairs))}}}"
        if value.sampled:
            return "<too large to record whole>"
        if value.size and value.offset is None:
            return "<too large to keep>"
        return " ".join(
            np.array2string(self.array(value), separator=", ", threshold=24, edgeitems=2).split()
        )


def _decoded(data: Any, layout: str) -> NDArray[Any]:
    """Text has no `layout`."""
    return np.frombuffer(data, layout) if layout else np.array(json.loads(bytes(data)), object)


def _read(file: Path, offset: int, size: int, layout: str) -> NDArray[Any]:
    return _decoded(np.fromfile(file, np.uint8, size, offset=offset), layout)


# A value that is out of order is compared with hundreds of its neighbours.
_read_again = lru_cache(512)(_read)


def holds_numbers(value: Value) -> TypeGuard[Array]:
    return isinstance(value, Array) and not value.is_text


def leaves(value: Value) -> Iterator[Array | Opaque]:
    if isinstance(value, Items | Entries):
        for item in value.items:
            yield from leaves(item)
    elif value is not None:
        yield value


def form(value: Value) -> tuple[str, tuple[int, ...]]:
    """The dtype and shape of an array. Any other value has neither."""
    return (value.dtype, tuple(value.shape)) if isinstance(value, Array) else ("", ())


def fingerprint(value: Value) -> Hashable:
    """Equal for values that are the same bit for bit."""
    match value:
        case Array():
            return value.dtype, tuple(value.shape), value.content
        case Items(items):
            return tuple(map(fingerprint, items))
        case Entries(keys, items):
            return "map", *map(fingerprint, (*keys, *items))
    return value and value.name


@dataclass(frozen=True)
class Comparer:
    old: RecordedValues
    new: RecordedValues
    tolerances: Mapping[str, Tolerance]
    # No finer than this for floats: Python and NumPy widen a float32 without making it better.
    floor: Tolerance = EXACT
    are_operands: bool = False
    noise: float = 0.0  # The absolute error that the test itself allows.
    any_order: bool = False  # The values may have come out of a set.

    def for_constants(self) -> "Comparer":
        return replace(self, floor=EXACT, are_operands=False)

    def for_values_made_from(self, dtypes: set[str]) -> "Comparer":
        used = [self.tolerances[name] for name in dtypes if name in self.tolerances]
        floor = max(used, key=lambda each: each.rtol, default=EXACT)
        return replace(self, floor=floor, are_operands=True)

    def difference(self, old: Value, new: Value) -> Difference | None:
        if fingerprint(old) == fingerprint(new):
            return None
        difference = self._difference(old, new)
        # The fields of an object may differ between versions while its meaning does not.
        if difference and difference.index is None and old and old.of_object:
            return replace(difference, may_be_noise=True)
        return difference

    def difference_as_read(self, old: Value, new: Value) -> Difference | None:
        """For what comes out of TensorFlow, whose dtype has to stay too."""
        dtypes = [form(value)[0] or "no value" for value in (old, new)]
        if dtypes[0] != dtypes[1]:
            return Difference(f"{dtypes[0]} became {dtypes[1]}", old, new)
        return self.difference(old, new)

    def _difference(self, old: Value, new: Value) -> Difference | None:
        if old is None or new is None:
            return Difference("one is None and the other is not", old, new)
        if names := [value.name for value in (old, new) if isinstance(value, Opaque)]:
            if len(names) == 2 or re.search("^$|Tensor|Variable", names[0]):
                return None
            return Difference("one has no value to compare", old, new, may_be_noise=True)
        if isinstance(old, Entries) and isinstance(new, Entries):
            parts = ([*chain(*zip(each.keys, each.items, strict=True))] for each in (old, new))
            return self._difference_of_items(old, new, *parts)
        if isinstance(old, Items) and isinstance(new, Items):
            return self._difference_of_items(old, new, old.items, new.items)
        before, after = self.old.dense(old), self.new.dense(new)
        if before is None or after is None:
            return Difference("the structures differ", old, new)
        if before.shape != after.shape:
            return Difference(f"the shape {before.shape} became {after.shape}", old, new)
        if before.size and (before.dtype == object) != (after.dtype == object):
            return Difference("one holds text and the other numbers", old, new)
        tolerance = self._tolerance(old, new)
        if self.are_operands and tolerance != EXACT and _were_float32(before, after):
            tolerance = max(tolerance, self.tolerances["float32"], key=lambda each: each.rtol)
        if isinstance(old, Array) and old.sampled:
            return self._difference_of_sample(old, new, after.ravel(), tolerance)
        found = _worst_element(before.ravel(), after.ravel(), tolerance, self.noise)
        if found is None:
            return None
        worst, may_be_noise = found
        is_list_of_text = before.dtype == object and before.ndim
        if self.any_order and is_list_of_text and _in_order(before) == _in_order(after):
            return None  # Each process hashes strings in its own way.
        may_be_noise = may_be_noise or self.any_order or any(map(_is_sampled, leaves(old)))
        index = tuple(int(i) for i in np.unravel_index(worst, before.shape))
        was, now = _element(before[index]), _element(after[index])
        error = None if before.dtype == object else _error(before[index], after[index])
        place = f" at {list(index)}" if index else ""
        return Difference(
            f"{was} became {now}{place}", old, new, index, was, now, error, may_be_noise
        )

    def _difference_of_sample(
        self, old: Array, new: Value, after: NDArray[Any], tolerance: Tolerance
    ) -> Difference | None:
        sample, at = self.old.sample(old), positions(after.size, old.sampled)
        if found := _worst_element(sample.elements, after[at], tolerance, self.noise):
            index = tuple(int(i) for i in np.unravel_index(at[found[0]], old.shape))
            pair = sample.elements[found[0]], after[at[found[0]]]
            was, now = map(_element, pair)
            summary = f"{was} became {now} at {list(index)}"
            return Difference(summary, old, new, index, was, now, _error(*pair), found[1])
        if not _is_sampled(new) and (stretch := sample.first_stretch_apart(after, tolerance)):
            summary = f"one of its elements {stretch.start} to {stretch.stop - 1} is another"
            return Difference(summary, old, new)
        self.old.compared_in_part.add(old.content)
        return None

    def _difference_of_items(
        self, old: Value, new: Value, before: list[Value], after: list[Value]
    ) -> Difference | None:
        if len(before) != len(after):
            return Difference("the number of items differs", old, new)
        return next(filter(None, map(self.difference, before, after)), None)

    def _tolerance(self, old: Value, new: Value) -> Tolerance:
        names = {form(leaf)[0] for value in (old, new) for leaf in leaves(value)}
        used = [self.tolerances[name] for name in names if name in self.tolerances]
        if any("float" in name or "complex" in name for name in names):
            used.append(self.floor)
        return max(used, key=lambda each: (each.rtol, each.atol), default=EXACT)


def _is_sampled(value: Value) -> bool:
    return isinstance(value, Array) and bool(value.sampled)


def _element(item: Any) -> str:
    return repr(item)[:_SHOWN_CHARACTERS] if isinstance(item, str) else str(item)


def _error(old: Any, new: Any) -> float | None:
    error = float(abs(new.item() - old.item()))
    return error if math.isfinite(error) else None


def _were_float32(*arrays: NDArray[Any]) -> bool:
    with np.errstate(over="ignore"):
        return all(a.dtype == np.float64 and (a.astype(np.float32) == a).all() for a in arrays)


def _in_order(array: NDArray[Any]) -> list[str]:
    return sorted(map(repr, array.tolist()))


def _worst_element(
    old: NDArray[Any], new: NDArray[Any], tolerance: Tolerance, noise: float
) -> tuple[int, bool] | None:
    """The position that is furthest out of tolerance, if any is, and whether it may be noise."""
    if old.dtype == object or not old.size:
        return (int((old != new).argmax()), False) if old.size and (old != new).any() else None
    wide = np.result_type(old.dtype, new.dtype, np.float64)
    # An element that nearly cancelled carries the rounding error of its larger neighbours.
    sample = np.abs(old[:: max(1, old.size // 4096)].astype(wide))
    sample = np.sort(sample[np.isfinite(sample)])
    typical = sample[(sample.size - 1) // 2] if sample.size else 0.0
    worst = (False, -1.0, 0)
    for start in range(0, old.size, _CHUNK):
        before, after = old[start : start + _CHUNK], new[start : start + _CHUNK]
        at = np.flatnonzero((before != after) & ~((before != before) & (after != after)))
        if not at.size:
            continue
        with np.errstate(invalid="ignore", over="ignore", divide="ignore"):
            before, after = before[at].astype(wide), after[at].astype(wide)
            error = np.nan_to_num(np.abs(after - before), nan=np.inf, posinf=np.inf)
            sure, doubtful = _out_of_tolerance(before, after, error, typical, tolerance, noise)
        for is_sure, out in ((True, sure), (False, doubtful)):
            if out.any():
                furthest = int(np.where(out, error, -1.0).argmax())
                worst = max(worst, (is_sure, float(error[furthest]), -start - int(at[furthest])))
    return None if worst[1] < 0 else (-worst[2], not worst[0])


def _out_of_tolerance(
    old: NDArray[Any],
    new: NDArray[Any],
    error: NDArray[Any],
    typical: float,
    tolerance: Tolerance,
    noise: float,
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Of elements that are not equal: which differ for sure, and which are not shown to agree."""
    size, (rtol, atol) = np.abs(old), (tolerance.rtol, tolerance.atol)
    out = ~(np.isfinite(error) & (error <= atol + rtol * np.maximum(size, typical)))
    none = np.zeros_like(out)
    if tolerance == EXACT:
        return ~none, none
    if tolerance not in DEFAULT_TOLERANCES.values():  # What the user set is taken as it is.
        return out, none
    are_counts = rtol < 1e-3 and (size < _EXACT_COUNTS_BELOW).all()
    if are_counts and (old == old.round()).all() and (new == new.round()).all():
        return ~none, none
    # Only a neighbour that was itself rounded otherwise can lend its size.
    agree = error <= rtol * size[np.isfinite(size)].max(initial=0.0)
    agree |= error <= np.minimum(atol + rtol * size, 0.01 * size)
    agree |= (error <= noise) & ~(_is_written(old) & _is_written(new))
    # Zero against next to nothing, far below what the test or the dtype can tell apart.
    negligible = np.where(
        _is_written(old + new), _NEGLIGIBLE * noise, _NEGLIGIBLE * max(noise, atol)
    )
    agree |= ((old == 0) | (new == 0)) & (error <= negligible)
    nearly = out & (error <= noise) & (error <= _NEARLY * rtol * size) & (rtol < 1e-3)
    return out & ~nearly, nearly | ~agree


def _is_written(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Zero, and numbers of two digits such as 1e-8. Rounding errors do not look like that."""
    size = np.abs(values)
    digits = size / 10.0 ** (np.floor(np.log10(size)) - 1)
    return np.asarray((size == 0) | (np.abs(digits - digits.round()) < 2e-5))
