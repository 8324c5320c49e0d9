"""Compares two recorded values, whole."""

import base64
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from migrator.verify.model import Tolerance
from migrator.verify.tolerances import EXACT

Value = dict[str, Any] | None

_CHUNK = 1 << 20
_SHOWN_CHARACTERS = 300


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


@dataclass(frozen=True)
class Values:
    """The values of one run."""

    file: Path

    def array(self, value: dict[str, Any]) -> NDArray[Any]:
        data: Any
        if "data" in value:
            data = base64.b64decode(value["data"])
        elif value["offset"] is None:
            raise ValuesNotKept
        else:
            data = np.fromfile(self.file, np.uint8, value["size"], offset=value["offset"])
        if value["type"] == "text":
            return np.array(json.loads(bytes(data)), dtype=object).reshape(value["shape"])
        return np.frombuffer(data, value["as"]).reshape(value["shape"])

    def dense(self, value: Value) -> NDArray[Any] | None:
        """The value as one array, if it is one or is a regular list of them."""
        if value is None or value["type"] in ("map", "opaque"):
            return None
        if value["type"] != "list":
            return self.array(value)
        rows = [self.dense(item) for item in value["items"]]
        arrays = [row for row in rows if row is not None]
        if len(arrays) < len(rows) or len({(a.shape, a.dtype == object) for a in arrays}) > 1:
            return None
        return np.array(arrays)

    def show(self, value: Value) -> str:
        text = self._show(value)
        return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."

    def _show(self, value: Value) -> str:
        if value is None:
            return "None"
        if value["type"] == "opaque":
            return f"<{value['name']}>"
        if value["type"] == "list":
            return f"[{', '.join(map(self.show, value['items'][:20]))}]"
        if value["type"] == "map":
            pairs = (f"{self.show(key)}: {self.show(item)}" for key, item in value["items"][:20])
            return f"{{{', '.join(pairs)}}}"
        if "data" not in value and value["offset"] is None:
            return "<too large to keep>"
        return " ".join(
            np.array2string(self.array(value), separator=", ", threshold=24, edgeitems=2).split()
        )


def leaves(value: Value) -> Iterator[dict[str, Any]]:
    if value is not None and value["type"] == "list":
        for item in value["items"]:
            yield from leaves(item)
    elif value is not None and value["type"] == "map":
        for _, item in value["items"]:
            yield from leaves(item)
    elif value is not None:
        yield value


def fingerprint(value: Value) -> object:
    """Equal for values that are the same bit for bit."""
    if value is None:
        return None
    if value["type"] == "opaque":
        return value["name"]
    if value["type"] == "list":
        return tuple(map(fingerprint, value["items"]))
    if value["type"] == "map":
        return "map", *(tuple(map(fingerprint, pair)) for pair in value["items"])
    return value["dtype"], tuple(value["shape"]), value.get("data", value.get("digest"))


@dataclass(frozen=True)
class Comparer:
    old: Values
    new: Values
    tolerances: Mapping[str, Tolerance]
    # No finer than this for floats: Python and NumPy widen a float32 without making it better.
    floor: Tolerance = EXACT

    def for_values_made_from(self, dtypes: set[str]) -> "Comparer":
        used = [self.tolerances[name] for name in dtypes if name in self.tolerances]
        return replace(self, floor=max(used, key=lambda each: each.rtol, default=EXACT))

    def difference(self, old: Value, new: Value) -> Difference | None:
        if fingerprint(old) == fingerprint(new):
            return None
        kinds = {value["type"] if value else "none" for value in (old, new)}
        if old is None or new is None:
            return Difference("one is None and the other is not", old, new)
        if "opaque" in kinds:
            return None
        if kinds == {"map"}:
            parts = [[part for pair in value["items"] for part in pair] for value in (old, new)]
            return self._difference_of_items(old, new, *parts)
        if kinds == {"list"}:
            return self._difference_of_items(old, new, old["items"], new["items"])
        before, after = self.old.dense(old), self.new.dense(new)
        if before is None or after is None:
            return Difference("the structures differ", old, new)
        if before.shape != after.shape:
            return Difference(f"the shape {before.shape} became {after.shape}", old, new)
        if before.size and (before.dtype == object) != (after.dtype == object):
            return Difference("one holds text and the other numbers", old, new)
        worst = _worst_element(before.ravel(), after.ravel(), self._tolerance(old, new))
        if worst is None:
            return None
        index = tuple(int(i) for i in np.unravel_index(worst, before.shape))
        was, now = _element(before[index]), _element(after[index])
        error = None if before.dtype == object else _error(before[index], after[index])
        place = f" at {list(index)}" if index else ""
        return Difference(f"{was} became {now}{place}", old, new, index, was, now, error)

    def _difference_of_items(
        self, old: Value, new: Value, before: list[Value], after: list[Value]
    ) -> Difference | None:
        if len(before) != len(after):
            return Difference("the number of items differs", old, new)
        return next(filter(None, map(self.difference, before, after)), None)

    def _tolerance(self, old: Value, new: Value) -> Tolerance:
        names = {leaf["dtype"] for value in (old, new) for leaf in leaves(value)}
        used = [self.tolerances[name] for name in names if name in self.tolerances]
        if any("float" in name or "complex" in name for name in names):
            used.append(self.floor)
        return max(used, key=lambda each: (each.rtol, each.atol), default=EXACT)


def _element(item: Any) -> str:
    return repr(item)[:_SHOWN_CHARACTERS] if isinstance(item, str) else str(item)


def _error(old: Any, new: Any) -> float | None:
    error = float(abs(new.item() - old.item()))
    return error if math.isfinite(error) else None


def _worst_element(old: NDArray[Any], new: NDArray[Any], tolerance: Tolerance) -> int | None:
    """The position that is furthest out of tolerance, if any is."""
    if old.dtype == object or not old.size:
        return int((old != new).argmax()) if old.size and (old != new).any() else None
    wide = np.result_type(old.dtype, new.dtype, np.float64)
    # An element that nearly cancelled carries the rounding error of its larger neighbours.
    sample = np.abs(old[:: max(1, old.size // 4096)].astype(wide))
    sample = np.sort(sample[np.isfinite(sample)])
    typical = sample[(sample.size - 1) // 2] if sample.size else 0.0
    worst, worst_error = None, -1.0
    for start in range(0, old.size, _CHUNK):
        before, after = old[start : start + _CHUNK], new[start : start + _CHUNK]
        with np.errstate(invalid="ignore", over="ignore"):
            differ = (before != after) & ~((before != before) & (after != after))
            error = np.abs(after.astype(wide) - before.astype(wide))
            if tolerance != EXACT:
                size = np.maximum(np.abs(before.astype(wide)), typical)
                differ &= ~(np.isfinite(error) & (error <= tolerance.atol + tolerance.rtol * size))
        if differ.any():
            error = np.where(differ, np.where(np.isnan(error), np.inf, error), -1.0)
            if error.max() > worst_error:
                worst, worst_error = start + int(error.argmax()), float(error.max())
    return worst
