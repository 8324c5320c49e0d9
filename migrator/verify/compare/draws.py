"""Pairs the random numbers that two runs draw, so that one can be given the other's."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from migrator.recording.lockstep import Drawn
from migrator.verify.compare.matching import Matching

_SAME_RATE = 1e-6


@dataclass(frozen=True)
class PairedDraws:
    pairs: list[tuple[Drawn, Drawn]]
    only_old: list[Drawn]
    only_new: list[Drawn]

    @property
    def seeds(self) -> dict[str, int]:
        return {new.key: old.seed for old, new in self.pairs}

    @property
    def other_rates(self) -> list[tuple[Drawn, Drawn]]:
        rated = ((a, b) for a, b in self.pairs if a.rate is not None and b.rate is not None)
        return [(a, b) for a, b in rated if abs((a.rate or 0) - (b.rate or 0)) > _SAME_RATE]

    @property
    def may_be_rearranged(self) -> bool:
        """Whether one side may draw what the other does, in other portions or along other axes."""
        turned = (
            _axes(a) != _axes(b) and sorted(_axes(a)) == sorted(_axes(b)) for a, b in self.pairs
        )
        left = [
            {(each.name, each.rate) for each in side} for side in (self.only_old, self.only_new)
        ]
        return any(turned) or bool(left[0] & left[1])


def _axes(drawn: Drawn) -> list[int]:
    return [size for size in drawn.shape if size != 1]


def _kind(drawn: Drawn) -> Hashable:
    return drawn.name, math.prod(drawn.shape)


def pair_draws(old: Sequence[Drawn], new: Sequence[Drawn]) -> PairedDraws:
    """In order, among those of one distribution and size. Dropout at rate 0 needs no partner."""
    old, new = ([each for each in side if each.rate != 0] for side in (old, new))
    matching = Matching(old, new)
    counts: dict[Hashable, int] = defaultdict(int)
    for sign, side in ((1, matching.old), (-1, matching.new)):
        for drawn in side:
            counts[_kind(drawn)] += sign
    # Where one side draws more often, training and evaluation at least stay apart.
    keys: list[Callable[[Drawn], Hashable]] = [
        lambda drawn: (
            (_kind(drawn), drawn.clock) if counts[_kind(drawn)] and not drawn.trains else id(drawn)
        ),
        lambda drawn: (_kind(drawn), bool(counts[_kind(drawn)]) and drawn.trains),
        _kind,
    ]
    for key in keys:
        matching.pair_by_key(key)
    return PairedDraws(matching.pairs(), matching.only_old(), matching.only_new())
