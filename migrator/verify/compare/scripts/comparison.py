"""Where two runs of a script are out of tolerance, in the order in which it happened."""

import heapq
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from migrator.recording.values import Opaque, Value
from migrator.verify.compare.samples import positions
from migrator.verify.compare.scripts.pairing import pair_files, pair_series
from migrator.verify.compare.scripts.series import History, SavedFile, Series
from migrator.verify.compare.values import Comparer, Difference, fingerprint, form, holds_numbers
from migrator.verify.model import Tolerance


@dataclass(frozen=True)
class Split:
    """One value that differs, or that one side lacks."""

    old: Series
    new: Series
    index: int
    difference: Difference | None  # None: one of the series has ended.
    gap: float

    @property
    def run(self) -> float:
        return self.old.run_at(self.index)


def gap_between(comparer: Comparer, old: Value, new: Value) -> float:
    """The largest error of an element; infinite where there is no such thing."""
    if fingerprint(old) == fingerprint(new):
        return 0.0
    if not (holds_numbers(old) and holds_numbers(new) and form(old) == form(new)):
        return math.inf
    before, after = comparer.old.array(old), comparer.new.array(new)
    if count := min(filter(None, (old.sampled, new.sampled)), default=0):
        before, after = (each.ravel()[positions(each.size, count)] for each in (before, after))
    unequal = (before != after) & ~((before != before) & (after != after))
    wide = np.result_type(before.dtype, np.float64)
    with np.errstate(invalid="ignore", over="ignore"):
        errors = np.abs(after[unequal].astype(wide) - before[unequal].astype(wide))
    return float(np.nan_to_num(errors, nan=np.inf, posinf=np.inf).max(initial=0.0))


class Comparison:
    def __init__(self, old: History, new: History, tolerances: Mapping[str, Tolerance]) -> None:
        self.old, self.new = old, new
        self.comparer = Comparer(old.values, new.values, tolerances)
        self.fetched = pair_series(old.fetched.values(), new.fetched.values(), self.comparer)
        self.files = pair_files(old.saved, new.saved)
        self.variables = pair_series(old.variables, new.variables, self.comparer)
        self.stopped = bool(old.summary.stopped or new.summary.stopped)
        # Once one side takes more runs for the same work, a limit stops them in different places.
        self.ended_apart = self.stopped and (
            old.summary.stopped != new.summary.stopped
            or any(len(a.values) != len(b.values) for a, b in self.fetched.pairs_as_found())
        )

    def pairs(self) -> Iterator[tuple[Series, Series]]:
        yield from self.fetched.pairs_as_found()
        if self.ended_apart:
            return
        for old, new in self.files.pairs():
            yield from ((s, new.tensors[n]) for n, s in old.tensors.items() if n in new.tensors)
        yield from (pair for pair in self.variables.pairs_as_found() if any(map(_changed, pair)))

    @property
    def compared(self) -> int:
        return sum(
            _has_value(value)
            for old, new in self.pairs()
            for value in old.values[: len(new.values)]
        )

    def splits(self) -> Iterator[Split]:
        each_pair = (self.splits_of(*pair) for pair in self.pairs())
        return heapq.merge(*each_pair, key=lambda split: (split.run, split.old.is_summary))

    def splits_of(self, old: Series, new: Series) -> Iterator[Split]:
        for index, (before, after) in enumerate(zip(old.values, new.values, strict=False)):
            if difference := self.comparer.difference_as_read(before, after):
                yield Split(old, new, index, difference, gap_between(self.comparer, before, after))
        if len(old.values) != len(new.values) and not self.stopped:
            yield Split(old, new, min(len(old.values), len(new.values)), None, math.inf)

    def lacks(self) -> Iterator[str]:
        """Files, and names in them, that only one side has."""
        if self.ended_apart:
            return
        for file in self.files.only_old():
            yield f"only the original writes the {file.kind} {file.path}"
        for file in self.files.only_new():
            yield f"only the migrated code writes the {file.kind} {file.path}"
        for old, new in self.files.pairs():
            if names := other_names(old, new):
                yield f"in the {old.kind} {old.path}, {names}"

    def kinds_lacking(self) -> Iterator[str]:
        """For a rewrite, whose files have other names and other keys."""
        kinds = {file.kind for file in self.new.saved}
        for file in () if self.stopped else self.old.saved:
            if file.kind not in kinds:
                yield f"only the original writes the {file.kind} {file.path}"

    def doubts(self) -> Iterator[tuple[str, Series | None]]:
        """What could not be compared."""
        if self.ended_apart:
            yield "--max-runs stopped the two sides at different points", None
            return
        is_eager = any(each.eager for each in self.new.fetched.values())
        is_eager |= "session" not in self.new.run.passes.used
        for lost in self.fetched.only_old():
            if is_eager and self.new.summary.uses_keras and lost.in_keras:
                continue  # What the model returns stands for it.
            if not lost.is_op:
                yield f"the migrated code never reads {lost.name or 'a value'} in step", lost
            elif not (is_eager and any(map(_changed, self.old.variables))):
                yield f"nothing in the migrated code stands for the op {lost.name}", lost
        for lost in filter(_changed, self.variables.only_old()):
            yield f"no variable stands for {lost.name}, which the original changes", lost
        for added in filter(_changed, self.variables.only_new()):
            if added.variable and added.variable.is_tests:
                yield f"only the migrated code changes a variable {added.name}", None
        for old, _ in self.pairs():
            if not old.is_op and not all(map(_has_value, old.values)):
                yield f"{old.name} holds nothing that can be compared", old


def other_names(old: SavedFile, new: SavedFile) -> str:
    lost = [name for name in old.tensors if name not in new.tensors]
    added = [name for name in new.tensors if name not in old.tensors]
    parts = [
        f"{names[0]}{f' and {len(names) - 1} more are' if names[1:] else ' is'} {what}"
        for names, what in ((lost, "gone"), (added, "new"))
        if names
    ]
    return ", and ".join(parts)


def _changed(series: Series) -> bool:
    return bool(series.variable and series.variable.changed)


def _has_value(value: Value) -> bool:
    return value is not None and not isinstance(value, Opaque)
