"""Pairs the steps of two runs: in order where it can, out of order where it must."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic, TypeVar

T = TypeVar("T")

# How many steps around its expected place a step is compared with. Once many have found no
# partner the runs have parted for good, and the search narrows so that time stays linear.
_REACH = 200
_MISSES_BEFORE_NARROWING = 50


@dataclass
class Matching(Generic[T]):
    old: Sequence[T]
    new: Sequence[T]
    partner: dict[int, int] = field(default_factory=dict)  # Positions, old to new.

    def pairs(self) -> list[tuple[T, T]]:
        return [(self.old[i], self.new[j]) for i, j in sorted(self.partner.items())]

    def unmatched_old(self) -> list[int]:
        return [i for i in range(len(self.old)) if i not in self.partner]

    def unmatched_new(self) -> list[int]:
        taken = set(self.partner.values())
        return [j for j in range(len(self.new)) if j not in taken]

    def pairs_as_found(self) -> list[tuple[T, T]]:
        return [(self.old[i], self.new[j]) for i, j in self.partner.items()]

    def only_old(self) -> list[T]:
        return [self.old[i] for i in self.unmatched_old()]

    def only_new(self) -> list[T]:
        return [self.new[j] for j in self.unmatched_new()]

    def pair_by_key(
        self,
        key: Callable[[T], Hashable],
        among: Callable[[T], bool] = bool,
        fits: Callable[[T, T], bool] = lambda old, new: True,
    ) -> None:
        """Gives each that is left the first with its key that fits."""
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for j in self.unmatched_new():
            waiting[key(self.new[j])].append(j)
        for i in self.unmatched_old():
            rivals = waiting[key(self.old[i])] if among(self.old[i]) else deque()
            found = next((j for j in rivals if fits(self.old[i], self.new[j])), None)
            if found is not None:
                self.partner[i] = found
                rivals.remove(found)

    def pair_alike(self, alike: Callable[[T, T], bool], among: Callable[[T], bool] = bool) -> None:
        free = self.unmatched_new()
        expected, misses = 0, 0
        for i, step in enumerate(self.old):
            if i not in self.partner and among(step):
                reach = _REACH if misses < _MISSES_BEFORE_NARROWING else 2
                nearby = islice(_outwards(bisect_left(free, expected), len(free)), reach)
                found = next((k for k in nearby if alike(step, self.new[free[k]])), None)
                if found is None:
                    misses += 1
                else:
                    self.partner[i] = free.pop(found)
            expected = self.partner.get(i, expected) + 1

    def gaps(self) -> Iterator[tuple[list[int], list[int]]]:
        """Each stretch of unmatched old steps, with the unmatched new ones in its place."""
        free = self.unmatched_new()
        stretch: list[int] = []
        after = -1
        for i in range(len(self.old) + 1):
            if i < len(self.old) and i not in self.partner:
                stretch.append(i)
                continue
            before = self.partner.get(i, len(self.new))
            if stretch:
                low, high = sorted((after, before))
                yield stretch, free[bisect_left(free, low) : bisect_left(free, high)]
            stretch, after = [], before


def _outwards(start: int, length: int) -> Iterator[int]:
    for distance in range(max(length - start, start)):
        if start + distance < length:
            yield start + distance
        if start - distance > 0:
            yield start - distance - 1
