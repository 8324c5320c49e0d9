"""Aligns the records of two runs of one test, and lists what the second lacks or changed.

The new side may do more than the old. It must make every old claim, at least as strictly and on
the same values, see every value that the old side used, and leave its variables the same.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from migrator.recording.reading import Record, TestRun
from migrator.verify.compare.checks import error_bound
from migrator.verify.compare.counterparts import Counterparts
from migrator.verify.compare.exceptions import is_about_the_end
from migrator.verify.compare.faults import Fault, Mismatch, Site, site
from migrator.verify.compare.fetches import Fetches, is_op
from migrator.verify.compare.losses.device_scopes import lost_devices, lost_gpu_requests
from migrator.verify.compare.losses.gradient_shapes import lost_gradient_shapes
from migrator.verify.compare.losses.modes import lost_passes
from migrator.verify.compare.losses.unknown_shapes import lost_unknown_shapes
from migrator.verify.compare.matching import Matching
from migrator.verify.compare.values import Comparer, RecordedValues, fingerprint
from migrator.verify.compare.variables import guard_mismatches, required_guards, state_mismatches
from migrator.verify.model import Tolerance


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
        for events in (self.old_events, self.new_events):
            for position, event in enumerate(events):
                event["position"] = position
        comparer = Comparer(
            RecordedValues(old.values_file), RecordedValues(new.values_file), tolerances
        )
        self._checks = self._matching("check", "raises")
        self._fetched = self._matching("fetch")
        self._states = self._matching("state")
        self._guards = self._matching("guard")
        ran_session = "session-run" in new.used
        self._guards.old = required_guards(list(self._guards.old), ran_session)
        self._comparer = replace(comparer, noise=_own_tolerance(self._checks.old, comparer))
        dtypes = {
            (event["value"] or {}).get("dtype", "")
            for event in (*self._fetched.old, *self._states.old)
        }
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

        def sides(kind: str) -> tuple[Sequence[Record], Sequence[Record]]:
            matching = self._matching(kind)
            return matching.old, matching.new

        yield from lost_unknown_shapes(*sides("unknown shape"))
        yield from lost_devices(*sides("device"))
        yield from lost_gpu_requests(*sides("GPU request"))
        checks = [*sides("check")[1], *self._guards.new]
        yield from lost_gradient_shapes(*sides("gradient"), checks, self._comparer.new)

    def add(self, *found: Mismatch) -> None:
        """What is sure to differ comes first."""

        def rank(each: Mismatch) -> tuple[bool, int]:
            return each.fault.is_doubt, each.old["position"] if each.old else len(self.old_events)

        self.mismatches = sorted([*self.mismatches, *found], key=rank)

    def _matching(self, *kinds: str) -> Matching:
        old = [event for event in self.old_events if event["kind"] in kinds]
        return Matching(old, [event for event in self.new_events if event["kind"] in kinds])

    def _is_steady(self, event: Record) -> bool:
        return not self.unsteady or not (
            site(event) in self.unsteady.in_value or site(event) in self.unsteady.in_count
        )

    @property
    def _matchings(self) -> tuple[Matching, ...]:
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

    def shared_fetches(self) -> list[tuple[Record, Record]]:
        pairs = [*self._fetched.pairs(), *self._fetches.merged]
        return [(old, new) for old, new in pairs if old["role"] != "effect" and not is_op(old)]

    @property
    def fetches_more(self) -> bool:
        """Whether the migrated test sees a value that the original does not."""
        fetched = self._fetched
        known = {fingerprint(new["value"]) for _, new in fetched.pairs()}
        return any(fingerprint(each["value"]) not in known for each in fetched.new)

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
        decisions, fault_of = self._matching("decision"), self.counterparts.fault
        decisions.old = [old for old in decisions.old if old["on_fetched"]]
        decisions.new = [
            *decisions.new,
            *(self._checks.new[j] for j in self._checks.unmatched_new()),
        ]
        decisions.pair_alike(lambda old, new: not fault_of(old, new))
        spare = [decisions.new[j] for j in decisions.unmatched_new()]
        for old in filter(self._is_steady, (decisions.old[i] for i in decisions.unmatched_old())):
            reason = "an `if` on fetched values is gone, or decides in another way"
            yield Mismatch(old, spare[0] if spare else None, Fault(reason, unproven=True))

    def _catch_mismatches(self) -> Iterator[Mismatch]:
        """An `except` clause may go, as when a loop becomes a `for`. It may not widen."""
        catches = self._matching("caught")
        catches.pair_alike(lambda old, new: not self.counterparts.fault(old, new))
        for i, j in zip(catches.unmatched_old(), catches.unmatched_new(), strict=False):
            fault = self.counterparts.fault(catches.old[i], catches.new[j])
            if fault and self._is_steady(catches.old[i]):
                yield Mismatch(catches.old[i], catches.new[j], fault)
        if not catches.unmatched_old():
            for j in catches.unmatched_new():
                new = catches.new[j]
                is_known = any(old["raised"] == new["raised"] for old in catches.old)
                if not is_known and not is_about_the_end(new):
                    reason = f"only the migrated test goes on after {new['raised'][0]}"
                    yield Mismatch(None, new, Fault(reason, unproven=True))


def _own_tolerance(checks: Sequence[Record], comparer: Comparer) -> float:
    """The largest absolute error that the original itself takes for rounding."""
    allowed = [
        c["tolerance"][1] for c in checks if c.get("relation") == "equal" and "tolerance" in c
    ]
    return float(max([*allowed, *(error_bound(c, comparer) or 0.0 for c in checks)], default=0.0))


def _traded(matching: Matching, differs: Callable[[Record, Record], object]) -> Iterator[Site]:
    """Places that only found their value at another place, as tosses of a coin do."""
    later: defaultdict[Site, list[Record]] = defaultdict(list)
    for new in reversed(matching.new):
        later[site(new)].append(new)
    for i, old in enumerate(matching.old):
        place = site(old)
        twin = later[place].pop() if later[place] else None
        moved = i in matching.partner and site(matching.new[matching.partner[i]]) != place
        if twin and moved and differs(old, twin):
            yield place


def _is_evidence(step: Record) -> bool:
    """That an op ran proves nothing, nor that a variable was left alone."""
    if step["kind"] == "fetch":
        return step["role"] != "seen" and not is_op(step)
    return bool(step.get("changed", True)) and not step.get("while_tracing")
