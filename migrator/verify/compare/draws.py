"""Pairs the random numbers that two runs draw, so that one can be given the other's."""

import math
from collections import Counter, defaultdict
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


def _source(drawn: Drawn) -> tuple[Hashable, Hashable]:
    return drawn.place.statement, _kind(drawn)


def pair_draws(old: Sequence[Drawn], new: Sequence[Drawn], *, spares: bool = False) -> PairedDraws:
    """In order, among those of one distribution and size. Dropout at rate 0 needs no partner.

    With `spares`, neither do the draws that may be of no use.
    """
    old, new = ([each for each in side if each.rate != 0] for side in (old, new))
    unused = _unused(old, new) if spares else set()
    matching = Matching(old, [each for each in new if _source(each) not in unused])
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
    paired = {id(each) for _, each in matching.pairs()}
    only_new = [each for each in new if id(each) not in paired]
    return PairedDraws(matching.pairs(), matching.only_old(), only_new)


def _unused(old: Sequence[Drawn], new: Sequence[Drawn]) -> set[tuple[Hashable, Hashable]]:
    """A graph left out what nothing read: the line that draws just a step's surplus."""
    before, now = _of_first_step(old), _of_first_step(new)
    surplus = Counter(map(_kind, now)) - Counter(map(_kind, before))
    by_line = Counter(map(_source, now))
    fitting = [(place, kind) for (place, kind), count in by_line.items() if count == surplus[kind]]
    firsts = {kind: (place, kind) for place, kind in fitting[::-1]}
    return {firsts[kind] for kind in firsts.keys() & map(_kind, before)}


def _of_first_step(draws: Sequence[Drawn]) -> list[Drawn]:
    training = [each for each in draws if each.trains]
    return [each for each in training if each.clock == training[0].clock]
