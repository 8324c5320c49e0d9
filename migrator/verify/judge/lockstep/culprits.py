"""Names the first place where a rewrite parts from its original, and the likely cause."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from migrator.recording.events import Event, Place
from migrator.recording.lockstep import INPUTS, Drawn, Inner, Weight
from migrator.verify.compare.draws import PairedDraws
from migrator.verify.compare.lockstep.gaps import Gap, Stage
from migrator.verify.compare.lockstep.initializers import Starts, other_start
from migrator.verify.compare.lockstep.plan import Plan
from migrator.verify.compare.lockstep.training import Training
from migrator.verify.judge.scripts.source_lines import ScriptLines, in_words
from migrator.verify.model import Culprit, Divergence, Observation, Part


@dataclass(frozen=True)
class Blame:
    culprit: Culprit
    reason: str
    divergence: Divergence


class Culprits:
    def __init__(self, plan: Plan, survey: Training, old: ScriptLines, new: ScriptLines) -> None:
        self._plan, self._survey, self._lines = plan, survey, (old, new)

    def _seen(
        self, side: int, place: Place | None, what: str, value: str = ""
    ) -> Observation | None:
        is_known = place is not None and place.line
        return (
            replace(self._lines[side].at(place, what), value=value) if place and is_known else None
        )

    def _blame(
        self,
        culprit: tuple[Part, str, int | None],
        places: tuple[Place | None, Place | None],
        values: tuple[str, str],
        reason: str,
        cause: str,
    ) -> Blame:
        old, new = (self._seen(side, places[side], culprit[0], values[side]) for side in (0, 1))
        text = f"{reason}; {cause}" if cause else reason
        return Blame(Culprit(*culprit, old, new, cause), text, Divergence(old, new))

    def without_partner(self) -> Iterator[Blame]:
        """The variables that a side trains or changes, and that the other lacks."""
        pairing = self._plan.pairing
        olds = _that_matter(pairing.only_old, self._plan.leader)
        news = _that_matter(pairing.only_new, self._survey)
        if olds or news:
            old, new = (next(iter(side), None) for side in (olds, news))
            reason = "; ".join(
                f"{who} {', '.join(map(_with_shape, side[:4]))}{', ...' * bool(side[4:])}"
                for who, side in (
                    ("only the original has", olds),
                    ("only the migrated code has", news),
                )
                if side
            )
            name = (olds or news)[0].name
            places = _place(old), _place(new)
            values = (_with_shape(old) if old else "", _with_shape(new) if new else "")
            yield self._blame((Part.VARIABLE, name, None), places, values, reason, "")

    @property
    def has_as_many_weights(self) -> bool:
        pairing = self._plan.pairing
        sides = (pairing.only_old, pairing.only_new)
        return (
            len({sum(math.prod(each.shape) for each in side if each.trainable) for side in sides})
            == 1
        )

    def hidden_by_copying(self, old: Starts, new: Starts) -> Iterator[Blame]:
        leader = self._plan.leader
        for link in self._plan.pairing.links:
            name, places = link.old_name, (link.old[0].place, link.new.place)
            if found := other_start(link, self._plan.state(link, 0), old, new):
                reason = f"{name} started as {found[0]}, and {link.new.name} starts as {found[1]}"
                yield self._blame(
                    (Part.INITIALIZER, name, None),
                    places,
                    found,
                    reason,
                    "it has another initializer",
                )
            # Beside others that are trained, one that is not means the same either way.
            is_idle = leader.summary.changing and link.old[0].number not in leader.summary.changing
            if link.old[0].trainable != link.new.trainable and not (
                is_idle and link.old[0].trainable
            ):
                words = ("trainable", "not trainable")[:: 1 if link.old[0].trainable else -1]
                reason = f"{name} was {words[0]}, and {link.new.name} is {words[1]}"
                yield self._blame(
                    (Part.VARIABLE, name, None), places, (words[0], words[1]), reason, ""
                )

    def of_gap(
        self, gap: Gap, inner: tuple[Inner, Inner | None] | None, draws: PairedDraws
    ) -> Blame:
        when = f"at update {gap.clock}" if gap.clock else "before any update"
        what = {Stage.READ: gap.name, Stage.GRADIENT: f"the gradient of {gap.name}"}.get(
            gap.stage, f"the update of {gap.name}"
        )
        values = (_shown(gap.old), _shown(gap.new)) if gap.index is not None else ("", "")
        element = f" at {list(gap.index)}" if gap.index else ""
        how = gap.summary or f"{values[0]} became {values[1]}{element}"
        reason = f"{when}, from the same weights, {what} differs: {how}"
        places = gap.old_place, gap.new_place
        blame = self._blame(
            (Part(gap.stage), gap.name, gap.clock), places, values, reason, _cause(gap)
        )
        error = abs(gap.new - gap.old) if gap.index is not None else math.nan
        divergence = replace(
            blame.divergence,
            index=gap.index,
            old_element=values[0],
            new_element=values[1],
            error=error if math.isfinite(error) else None,
        )
        if gap.stage is not Stage.UPDATE or (not gap.summary and not self._is_trained(gap)):
            blame = (
                self._of_draws(gap, draws, reason) or self._of_inner(gap, inner, reason) or blame
            )
        return replace(blame, divergence=divergence)

    def _is_trained(self, gap: Gap) -> bool:
        return any(
            link.old_name == gap.name and link.old[0].trainable for link in self._plan.pairing.links
        )

    def _of_inner(
        self, gap: Gap, found: tuple[Inner, Inner | None] | None, reason: str
    ) -> Blame | None:
        if found is None:
            return None
        old, new = found
        name = (new and new.within) or old.within or old.name
        places, values = (
            (old.place, _place(new)),
            (_figures(old), _figures(new) if new else ""),
        )
        seen = [self._seen(side, places[side], "") for side in (0, 1)]
        where = ", now ".join(in_words(each) for each in seen if each)
        if old.name in INPUTS:
            cause = f"the model is given other input ({where})"
            return self._blame((Part.READ, "input", gap.clock), places, values, reason, cause)
        cause = f"on equal input, the first value to differ is that of {name} ({where})"
        return self._blame((Part.LAYER, name, gap.clock), places, values, reason, cause)

    def _of_draws(self, gap: Gap, draws: PairedDraws, reason: str) -> Blame | None:
        def is_in_time(drawn: Drawn) -> bool:
            return abs(drawn.clock - gap.clock) <= 1

        old: Drawn | None
        new: Drawn | None
        if rates := [pair for pair in draws.other_rates if is_in_time(pair[0])]:
            old, new = rates[0]
            cause = f"the rate of dropout was {old.rate:.4g}, and is {new.rate:.4g}"
        else:
            old, new = (
                next(filter(is_in_time, side), None) for side in (draws.only_old, draws.only_new)
            )
            told = (("the original", old), ("the migrated code", new))
            cause = ", and ".join(f"only {who} draws {_draw(each)}" for who, each in told if each)
        if not cause:
            return None
        places, values = (_place(old), _place(new)), (_draw(old), _draw(new))
        return self._blame(
            (Part.RANDOM, "random numbers", gap.clock), places, values, reason, cause
        )


def _place(event: Event | None) -> Place | None:
    return event.place if event else None


def _that_matter(weights: Sequence[Weight], training: Training) -> list[Weight]:
    """Not a single number such as a learning rate, which an optimizer may now keep."""
    changing = (each for each in weights if each.number in training.summary.changing)
    return [each for each in changing if each.trainable or math.prod(each.shape) > 1]


def _with_shape(weight: Weight) -> str:
    return f"{weight.name} {weight.shape}"


def _shown(element: object) -> str:
    return f"{element:.7g}" if isinstance(element, float) else str(element)


def _figures(inner: Inner) -> str:
    size = max(inner.size, 1)
    return (
        f"{inner.size} values with mean {inner.sums[0] / size:.6g} and RMS "
        f"{(inner.sums[2] / size) ** 0.5:.6g}"
    )


def _draw(drawn: Drawn | None) -> str:
    if drawn is None:
        return ""
    kind = drawn.name if drawn.rate is None else f"dropout at rate {drawn.rate:.4g}"
    return f"{kind} of shape {drawn.shape} at {drawn.place}"


def _cause(gap: Gap) -> str:
    if gap.summary or gap.stage is Stage.READ:
        return ""
    scaled = f"it is {gap.factor:.4g} times the original's" if gap.factor is not None else ""
    if gap.stage is Stage.GRADIENT:
        return (
            f"{scaled}, as with another reduction of the loss or other clipping"
            if scaled
            else ("look for a term of the loss, clipping or a stopped gradient")
        )
    if scaled:
        return f"{scaled}, as with another learning rate, schedule or decay"
    return "look at the optimizer's arguments, such as epsilon and momentum, or those of an average"
