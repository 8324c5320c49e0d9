"""Pairs what two scripts read by its value and its moment, whichever line reads it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from migrator.recording.events import Step
from migrator.recording.values import Array
from migrator.verify.compare.lockstep.gaps import Gap, Stage, worst_of
from migrator.verify.compare.lockstep.training import Numbers, Training
from migrator.verify.compare.lockstep.updates import Limit
from migrator.verify.compare.values import RecordedValues

# A value may be read some updates after it was computed, or just before the one that it led to.
_NEARBY = (0, -1, 1, 2, 3, -2, 4, 5, 6)
_MOST_RIVALS = 100
_SMALLEST_SCALE = 0.01
_ASSIGNMENT = re.compile(r"(.*/)?Assign(_\d+)?(:0)?")


@dataclass(eq=False)
class _Read:
    step: Step
    series: Hashable
    name: str
    value: Array
    values: RecordedValues
    is_optional: bool = False
    tensor: str = ""
    partner: "_Read | None" = field(default=None, repr=False)

    @cached_property
    def array(self) -> Numbers:
        return self.values.array(self.value)

    @property
    def form(self) -> Hashable:
        return math.prod(self.value.shape), self.value.is_text, "float" in self.value.dtype


class _Reads:
    """Of one side, by form and clock."""

    def __init__(self, reads: list[_Read]) -> None:
        self.all = reads
        self._at: dict[Hashable, list[_Read]] = defaultdict(list)
        self._free: dict[Hashable, dict[_Read, None]] = defaultdict(dict)
        self._last = max((read.step.clock for read in reads), default=0)
        for read in reads:
            self._at[read.form, read.step.clock].append(read)
            self._free[read.form, read.step.clock][read] = None

    def near(self, read: _Read, *, free: bool, or_last: bool = False) -> Iterator[_Read]:
        clocks = [read.step.clock + offset for offset in _NEARBY] + [self._last] * or_last
        for clock in dict.fromkeys(clocks):
            yield from list(
                islice((self._free if free else self._at).get((read.form, clock), ()), _MOST_RIVALS)
            )

    def take(self, read: _Read, partner: _Read) -> None:
        del self._free[read.form, read.step.clock][read]
        read.partner = partner


class Reads:
    """`allowed` has, by key, the errors that rounding is known to cause."""

    def __init__(
        self, leader: Training, follower: Training, limit: Limit, allowed: Mapping[str, float]
    ) -> None:
        self._leader, self._follower, self._limit, self._allowed = leader, follower, limit, allowed
        self._old = _Reads(list(_reads_of(leader, leader, "fetch")))
        self._new = _Reads(list(_reads_of(follower, leader, "fetch")))
        self._returned = _Reads(list(_reads_of(follower, leader, "returned")))
        self._found: dict[_Read, _Read] = {}  # Each with one that agrees.
        self._apart: dict[_Read, _Read] = {}
        self._only_returned: set[_Read] = set()
        for old in sorted(self._old.all, key=lambda read: read.is_optional):
            self._look_for(old)

    @property
    def compared(self) -> int:
        return len(self._found)

    @property
    def not_compared(self) -> int:
        return len(self._old.all) - len(self._found)

    def _look_for(self, old: _Read) -> None:
        if new := next(
            (n for n in self._new.near(old, free=True, or_last=True) if self._agree(old, n)), None
        ):
            self._new.take(new, old)
            self._old.take(old, new)
        elif not (new := self._twin(old, self._new)):
            if not (new := self._twin(old, self._returned)):
                return
            self._only_returned.add(old)
        self._found[old] = new

    def _twin(self, old: _Read, among: _Reads) -> _Read | None:
        return next((new for new in among.near(old, free=False) if self._agree(old, new)), None)

    def scalars(self) -> Iterator[tuple[Step, str, list[tuple[float, float | None]], int | None]]:
        """Of each series: its first step, its name, both sides' numbers, and where they part."""
        series = defaultdict(list)
        for old in self._old.all:
            if old.form == (1, False, True) and not old.is_optional:
                series[old.series].append(old)
        for reads in (each for each in series.values() if len(each) > 1):
            twins = [self._apart.get(old) or self._found.get(old) for old in reads]
            pairs = [
                (old.array.item(), new.array.item() if new else None)
                for old, new in zip(reads, twins, strict=True)
            ]
            apart = next((n for n, old in enumerate(reads) if old in self._apart), None)
            yield reads[0].step, reads[0].tensor, pairs, apart

    def statements(self) -> list[tuple[Step, Step]]:
        """Each of the leader's, with the follower's that computes the same, or else reads it."""
        found: dict[Hashable, tuple[Step, Step]] = {}
        for old, new in {**self._apart, **self._found}.items():
            if old.step.place.statement not in found:
                call = self._twin(new, self._returned) or new
                found[old.step.place.statement] = old.step, call.step
        taken = {new.place.statement for _, new in found.values()}
        # Those that only train have no value to be known by, so their order has to tell.
        olds = _repeated(each for each in self._leader.steps if each.place.statement not in found)
        calls = (each for each in self._follower.steps if each.name == "returned")
        news = _repeated(each for each in calls if each.place.statement not in taken)
        return [*found.values(), *(zip(olds, news, strict=True) if len(olds) == len(news) else ())]

    def gaps(self) -> Iterator[Gap]:
        """Where the follower reads a value that the leader did not have, in the place of one."""
        partners: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        for new in self._new.all:
            partners[new.series].update([new.partner.series] if new.partner else [])
        taken: set[_Read] = set()
        yield from self._statements_apart()
        for new in self._new.all:
            if new.partner or self._is_past_the_end(new) or self._is_known(new):
                continue
            series = partners[new.series]
            lacking = [
                old
                for old in self._old.near(new, free=True)
                if old not in taken and not old.is_optional
                if old not in self._found or old in self._only_returned
                if old.series in series or not series
            ]
            if old := next(iter(lacking), None):
                taken.add(old)
                self._apart[old] = new
                yield self.gap(old, new, is_doubt=old in self._only_returned)
            elif series:  # It is one of a row of values that were the original's until now.
                others = (each for each in self._old.near(new, free=False) if each.series in series)
                yield from (self.gap(each, new) for each in islice(others, 1))

    def _statements_apart(self) -> Iterator[Gap]:
        """One of the leader's is never read, and in its place one reads earlier values again."""
        olds = _lone_statements([r for r in self._old.all if not r.is_optional], self._found)
        news = _lone_statements(self._new.all, {r for r in self._new.all if r.partner})
        for shape in olds.keys() & news.keys():
            for old, new in zip(olds[shape], news[shape], strict=True):
                if self._is_known(new) and not self._is_past_the_end(new):
                    self._apart[old] = new
                    yield self.gap(old, new)

    def never_read(self) -> list[Step]:
        """The first of each series that the follower has nothing for."""
        found = {old.series for old in self._found}
        reached = max((each.clock for each in self._follower.updates), default=0)
        missed = (old for old in self._old.all if old.series not in found and not old.is_optional)
        first = {old.series: old for old in reversed(list(missed))}.values()
        return [
            old.step for old in first if not self._follower.stopped or old.step.clock < reached
        ][::-1]

    def paired_in_order(self) -> Iterator[Gap]:
        """For two runs of one script."""
        series: dict[Hashable, list[_Read]] = defaultdict(list)
        for new in reversed(self._new.all):
            series[new.series].append(new)
        for old in self._old.all:
            if series[old.series] and (new := series[old.series].pop()).form == old.form:
                yield self.gap(old, new)

    def _is_past_the_end(self, new: _Read) -> bool:
        leader = self._leader
        has_an_end = leader.summary.updates > 0 or not self.not_compared
        return leader.stopped and has_an_end and new.step.clock >= leader.summary.updates

    def _is_known(self, new: _Read) -> bool:
        return any(self._agree(old, new) for old in self._old.near(new, free=False))

    def _agree(self, old: _Read, new: _Read) -> bool:
        if old.value.content == new.value.content:
            return True
        limit = max(self._limit(old.value.dtype), self._allowed.get(f"{Stage.READ} {old.name}", 0))
        return float(_errors(old, new).max(initial=0)) <= limit

    def gap(self, old: _Read, new: _Read, *, is_doubt: bool = False) -> Gap:
        errors, limit = _errors(old, new), self._limit(old.value.dtype)
        shown = (
            {"summary": "it is another text"}
            if old.value.is_text or not errors.size
            else worst_of(old.array, new.array.reshape(old.array.shape), errors)
        )
        error, places = float(errors.max(initial=0)), (old.step.place, new.step.place)
        return Gap(
            Stage.READ, old.step.clock, old.name, error, limit, *places, is_doubt=is_doubt, **shown
        )


