"""The scalars that a script fetches again and again, for plotting."""

import math
from collections.abc import Iterator

from migrator.verify.compare.scripts.comparison import Comparison
from migrator.verify.compare.scripts.series import Series
from migrator.verify.compare.values import RecordedValues, fingerprint, holds_numbers
from migrator.verify.judge.scripts.source_lines import ScriptLines
from migrator.verify.model import Curve

MAX_CURVES = 24
MAX_POINTS = 400


def curves(comparison: Comparison, places: ScriptLines) -> tuple[Curve, ...]:
    chosen = sorted(_worth_plotting(comparison), key=lambda pair: pair[0].is_summary)
    return tuple(_curve(comparison, places, *pair) for pair in chosen[:MAX_CURVES])


def _worth_plotting(comparison: Comparison) -> Iterator[tuple[Series, Series]]:
    """Not a summary that repeats a fetched value, nor a step counter on which the sides agree."""
    order = {key: position for position, key in enumerate(comparison.old.fetched)}
    seen = set()
    pairs = sorted(
        comparison.fetched.pairs_as_found(), key=lambda p: (p[0].is_summary, order[p[0].key])
    )
    for old, new in pairs:
        first = old.values[0]
        if len(old.values) < 2 or not holds_numbers(first) or first.shape:
            continue
        both = tuple(tuple(map(fingerprint, series.values)) for series in (old, new))
        is_counter = "global_step" in old.name and both[0] == both[1]
        if both not in seen and not is_counter:
            seen.add(both)
            yield old, new


def _curve(comparison: Comparison, places: ScriptLines, old: Series, new: Series) -> Curve:
    length = max(len(old.values), len(new.values))
    split = next(comparison.splits_of(old, new), None)
    indices = points_of(length, split.index if split else None)
    seen = places.of(old.events[0])
    return Curve(
        old.name or seen.source,
        seen.path,
        seen.line,
        seen.cell,
        tuple(index + 1 for index in indices),
        tuple(_number(comparison.old.values, old, index) for index in indices),
        tuple(_number(comparison.new.values, new, index) for index in indices),
        split.index + 1 if split else None,
    )


def points_of(length: int, parting: int | None) -> list[int]:
    kept = {*range(0, length, math.ceil(length / (MAX_POINTS - 2))), length - 1}
    return sorted(kept | ({parting} if parting is not None else set()))


def _number(values: RecordedValues, series: Series, index: int) -> float | None:
    number = values.number(series.values[index]) if index < len(series.values) else None
    return number if number is not None and math.isfinite(number) else None
