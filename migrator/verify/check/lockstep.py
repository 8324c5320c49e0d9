"""Has a migrated script follow its original, with the same weights and random numbers."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from migrator.recording.job import Job
from migrator.recording.lockstep import Lockstep, Replay, Weight
from migrator.verify.baseline.command_runs import Runner
from migrator.verify.baseline.commands import CommandBaseline
from migrator.verify.baseline.leading import follow
from migrator.verify.compare.draws import PairedDraws, pair_draws
from migrator.verify.compare.lockstep.comparison import Following
from migrator.verify.compare.lockstep.gaps import Gap, Stage
from migrator.verify.compare.lockstep.initializers import Starts
from migrator.verify.compare.lockstep.inner_values import count_twins, first_apart
from migrator.verify.compare.lockstep.pairing import MOST_PAIRINGS, Pairing, pairings
from migrator.verify.compare.lockstep.plan import Plan
from migrator.verify.compare.lockstep.training import Training
from migrator.verify.judge.lockstep.verdict import Followed
from migrator.verify.model import Tolerance

_OWN_NUMBERS = 1  # A salt other than the leader's.
_UPDATES_FOR_ONE = 4  # How many of the follower's may stand for one of the leader's.


class InLockstep:
    """`variables` has new names by old ones, where the user has paired them."""

    def __init__(
        self,
        old: CommandBaseline,
        new: Runner,
        job: Job,
        tolerances: Mapping[str, Tolerance],
        variables: Mapping[str, str],
        folder: Path,
    ) -> None:
        self._old, self._new, self._job, self._folder = old, new, job, folder
        self._tolerances, self._variables = tolerances, variables

    def followed(self) -> Followed | None:
        """None if a side cannot run so, as with ops that are compiled."""
        leader = self._old.lead(self._job)
        if leader is None:
            return None
        updates, self._new.follows_to_the_end = leader.summary.updates, not leader.stopped
        most = _UPDATES_FOR_ONE * updates if leader.stopped and updates else None
        survey = self._new.in_lockstep(self._job, Lockstep(Replay(_OWN_NUMBERS), most_updates=most))
        if survey is None:
            return None
        starts = Starts(leader), Starts(survey)
        draws = _paired_draws(leader, starts, spares=False)
        last = (survey.summary.updates, updates) if leader.summary.judged < updates else None
        asked = Lockstep(Replay(_OWN_NUMBERS, draws.seeds), last=None if leader.stopped else last)
        asked = replace(asked, stops_after=leader.stopped)
        options = pairings(
            list(leader.weights.values()), _made_by_then(leader, survey), self._variables
        )
        following = self._follow(leader, options[0], asked)
        if following is None:
            return None
        sparing = _paired_draws(leader, starts, spares=True) if following.gaps else draws
        if sparing.seeds != draws.seeds:
            again = replace(asked, replay=Replay(_OWN_NUMBERS, sparing.seeds))
            if (other := self._follow(leader, options[0], again)) and not other.gaps:
                following, draws, asked = other, sparing, again
        is_open = False
        if _may_be_paired_wrongly(following) and len(options) > 1:
            best = max(
                self._tried(leader, options[:MOST_PAIRINGS], asked), key=lambda each: each[0]
            )
            if best[1] is not options[0]:
                following = self._follow(leader, best[1], asked) or following
            is_open = _may_be_paired_wrongly(following) and len(options) > MOST_PAIRINGS
        followed = Followed(following, survey, starts, draws, is_open)
        if following.gaps and not following.gaps[0].summary:
            self._look_inside(followed, following.gaps[0], asked)
        return followed

    def _follow(self, leader: Training, pairing: Pairing, asked: Lockstep) -> Following | None:
        plan = Plan(leader, pairing)
        follower = follow(self._new, self._job, plan, asked, self._folder)
        if follower is None:
            return None
        following = Following(plan, follower, self._tolerances)
        if following.gaps:
            return Following(
                plan, follower, self._tolerances, self._old.rounding(self._job, leader)
            )
        return following

    def _tried(
        self, leader: Training, options: list[Pairing], asked: Lockstep
    ) -> Iterator[tuple[float, Pairing]]:
        """Each with how much of the first step agrees under it, up to one with which all does."""
        short = replace(asked, most_updates=_first_full_step(leader) + 1, traces_from=1)
        for pairing in options:
            plan = Plan(leader, pairing)
            follower = follow(self._new, self._job, plan, short, self._folder)
            is_first = pairing is options[0]  # Which is known to differ, if only in a function.
            if follower and not (
                is_first or _may_be_paired_wrongly(Following(plan, follower, self._tolerances))
            ):
                yield math.inf, pairing
                return
            yield count_twins(leader.inner, follower.inner) if follower else -1, pairing

    def _look_inside(self, followed: Followed, gap: Gap, asked: Lockstep) -> None:
        plan = followed.following.plan
        # What is fetched with an update is computed from the weights before it.
        old = [each for each in plan.leader.inner if gap.clock - 1 <= each.clock <= gap.clock]
        if old and gap.stage is not Stage.UPDATE:
            ends = (
                len(
                    [
                        each
                        for each in followed.following.follower.updates
                        if each.clock <= gap.clock
                    ]
                )
                + 2
            )
            tracing = replace(
                asked, traces_from=gap.clock, most_updates=None if asked.last else ends
            )
            traced = follow(self._new, self._job, plan, tracing, self._folder)
            followed.inner = first_apart(old, traced.inner) if traced else None


def _first_full_step(leader: Training) -> int:
    """The update by which each weight that is trained has been changed once."""
    firsts = (clocks[1] for clocks in map(leader.clocks, leader.weights) if len(clocks) > 1)
    return max(firsts, default=1)


def _may_be_paired_wrongly(following: Following) -> bool:
    """Weights that trade places show at once, and in what is computed from them."""
    first = following.gaps[0] if following.gaps else None
    is_early = first is not None and first.clock <= _first_full_step(following.plan.leader)
    has_gradients = bool(following.updates.gradient_errors)
    return bool(first and is_early and (first.stage is not Stage.UPDATE or not has_gradients))


def _made_by_then(leader: Training, survey: Training) -> list[Weight]:
    """A survey that was stopped later than the leader may have begun another model."""
    weights = list(survey.weights.values())
    early = [each for each in weights if each.made_at <= leader.summary.updates]
    old, new = (sum(math.prod(w.shape) for w in side) for side in (leader.weights.values(), early))
    return early if leader.stopped and old == new else weights


def _paired_draws(leader: Training, starts: tuple[Starts, Starts], spares: bool) -> PairedDraws:
    """A survey that was stopped has gone further than the leader."""
    old, new = (each.other_draws for each in starts)
    paired = pair_draws(old, new, spares=spares)
    if not leader.stopped or not paired.pairs:
        return paired
    last = max(each.position for _, each in paired.pairs)
    return pair_draws(old, [each for each in new if each.position <= last], spares=spares)
