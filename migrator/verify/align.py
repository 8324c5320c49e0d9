"""Aligns the records of two runs of one test, and lists what the second lacks or changed.

The new side may do more than the old. It must make every old claim, at least as strictly and on
the same values, see every value that the old side used, and leave its variables the same.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from migrator.verify.checks import check_fault, error_bound, respelled, steps
from migrator.verify.errors import is_about_the_end
from migrator.verify.faults import Fault, Mismatch, Site, site
from migrator.verify.fetches import Fetches, is_op
from migrator.verify.matching import Matching
from migrator.verify.model import Tolerance
from migrator.verify.pieces import covered_by_pieces
from migrator.verify.recording import Record, TestRun
from migrator.verify.states import guard_mismatches, required_guards, state_mismatches
from migrator.verify.values import Comparer, Values, fingerprint

_MAX_RIVALS = 20


@dataclass(frozen=True, eq=False)
class Suspect:
    """An old check, and the new ones that stand for it if a probe finds them as strong."""

    old: Record
    new: list[Record]
    one_for_one: bool = False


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
        self.suspects: list[Suspect] = []
        self.mismatches: list[Mismatch] = []
        self.old_events, self.new_events = old.events(), new.events()
        for events in (self.old_events, self.new_events):
            for position, event in enumerate(events):
                event["position"] = position
        self._checks = self._matching("check", "raises")
        self._fetched = self._matching("fetch")
        self._states = self._matching("state")
        self._guards = self._matching("guard")
        ran_session = "session-run" in new.used
        self._guards.old = required_guards(list(self._guards.old), ran_session)
        comparer = Comparer(Values(old.values_file), Values(new.values_file), tolerances)
        self._comparer = replace(comparer, noise=_own_tolerance(self._checks.old, comparer))
        dtypes = {
            (event["value"] or {}).get("dtype", "")
            for event in (*self._fetched.old, *self._states.old)
        }
        self.operands = self._comparer.for_values_made_from(dtypes)
        self._fetches = Fetches(self._fetched, self._comparer, self._is_steady, ran_session)
        self._in_pieces: list[tuple[Record, list[Record]]] = []
        found = [*self._check_mismatches(), *self._catch_mismatches(), *self._fetches.mismatches()]
        found += state_mismatches(self._states, self._comparer, self._is_steady)
        asserts_more = bool(self._checks.unmatched_new())
        found += guard_mismatches(self._guards, self.operands, self._is_steady, asserts_more)
        self.add(*found)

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
        paired += [old for old, _ in self._in_pieces]
        return sum(self._is_steady(step) and _is_evidence(step) for step in paired)

    @property
    def not_compared(self) -> int:
        every = (step for matching in self._matchings for step in matching.old)
        return sum(not self._is_steady(step) and _is_evidence(step) for step in every)

    def paired_checks(self) -> Iterator[tuple[Record, Record]]:
        yield from self._checks.pairs()
        yield from ((old, new) for old, others in self._in_pieces for new in others)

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
        in_value.update(_traded(self._checks, self._check_fault))
        return Unsteady(
            frozenset(in_value),
            frozenset(place for place in before if before[place] != after[place]),
        )

    def _check_fault(self, old: Record, new: Record) -> Fault | None:
        return check_fault(old, new, self.operands, values=self._is_steady(old))

    def _stands_for(self, old: Record, new: Record) -> bool:
        return not self._check_fault(old, new)

    def _check_mismatches(self) -> Iterator[Mismatch]:
        checks = self._checks
        checks.pair_identical(
            _check_key, lambda e: self._is_steady(e) and "not_understood" not in e
        )
        checks.pair_alike(
            lambda a, b: steps(a) == steps(b) and self._stands_for(a, b), self._is_steady
        )
        checks.pair_alike(self._stands_for, self._is_steady)
        checks.pair_alike(self._stands_for)
        self.suspects = [Suspect(a, [b], True) for a, b in checks.pairs() if steps(a) != steps(b)]
        # `StopIteration` has no message for the pattern that followed `OutOfRangeError`.
        ended = {
            old["position"] + 1
            for old, new in checks.pairs()
            if is_about_the_end(old) and not new["message"]
        }
        lost = [checks.old[i] for i in checks.unmatched_old()]
        spare = [checks.new[j] for j in checks.unmatched_new()]
        self._in_pieces = list(covered_by_pieces(lost, spare, self.operands, self._stands_for))
        self.suspects += [Suspect(old, others) for old, others in self._in_pieces]
        settled = {old["position"] for old, _ in self._in_pieces}
        settled |= {
            old["position"] for old in lost if old["position"] in ended and "of_error" in old
        }
        used = {new["position"] for _, others in self._in_pieces for new in others}
        spare = [new for new in spare if new["position"] not in used]
        made = Counter(site(old) for old, _ in self.paired_checks())
        wanted = Counter(map(site, checks.old))
        for stretch, candidates in checks.gaps():
            olds = [checks.old[i] for i in stretch if checks.old[i]["position"] not in settled]
            news = [checks.new[j] for j in candidates if checks.new[j]["position"] not in used]
            for old, new in zip(olds, [*news, *[None] * len(olds)], strict=False):
                if site(old) in self.unsteady.in_count:
                    continue
                if new is None and (count := made[site(old)]):
                    reason = f"{old['name']} is made {count} of {wanted[site(old)]} times"
                    yield Mismatch(old, None, Fault(reason))
                else:
                    yield self._lost_check(old, new, spare)

    def _lost_check(self, old: Record, new: Record | None, spare: list[Record]) -> Mismatch:
        """`new` is the check in its place, and `spare` all that stand for no old one."""
        if new is None and "of_error" in old:
            pattern = self._comparer.old.show(old["operands"][1])
            reason = f"the message had to match {pattern}, and no longer has to"
            return Mismatch(old, None, Fault(reason, in_text=True, unproven=bool(spare)))
        if not spare:
            return Mismatch(old, None, Fault(f"{old['name']} is no longer made"))
        fault = (self._check_fault(old, new) if new else None) or respelled(old, new or spare[0])
        rivals = [each for each in spare if each["kind"] == "check"]
        if fault.unproven and old["kind"] == "check" and 0 < len(rivals) <= _MAX_RIVALS:
            self.suspects.append(Suspect(old, rivals))  # A probe may show that they are weaker.
        return Mismatch(old, new, fault)

    def _catch_mismatches(self) -> Iterator[Mismatch]:
        """An `except` clause may go, as when a loop becomes a `for`. It may not widen."""
        catches = self._matching("caught")
        catches.pair_alike(self._stands_for)
        for i, j in zip(catches.unmatched_old(), catches.unmatched_new(), strict=False):
            fault = self._check_fault(catches.old[i], catches.new[j])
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


def _check_key(check: Record) -> Hashable:
    """Equal for two checks that nothing tells apart."""
    if check["kind"] == "raises":
        return repr([check[key] for key in ("expected", "raised", "pattern", "message")])
    details = ("relation", "held", "tolerance", "origins", "mirrored", "searched", "handed_down")
    return repr([check.get(key) for key in details]), tuple(map(fingerprint, check["operands"]))


def _is_evidence(step: Record) -> bool:
    """That an op ran proves nothing, nor that a variable was left alone."""
    if step["kind"] == "fetch":
        return step["role"] != "seen" and not is_op(step)
    return bool(step.get("changed", True))
