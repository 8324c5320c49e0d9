"""Decides from what a follower did, and says what was done to make it follow."""

from dataclasses import dataclass, replace

from migrator.recording.checkpoints import CheckpointMap, Tensor
from migrator.recording.lockstep import Inner
from migrator.verify.compare.draws import PairedDraws
from migrator.verify.compare.lockstep.comparison import LARGEST_ROUNDING, Following
from migrator.verify.compare.lockstep.gaps import Gap, Stage
from migrator.verify.compare.lockstep.initializers import Starts
from migrator.verify.compare.lockstep.training import Training
from migrator.verify.judge.lockstep.culprits import Blame, Culprits
from migrator.verify.judge.lockstep.curves import curves, paired_runs
from migrator.verify.judge.scripts.source_lines import ScriptLines
from migrator.verify.judge.scripts.verdict import counted
from migrator.verify.model import Divergence, Lockstepped, Pair, TestResult, Verdict

_STEPS_PER_TIPPING = 10
_NAMES_SHOWN = 4


@dataclass
class Followed:
    """All that is known of a script in lockstep."""

    following: Following
    survey: Training  # The migrated script with its own weights.
    starts: tuple[Starts, Starts]
    draws: PairedDraws
    is_pairing_open: bool  # Another one, which was not tried, might fit.
    inner: tuple[Inner, Inner | None] | None = None


