"""Compares each update of a follower with the leader's, which started from the same weights."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from migrator.recording.lockstep import Update
from migrator.verify.compare.lockstep.gaps import Gap, Stage, worst_of
from migrator.verify.compare.lockstep.layouts import Link
from migrator.verify.compare.lockstep.plan import Plan
from migrator.verify.compare.lockstep.training import Numbers, Training

_LAST_PLACES = 4  # Of a weight, which storing it may cost.
_SHARE_OF_THE_LARGEST = 0.05  # No gradient is measured against less than this of the largest.
_ASSUMED_NOISE = 1e-6  # Of the largest gradient, where the follower's own are not known.
_AMPLIFIED = 8
_FORGETTING = 0.9

Limit = Callable[[str], float]  # By dtype.


class _Noise:
    """An optimizer such as Adam divides a gradient by its size, and so magnifies a tiny error."""

    def __init__(self) -> None:
        self._steps = 0
        self._error: Numbers | float = 0.0
        self._mean: Numbers | float = 0.0
        self._recent: Numbers | float = 0.0

    def add(self, gradient: Numbers, error: Numbers | float) -> None:
        squares = np.square(gradient, dtype=float)
        self._steps += 1
        self._error = np.maximum(self._error, error)
        self._mean = self._mean + (squares - self._mean) / self._steps
        self._recent = _FORGETTING * self._recent + (1 - _FORGETTING) * squares

    def share(self) -> Numbers:
        """How much of a full step each element may be off."""
        size = np.sqrt(np.minimum(self._mean, self._recent))
        return np.asarray(np.minimum(2, _AMPLIFIED * self._error / np.maximum(size, 1e-300)))


class Updates:
    """`allowed` has, by key, the errors of gradients that rounding is known to cause."""

    def __init__(
        self, plan: Plan, follower: Training, limit: Limit, allowed: Mapping[str, float]
    ) -> None:
        self._plan, self._follower, self._limit, self._allowed = plan, follower, limit, allowed
        self._links = {str(link.new.number): link for link in plan.pairing.links}
        self._noise = {number: _Noise() for number in self._links}
        self.compared = 0
        self.gradient_errors: list[Gap] = []  # Also those that made no difference.

    def gaps(self) -> Iterator[Gap]:
        for update in self._follower.updates:
            if update.clock > self._plan.leader.summary.judged:
                yield from self._one_too_many(update)
                break
            yield from self._of(update)
        yield from self._left_out()

    def _of(self, update: Update) -> Iterator[Gap]:
        links = {n: self._links[n] for n in self._links if n in update.values}
        gradients = {
            n: self._plan.gradient(link, self._own_clock(link, update)) for n, link in links.items()
        }
        sizes = [_size(each) / each.size**0.5 for each in gradients.values() if each is not None]
        moves = {n: self._move(link, update) for n, link in links.items()}
        longest = max(
            (np.abs(move[1] - move[0]).max(initial=0) for move in moves.values() if move), default=0
        )
        for number, link in links.items():
            gradient = self._gradient_gap(link, update, gradients[number], max(sizes, default=0.0))
            is_sound = not gradient or gradient.error <= max(
                gradient.limit, self._allowed.get(gradient.key, 0)
            )
            if move := moves[number]:
                self.compared += 1
                slack = self._noise[number].share() * longest if is_sound else 0.0
                gap = self._update_gap(link, update, *move, slack)
                yield gradient if gradient and not is_sound and gap.error > gap.limit else gap

    def _own_clock(self, link: Link, update: Update) -> int:
        """Of the leader's updates that this one stands for, the last that changed a weight."""
        since = update.since[str(link.new.number)]
        clocks = (clock for clock in self._plan.clocks(link) if since < clock <= update.clock)
        return max(clocks, default=update.clock)

    def _move(self, link: Link, update: Update) -> tuple[Numbers, Numbers, Numbers] | None:
        """Where a weight stood, where the leader took it, and where the follower did."""
        number = str(link.new.number)
        wanted, found = (
            self._plan.state(link, update.clock),
            self._follower.array(update.values[number]),
        )
        before = self._plan.state(link, update.since[number])
        if wanted is None or found is None:
            return None
        return np.zeros_like(wanted) if before is None else before, wanted, found

    def _gradient_gap(
        self, link: Link, update: Update, old: Numbers | None, largest: float
    ) -> Gap | None:
        number = str(link.new.number)
        new = self._follower.array(update.gradients.get(number))
        if old is None:
            return None
        if new is None:
            self._noise[number].add(old, _ASSUMED_NOISE * largest * (old != 0))
            return None
        errors = _errors(old, new)
        scale = _size(old) + _SHARE_OF_THE_LARGEST * largest * old.size**0.5
        error, limit = _size(errors) / (scale or 1), self._limit(link.new.dtype)
        places = link.old[0].place, link.new.place
        gap = Gap(
            Stage.GRADIENT,
            self._own_clock(link, update),
            link.old_name,
            error,
            limit,
            *places,
            **worst_of(old, new, errors),
        )
        is_sound = error <= max(limit, self._allowed.get(gap.key, 0))
        self._noise[number].add(old, errors if is_sound else 0.0)
        self.gradient_errors.append(gap)
        return gap

    def _update_gap(
        self,
        link: Link,
        update: Update,
        before: Numbers,
        wanted: Numbers,
        found: Numbers,
        slack: Numbers | float,
    ) -> Gap:
        stored = (
            _LAST_PLACES * np.finfo(wanted.dtype).eps * np.maximum(np.abs(wanted), np.abs(before))
        )
        errors = np.asarray(np.maximum(_errors(wanted, found) - stored - slack, 0))
        old, new = (np.asarray(each.astype(float) - before) for each in (wanted, found))
        error = _size(errors) / (_size(old) or _size(new) or 1)
        theirs = self._plan.leader.update_at(self._own_clock(link, update))
        has_optimizer = theirs is not None and str(link.old[0].number) in theirs.gradients
        old_place = theirs.place if theirs and has_optimizer else link.old[0].place
        new_place = (
            update.place
            if has_optimizer or str(link.new.number) in update.gradients
            else link.new.place
        )
        limit = self._limit(link.new.dtype)
        return Gap(
            Stage.UPDATE,
            self._own_clock(link, update),
            link.old_name,
            error,
            limit,
            old_place,
            new_place,
            **worst_of(old, new, errors),
        )

    def _one_too_many(self, update: Update) -> Iterator[Gap]:
        leader = self._plan.leader
        for link in [self._links[n] for n in update.values if n in self._links][:1] * (
            not leader.stopped
        ):
            summary = (
                "only the migrated code changes it again, after the original's "
                f"{leader.summary.updates} updates"
            )
            yield replace(self._bare(link, update.clock, summary), new_place=update.place)

    def _left_out(self) -> Iterator[Gap]:
        """The leader's updates of a weight that the follower passes over."""
        leader, follower = self._plan.leader, self._follower
        reached = max((update.clock for update in follower.updates), default=0)
        end = min(reached - 1, leader.summary.judged) if follower.stopped else leader.summary.judged
        for number, link in self._links.items():
            own = max((each.clock for each in follower.updates if number in each.values), default=0)
            missed = [clock for clock in self._plan.clocks(link) if own < clock <= end]
            if missed and not self._is_noise(link, own, missed[-1]):
                summary = "the migrated code does not change it"
                if missed[0] > reached:
                    summary = (
                        "the migrated code trains no further, and the original makes "
                        f"{leader.summary.updates} updates"
                    )
                yield replace(self._bare(link, missed[0], summary), ends_early=missed[0] > reached)

    def _is_noise(self, link: Link, start: int, end: int) -> bool:
        before, after = self._plan.state(link, start), self._plan.state(link, end)
        if before is None or after is None:
            return False
        own = self._plan.gradient(link, end)
        others = (self._plan.gradient(each, end) for each in self._links.values())
        largest = max(
            (np.abs(each).max(initial=0) for each in others if each is not None), default=0
        )
        is_tiny = own is not None and np.abs(own).max(initial=0) <= _ASSUMED_NOISE * largest
        return bool(
            is_tiny or np.allclose(before, after, _LAST_PLACES * np.finfo(after.dtype).eps, 0)
        )

    def _bare(self, link: Link, clock: int, summary: str) -> Gap:
        return Gap(
            Stage.UPDATE,
            clock,
            link.old_name,
            np.inf,
            0,
            link.old[0].place,
            link.new.place,
            summary=summary,
        )


def _errors(old: Numbers, new: Numbers) -> Numbers:
    with np.errstate(invalid="ignore"):
        same = (old == new) | ((old != old) & (new != new))
        errors = np.nan_to_num(np.abs(new.astype(float) - old), nan=1e30, posinf=1e30)
    return np.where(same, 0.0, errors)


def _size(array: Numbers) -> float:
    return float(np.linalg.norm(np.nan_to_num(array.astype(float), posinf=0, neginf=0)))
