"""Aligns the records of two runs of one test, and lists what the second lacks or changed.

The new side may do more than the old. It must make every old claim, at least as strictly and on
the same values, see every value that the old side used, and leave its variables the same.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

from migrator.recording.events import (
    AssertOp,
    CaughtError,
    Check,
    Decision,
    DeviceScope,
    Event,
    ExpectedError,
    Fetch,
    FinalValue,
    GpuRequest,
    GradientCheck,
    UnknownShape,
)
from migrator.recording.reading import TestRun
from migrator.verify.compare.checks import Assertion, error_bound
from migrator.verify.compare.counterparts import Counterparts
from migrator.verify.compare.exceptions import is_about_the_end
from migrator.verify.compare.faults import Fault, Mismatch, Site, site
from migrator.verify.compare.fetches import Fetches, is_op
from migrator.verify.compare.losses.device_scopes import lost_devices, lost_gpu_requests
from migrator.verify.compare.losses.gradient_shapes import lost_gradient_shapes
from migrator.verify.compare.losses.modes import lost_passes
from migrator.verify.compare.losses.unknown_shapes import lost_unknown_shapes
from migrator.verify.compare.matching import Matching
from migrator.verify.compare.values import Comparer, RecordedValues, fingerprint, form
from migrator.verify.compare.variables import guard_mismatches, required_guards, state_mismatches
from migrator.verify.model import Tolerance

E = TypeVar("E", bound=Event)


@dataclass(frozen=True)
class Unsteady:
    """The places at which the baseline disagrees with itself."""

    in_value: frozenset[Site] = frozenset()
    in_count: frozenset[Site] = frozenset()

    def __or__(self, other: "Unsteady") -> "Unsteady":
        return Unsteady(self.in_value | other.in_value, self.in_count | other.in_count)

    def __bool__(self) -> bool:
        return bool(self.in_value or self.in_count)


class Alignment:
    def __init__(
        self,
        old: TestRun,
        new: TestRun,
        tolerances: Mapping[str, Tolerance],
        unsteady: Unsteady | None = None,
    ) -> None:
        self.unsteady = unsteady or Unsteady()
        self.mismatches: list[Mismatch] = []
        self.old_events, self.new_events = old.events(), new.events()
        comparer = Comparer(
            RecordedValues(old.values_file), RecordedValues(new.values_file), tolerances
        )
        self._checks: Matching[Assertion] = self._matching(Check, ExpectedError)
        self._fetched = self._matching(Fetch)
        self._states = self._matching(FinalValue)
        self._guards = self._matching(AssertOp)
        ran_session = "session-run" in new.passes.used
        self._guards.old = required_guards(list(self._guards.old), ran_session)
        self._comparer = replace(comparer, noise=_own_tolerance(self._checks.old, comparer))
        dtypes = {form(e.value)[0] for side in (self._fetched, self._states) for e in side.old}
        self.operands = self._comparer.for_values_made_from(dtypes)
        self._fetches = Fetches(self._fetched, self._comparer, self._is_steady, ran_session)
        self.counterparts = Counterparts(self._checks, self.operands, self._is_steady)
        found = [*self.counterparts.mismatches(self.unsteady.in_count, is_eager=not ran_session)]
        found += [
            *self._catch_mismatches(),
            *self._decision_mismatches(),
            *self._fetches.mismatches(),
        ]
        found += state_mismatches(self._states, self._comparer, self._is_steady)
        asserts_more = bool(self._checks.unmatched_new())
        found += guard_mismatches(self._guards, self.operands, self._is_steady, asserts_more)
        found += lost_passes(old, new, self.old_events, self.new_events)
        self.add(*found, *self._losses())

    def _losses(self) -> Iterator[Mismatch]:
        """What the original exercised besides its checks, and the migrated test does not."""

        def sides(kind: type[E]) -> tuple[Sequence[E], Sequence[E]]:
            matching = self._matching(kind)
            return matching.old, matching.new

        yield from lost_unknown_shapes(*sides(UnknownShape))
        yield from lost_devices(*sides(DeviceScope))
        yield from lost_gpu_requests(*sides(GpuRequest))
        checks: list[Check | AssertOp] = [*sides(Check)[1], *self._guards.new]
        yield from lost_gradient_shapes(*sides(GradientCheck), checks, self._comparer.new)

    def add(self, *found: Mismatch) -> None:
        """What is sure to differ comes first."""

        def rank(each: Mismatch) -> tuple[bool, int]:
            return each.fault.is_doubt, each.old.position if each.old else len(self.old_events)

        self.mismatches = sorted([*self.mismatches, *found], key=rank)

    def _matching(self, *kinds: type[E]) -> Matching[E]:
        """Of just these classes, without those that extend them."""
        sides = (self.old_events, self.new_events)
        old, new = ([cast(E, e) for e in side if type(e) in kinds] for side in sides)
        return Matching(old, new)

    def _is_steady(self, event: Event) -> bool:
        return not self.unsteady or not (
            site(event) in self.unsteady.in_value or site(event) in self.unsteady.in_count
        )

    @property
    def _matchings(self) -> tuple[Matching[Any], ...]:
        return self._checks, self._fetched, self._states, self._guards

    @property
    def compared(self) -> int:
        paired = [m.old[i] for m in self._matchings for i in m.partner]
        paired += [old for old, _ in self.counterparts.in_pieces]
        return sum(self._is_steady(step) and _is_evidence(step) for step in paired)

    @property
    def not_compared(self) -> int:
        every = (step for matching in self._matchings for step in matching.old)
        return sum(not self._is_steady(step) and _is_evidence(step) for step in every)

    @property
    def compared_in_part(self) -> int:
        return len(self._comparer.old.compared_in_part)

    def shared_fetches(self) -> list[tuple[Fetch, Fetch]]:
        pairs = [*self._fetched.pairs(), *self._fetches.merged]
        return [(old, new) for old, new in pairs if old.role != "effect" and not is_op(old)]

    @property
    def fetches_more(self) -> bool:
        """Whether the migrated test sees a value that the original does not."""
        fetched = self._fetched
        known = {fingerprint(new.value) for _, new in fetched.pairs()}
        return any(fingerprint(each.value) not in known for each in fetched.new)

    def disagreements(self) -> Unsteady:
        """For two runs of the same code: where they differ, and where in how often they came."""
        before, after = Counter(map(site, self.old_events)), Counter(map(site, self.new_events))
        in_value = {site(each.old) for each in self.mismatches if each.old}
        in_value.update(_traded(self._fetched, self._fetches.difference))
        in_value.update(_traded(self._checks, self.counterparts.fault))
        return Unsteady(
            frozenset(in_value),
            frozenset(place for place in before if before[place] != after[place]),
        )

    def _decision_mismatches(self) -> Iterator[Mismatch]:
        """An `if` on fetched values can be a check, as when it collects what is wrong."""
        found, fault_of = self._matching(Decision), self.counterparts.fault
        decisions: Matching[Assertion] = Matching(
            [old for old in found.old if old.on_fetched], [*found.new, *self._checks.only_new()]
        )
        decisions.pair_alike(lambda old, new: not fault_of(old, new))
        spare = decisions.only_new()
        for old in filter(self._is_steady, decisions.only_old()):
            reason = "an `if` on fetched values is gone, or decides in another way"
            yield Mismatch(old, spare[0] if spare else None, Fault(reason, unproven=True))

    def _catch_mismatches(self) -> Iterator[Mismatch]:
        """An `except` clause may go, as when a loop becomes a `for`. It may not widen."""
        catches = self._matching(CaughtError)
        catches.pair_alike(lambda old, new: not self.counterparts.fault(old, new))
        for i, j in zip(catches.unmatched_old(), catches.unmatched_new(), strict=False):
            fault = self.counterparts.fault(catches.old[i], catches.new[j])
            if fault and self._is_steady(catches.old[i]):
                yield Mismatch(catches.old[i], catches.new[j], fault)
        if not catches.unmatched_old():
            for j in catches.unmatched_new():
                new = catches.new[j]
                is_known = any(old.raised == new.raised for old in catches.old)
                if not is_known and not is_about_the_end(new):
                    reason = f"only the migrated test goes on after {new.raised[0]}"
                    yield Mismatch(None, new, Fault(reason, unproven=True))


def _own_tolerance(assertions: Sequence[Assertion], comparer: Comparer) -> float:
    """The largest absolute error that the original itself takes for rounding."""
    checks = [each for each in assertions if isinstance(each, Check)]
    allowed = [c.tolerance[1] for c in checks if c.relation == "equal" and c.tolerance]
    return float(max([*allowed, *(error_bound(c, comparer) or 0.0 for c in checks)], default=0.0))


def _traded(matching: Matching[E], differs: Callable[[E, E], object]) -> Iterator[Site]:
    """Places that only found their value at another place, as tosses of a coin do."""
    later: defaultdict[Site, list[E]] = defaultdict(list)
    for new in reversed(matching.new):
        later[site(new)].append(new)
    for i, old in enumerate(matching.old):
        place = site(old)
        twin = later[place].pop() if later[place] else None
        moved = i in matching.partner and site(matching.new[matching.partner[i]]) != place
        if twin and moved and differs(old, twin):
            yield place


def _is_evidence(step: Event) -> bool:
    """That an op ran proves nothing, nor that a variable was left alone."""
    if isinstance(step, Fetch):
        return step.role != "seen" and not is_op(step)
    if isinstance(step, FinalValue):
        return step.changed
    return not (isinstance(step, Check) and step.while_tracing)