class LockstepJudgement:
    def __init__(self, followed: Followed, old: ScriptLines, new: ScriptLines) -> None:
        self._followed, self._following, self._old_lines = followed, followed.following, old
        self._leader, self._pairing = self._following.plan.leader, self._following.plan.pairing
        self._new_lines = new
        self._culprits = Culprits(self._following.plan, followed.survey, old, new)

    def applied_to(self, result: TestResult) -> TestResult:
        assert result.script is not None
        verdict, blame = self._decide()
        following, pairing = self._following, self._pairing
        lockstep = Lockstepped(
            tuple(
                Pair(
                    tuple(w.name for w in link.old),
                    link.new.name,
                    link.layout,
                )
                for link in pairing.links
            ),
            tuple(each.name for each in pairing.only_old),
            tuple(each.name for each in pairing.only_new),
            min(
                self._leader.summary.judged,
                max((each.clock for each in following.follower.updates), default=0),
            ),
            len(self._followed.draws.pairs),
            blame.culprit if isinstance(blame, Blame) else None,
            tuple(paired_runs(following.reads, self._old_lines, self._new_lines)),
            tuple(map(self._paired, following.follower.checkpoints)),
        )
        told = blame.reason if isinstance(blame, Blame) else blame
        return replace(
            result,
            verdict=verdict,
            reason="; ".join(filter(None, [told, *self._what_was_done(lockstep)])),
            divergence=blame.divergence if isinstance(blame, Blame) else self._unread(),
            compared=following.reads.compared + following.updates.compared,
            not_compared=following.reads.not_compared,
            script=replace(
                result.script,
                lockstep=lockstep,
                curves=curves(following.reads, self._old_lines),
                parting=None,
                stopped=self._leader.stopped,
            ),
        )

    def _paired(self, found: CheckpointMap) -> CheckpointMap:
        links = {link.new.number: link for link in self._pairing.links}

        def paired(tensor: Tensor) -> Tensor:
            link = links.get(-1 if tensor.weight is None else tensor.weight)
            if link is None:
                return tensor
            old, rows = [each.name for each in link.old], list(link.rows) if link.rows else None
            bias = link.old[0].forget_bias or 0.0
            return replace(tensor, old=old, layout=link.layout, rows=rows, forget_bias=bias)

        return replace(found, tensors=list(map(paired, found.tensors)))

    def _decide(self) -> tuple[Verdict, Blame | str]:
        followed, culprits = self._followed, self._culprits
        for blame in culprits.without_partner():
            if not culprits.has_as_many_weights:
                return Verdict.DIFFERENT, blame
            advice = "; the setting `variables` can pair them if they are of one size"
            return Verdict.INCONCLUSIVE, replace(blame, reason=blame.reason + advice)
        hidden = next(culprits.hidden_by_copying(*followed.starts), None)
        for gap in self._following.gaps[:1]:
            blame, doubt = culprits.of_gap(gap, followed.inner, followed.draws), self._doubt(gap)
            if not doubt:
                return Verdict.DIFFERENT, hidden if hidden and gap.summary else blame
            if not hidden or followed.is_pairing_open:
                return Verdict.INCONCLUSIVE, replace(blame, reason=f"{blame.reason}; {doubt}")
        if hidden:
            return Verdict.DIFFERENT, hidden
        if unread := self._following.reads.never_read():
            name = next(
                (each.name for each in unread[0].values if each.value and each.name), "a value"
            )
            return (
                Verdict.INCONCLUSIVE,
                f"the migrated code never reads what the original does at {unread[0].place}, "
                f"such as {name}",
            )
        if doubt := self._other_length():
            return Verdict.INCONCLUSIVE, doubt
        compared = self._following.reads.compared, self._following.updates.compared
        if not any(compared):
            return Verdict.INCONCLUSIVE, "it read and changed nothing to compare"
        return (
            Verdict.EQUIVALENT,
            f"{counted(compared[0], 'value')} and {counted(compared[1], 'change')} of a "
            "weight compared and alike",
        )

    def _doubt(self, gap: Gap) -> str:
        followed = self._followed
        if self._following.is_chance(gap):
            return (
                "the original does not repeat that itself: it may read the clock, or have "
                "threads that race"
            )
        if followed.is_pairing_open:
            names = list(dict.fromkeys(link.old_name for link in self._pairing.guessed))
            shown = ", ".join(names[:_NAMES_SHOWN]) + ", ..." * (len(names) > _NAMES_SHOWN)
            return (
                f"{shown} have one shape and may be paired wrongly; name their partners in the "
                "setting `variables`"
            )
        if followed.draws.may_be_rearranged and not followed.draws.other_rates:
            return (
                "the two sides draw random numbers in other shapes, so those could not be replayed"
            )
        if gap.is_doubt:
            return "the migrated code computes the original's value too, and may read it otherwise"
        return (
            "in one step alone, rounding may have tipped a ReLU or a maximum"
            * self._may_have_tipped(gap)
        )

    def _may_have_tipped(self, gap: Gap) -> bool:
        gaps = self._following.gaps
        steps = {each.clock for each in gaps if each.stage is not Stage.UPDATE}
        is_slight = all(
            each.error < LARGEST_ROUNDING and each.stage is not Stage.READ for each in gaps
        )
        is_rare = len(steps) * _STEPS_PER_TIPPING <= self._leader.summary.judged
        return gap.stage is Stage.GRADIENT and gap.factor is None and is_slight and is_rare

    def _other_length(self) -> str:
        """Past the updates that are judged, their number at least has to fit."""
        old, follower = self._leader.summary, self._following.follower
        if old.judged == old.updates or self._leader.stopped:
            return ""
        expected = old.updates * len(follower.updates) / old.judged
        slack = 1 + old.updates / old.judged
        return "the two sides train for other numbers of steps" * (
            abs(follower.summary.updates - expected) > slack * (len(follower.updates) != old.judged)
        )

    def _unread(self) -> Divergence | None:
        unread = self._following.reads.never_read()
        return Divergence(self._old_lines.of(unread[0]), None) if unread else None

    def _what_was_done(self, lockstep: Lockstepped) -> list[str]:
        summary, done = self._leader.summary, []
        if lockstep.pairs:
            again = ", at the start and after each update" * bool(lockstep.updates)
            done.append(
                f"{counted(len(lockstep.pairs), 'variable')} got the original's values{again}"
            )
        if lockstep.draws:
            done.append(f"{counted(lockstep.draws, 'draw')} of random numbers replayed")
        if lockstep.only_old or lockstep.only_new:
            done.append(
                "without a partner: "
                f"{', '.join([*lockstep.only_old, *lockstep.only_new][:_NAMES_SHOWN])}"
            )
        if self._leader.stopped:
            done.append(f"this covers only the first {counted(summary.judged, 'update')}")
        elif summary.judged < summary.updates:
            done.append(
                f"this covers the first {summary.judged} of {summary.updates} updates, and "
                "what follows the last"
            )
        return done
