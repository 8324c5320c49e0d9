"""Tells a real change from rounding and from chance, by running the original again.

A gap is put down to something only if that moves the original itself about as far by then.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

import numpy as np

from migrator.recording.values import Value
from migrator.verify.compare.scripts.comparison import Comparison, Split, gap_between
from migrator.verify.compare.scripts.series import AT_THE_END, History, Series
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES, EXACT
from migrator.verify.compare.values import Comparer, form, holds_numbers
from migrator.verify.model import Reason
from migrator.verify.run.upsets import PLAIN, Upset

SLIGHT = 1e-3  # Of the largest magnitude that a series has had.
_MARGIN = 4  # Times the original's own movement.
_LONG_RUN = 10  # From here on, rounding may have tipped a ReLU or a maximum on one side alone.


OTHER_DRAWS = Upset(redraw=1, python_seed=1)
REHASHED = Upset(rehashed=True)
# A few times what one op adds, as a step is many ops.
_NUDGES = (Upset(nudge=1, last_places=4), Upset(nudge=2, last_places=4))
_ROUGH_NUDGE = Upset(nudge=3, last_places=64)
RERUNS = (PLAIN, OTHER_DRAWS, REHASHED, *_NUDGES, _ROUGH_NUDGE)  # All that may be asked for.

# Runs the original, up to a number of runs if one is given. None if that fails.
Rerun = Callable[[Upset, int | None], History | None]


@dataclass(frozen=True)
class Diagnosis:
    cause: Reason
    split: Split  # The one that decides.
    first: Split
    upset: Upset | None = None  # For chance: what showed it.
    again: History | None = None
    is_slight: bool = False  # Rounding, which stayed slight to the end.


class _Repeat:
    def __init__(self, original: Comparison, again: History | None, limit: float) -> None:
        self.history, self.limit = again, limit
        self._series = again.by_key() if again else {}
        values = again.values if again else original.old.values
        self._comparer = Comparer(original.old.values, values, {})
        self._moved: dict[Hashable, list[float]] = {}

    def moved(self, split: Split) -> float:
        """The furthest that it has been from the original, up to that step."""
        old, again = split.old, self._series.get(split.old.key)
        if again is None:
            return math.inf if self.history else 0.0
        if split.difference is None:
            is_whole = self.limit == AT_THE_END
            return math.inf if is_whole and len(again.values) != len(old.values) else 0.0
        if old.key not in self._moved:
            pairs = zip(old.values, again.values, strict=False)
            gaps = (gap_between(self._comparer, *pair) for pair in pairs)
            self._moved[old.key] = list(accumulate(gaps, max))
        moved = self._moved[old.key]
        return moved[split.index] if split.index < len(moved) else math.inf


class Causes:
    """`suspects` are what the two sides are known not to share."""

    def __init__(self, comparison: Comparison, rerun: Rerun, suspects: Sequence[Upset]) -> None:
        self._comparison, self._rerun, self._suspects = comparison, rerun, suspects
        self._repeats: dict[Upset, _Repeat] = {}
        self._sizes: dict[Hashable, list[float]] = {}
        self._first: Split | None = None
        self._jump: Diagnosis | None = None

    def find(self) -> Diagnosis | None:
        for _, of_one_run in groupby(self._comparison.splits(), lambda split: split.run):
            splits = list(of_one_run)
            self._first = self._first or splits[0]
            findings = list(self._findings(splits))
            if findings:
                is_unanimous = len({finding.cause for finding in findings}) == 1
                found = findings[0] if is_unanimous else min(findings, key=self._rank)
                return found if found.cause is Reason.CHANGE else self._jump or found
        if self._first is None:
            return None
        return self._jump or Diagnosis(Reason.ROUNDING, self._first, self._first, is_slight=True)

    def _rank(self, finding: Diagnosis) -> int:
        """Beside a value that varies, a count or an index may have repeated by luck."""
        if finding.cause is not Reason.CHANGE:
            return 1
        return 0 if 0 < self._repeats[_NUDGES[0]].moved(finding.split) < math.inf else 2

    def _findings(self, splits: list[Split]) -> Iterator[Diagnosis]:
        first = self._first
        assert first is not None
        for split in splits:
            is_nudge = any(self._explains(upset, split) for upset in _NUDGES)
            if is_nudge and self._is_slight(split, split.gap) and self._may_pass(split):
                continue
            for upset in (PLAIN, *self._suspects) if is_nudge else self._suspects:
                if self._explains(upset, split):
                    yield Diagnosis(
                        Reason.CHANCE, split, first, upset, self._repeats[upset].history
                    )
                    break
            else:
                if self._may_have_jumped(split, first):  # What follows may yet show a change.
                    self._jump = self._jump or Diagnosis(Reason.ROUNDING, split, first)
                    continue
                is_rounding = is_nudge or self._may_have_tipped(split)
                yield Diagnosis(Reason.ROUNDING if is_rounding else Reason.CHANGE, split, first)

    def _may_have_jumped(self, split: Split, first: Split) -> bool:
        """An accuracy or a label stands still, and jumps once what it is made of has drifted."""
        has_drifted = first.run < split.run < AT_THE_END and split.gap < math.inf
        return has_drifted and not self._repeats[_NUDGES[0]].moved(split)

    def _may_have_tipped(self, split: Split) -> bool:
        is_late = min(split.run, self._comparison.old.summary.runs) > _LONG_RUN
        return is_late and split.gap < math.inf and self._explains(_ROUGH_NUDGE, split)

    def _explains(self, upset: Upset, split: Split) -> bool:
        repeat = self._repeats.get(upset)
        needed = AT_THE_END if split.difference is None else split.run
        if repeat is None or repeat.limit < needed:
            # A real change is usually the first gap, and then the rest need not run.
            limit = needed if repeat is None else AT_THE_END
            again = self._rerun(upset, None if limit == AT_THE_END else int(limit))
            repeat = self._repeats[upset] = _Repeat(self._comparison, again, limit)
        seeds = repeat.history.summary.seeds.items() if repeat.history and upset == PLAIN else ()
        if any(self._comparison.old.summary.seeds.get(at, seed) != seed for at, seed in seeds):
            return True  # However close this run came.
        moved = repeat.moved(split)
        if split.gap == math.inf or not moved:
            return moved == math.inf
        return split.gap <= _MARGIN * moved or not self._is_slight(split, moved)

    def _is_slight(self, split: Split, gap: float) -> bool:
        old = split.old
        floor = DEFAULT_TOLERANCES.get(form(old.values[0])[0], EXACT)
        if floor == EXACT or gap == math.inf:
            return False
        return gap <= floor.atol + max(SLIGHT, floor.rtol) * self._size(old, split.index)

    def _may_pass(self, split: Split) -> bool:
        """A tolerance that the user set is taken as it is."""
        dtype = form(split.old.values[0])[0]
        return self._comparison.comparer.tolerances.get(dtype) == DEFAULT_TOLERANCES.get(dtype)

    def _size(self, series: Series, index: int) -> float:
        if series.key not in self._sizes:
            self._sizes[series.key] = list(accumulate(map(self._magnitude, series.values), max))
        return self._sizes[series.key][index]

    def _magnitude(self, value: Value) -> float:
        if not holds_numbers(value):
            return 0.0
        array = self._comparison.old.values.array(value)
        return float(np.abs(array[np.isfinite(array)]).max(initial=0))