def _lone_statements(reads: list[_Read], paired: Container[_Read]) -> dict[Hashable, list[_Read]]:
    """The reads of each statement that has no pair at all, by their clocks and forms."""
    by_statement = defaultdict(list)
    for read in reads:
        by_statement[read.step.place.statement].append(read)
    return {
        tuple((read.step.clock, read.form) for read in own): own
        for own in by_statement.values()
        if not any(read in paired for read in own)
    }


def _repeated(steps: Iterable[Step]) -> list[Step]:
    """The first of each statement that ran more than once."""
    by_statement = defaultdict(list)
    for step in steps:
        by_statement[step.place.statement].append(step)
    return [each[0] for each in by_statement.values() if len(each) > 1]


def _errors(old: _Read, new: _Read) -> Numbers:
    """As a share of the largest element."""
    before, after = old.array, new.array.reshape(old.array.shape)
    same = np.asarray((before == after) | ((before != before) & (after != after)))
    if before.dtype.kind not in "fc":
        return np.where(same, 0.0, 1.0)
    with np.errstate(invalid="ignore", over="ignore"):
        scale = max(float(np.abs(before[np.isfinite(before)]).max(initial=0)), _SMALLEST_SCALE)
        return np.where(
            same, 0.0, np.nan_to_num(np.abs(after - before) / scale, nan=1e30, posinf=1e30)
        )


def _reads_of(training: Training, leader: Training, kind: str) -> Iterator[_Read]:
    fed = {
        digest[1:] for step in training.steps for digest in step.feeds.values() if digest[0] == "#"
    }
    for step in training.steps:
        for each in step.values if step.name == kind and leader.is_judged(step.clock) else ():
            if isinstance(value := each.value, Array):
                # A summary and a step counter have other forms now, and a state is only handed on.
                is_optional = (
                    each.is_summary or "global_step" in each.name or value.content[:12] in fed
                )
                # What an assignment yields is the variable, which is compared as a weight.
                is_optional |= bool(_ASSIGNMENT.fullmatch(each.name))
                series = *step.place.statement, each.part
                name = f"what {step.place} reads" + f" ({each.name})" * bool(each.name)
                yield _Read(
                    step,
                    series,
                    name,
                    value,
                    training.values,
                    is_optional or step.in_keras,
                    each.name,
                )
