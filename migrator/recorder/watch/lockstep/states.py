"""What happens when weights have changed: a leader notes them, and a follower is set right."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from typing import Any, Dict

import numpy as np

from ....recording.lockstep import Lockstep, state_key
from .weights import Watched

_MOST_JUDGED, _FEWEST_JUDGED = 1000, 3
# One update of a follower may stand for so many of the leader's, if it fits them far better.
_LOOK_AHEAD, _FAR_BETTER = 8, 0.1

Changes = Dict[Watched, Any]


class Leader:
    def __init__(self, asked: Lockstep) -> None:
        self.clock = self.judged = 0
        self._room = asked.room

    def first_value(self, number: int) -> None:
        return None

    def moved(self, changes: Changes, count: int) -> Changes | None:
        """Returns the values to set, or None if this update is not judged."""
        self.clock += 1
        size = 2 * sum(value.nbytes for value in changes.values())  # With their gradients.
        has_room = size <= self._room or (self._room > 0 and self.judged < _FEWEST_JUDGED)
        if not has_room or not self.judged + 1 == self.clock <= _MOST_JUDGED:
            return None
        self.judged, self._room = self.clock, max(self._room - size, 1)
        return {}


class Follower:
    def __init__(self, asked: Lockstep) -> None:
        self.clock, self.judged = 0, asked.judged
        self._last = asked.last
        self._plan = np.load(asked.plan)
        self._clocks: dict[int, list[int]] = defaultdict(list)
        for number, clock in sorted(tuple(map(int, key.split("@"))) for key in self._plan.files):
            self._clocks[number].append(clock)

    def first_value(self, number: int) -> Any:
        return self._plan[state_key(number, 0)] if 0 in self._clocks[number] else None

    def last_values(self, count: int, weights: list[Watched]) -> Changes:
        """The leader's at its end, if this is the update at which training ends here."""
        if self._last is None or count != self._last[0]:
            return {}
        self.clock = self._last[1]
        values = {each: self._at(each, self.clock) for each in weights}
        return {each: value for each, value in values.items() if value is not None}

    def moved(self, changes: Changes, count: int) -> Changes | None:
        known = {each: value for each, value in changes.items() if self._clocks[each.number]}
        nexts = [self._after(each) for each in known]
        if not known:
            return None
        if all(clock is None for clock in nexts):
            self.clock = self.judged + 1
            return {} if self._last is None else None
        # One call may make several of the leader's updates in a row, as that of a GAN does.
        usual = max(filter(None, nexts), key=lambda clock: (nexts.count(clock), -clock))
        while usual + 1 in nexts:
            usual += 1
        clock = self._best(known, min(filter(None, nexts)), usual)
        self.clock = max(self.clock, clock)
        values = {each: self._at(each, clock) for each in known}
        for each in known:
            each.clock = clock
        return {each: value for each, value in values.items() if value is not None}

    def _best(self, changes: Changes, first: int, usual: int) -> int:
        least = self._distance(changes, usual)
        if least < _FAR_BETTER**2:
            return usual
        others = range(max(first, usual - _LOOK_AHEAD), min(usual + _LOOK_AHEAD, self.judged) + 1)
        distances = {clock: self._distance(changes, clock) for clock in others}
        best = min(distances, key=distances.__getitem__, default=usual)
        return best if distances.get(best, least) < _FAR_BETTER**2 * min(least, 1) else usual

    def _distance(self, changes: Changes, clock: int) -> float:
        """From the leader's values then, as a share of how far they have moved."""
        shares = []
        for each, value in changes.items():
            wanted = self._at(each, clock)
            if wanted is not None and each.held is not None:
                shares.append(np.abs(value - wanted).sum() / (np.abs(value - each.held).sum() or 1))
        # A weight whose gradient is rounding noise is anywhere, so the furthest do not count.
        return float(np.percentile(shares, 70)) if shares else 0.0

    def _after(self, watched: Watched) -> int | None:
        later = (clock for clock in self._clocks[watched.number] if clock > watched.clock)
        return next((clock for clock in later if clock <= self.judged), None)

    def _at(self, watched: Watched, clock: int) -> Any:
        clocks = self._clocks[watched.number]
        position = bisect_right(clocks, clock)
        return self._plan[state_key(watched.number, clocks[position - 1])] if position else None
