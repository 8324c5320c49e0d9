"""Aligns the records of two runs of one test, and lists what the second lacks or changed.

The new side may do more than the old. It must make every old assertion, at least as strictly and
on the same values, and must see every value that the old side used.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass

from migrator.recorder.protocol import ASSERTION_OP
from migrator.verify.checks import Fault, check_fault
from migrator.verify.matching import Matching
from migrator.verify.model import Tolerance
from migrator.verify.recording import Record, TestRun
from migrator.verify.values import Comparer, Difference, Values, fingerprint

Site = tuple[Hashable, ...]


@dataclass(frozen=True)
class Mismatch:
    old: Record
    new: Record | None
    fault: Fault
    unread: bool = False  # The new side never reads the value, so nothing says that it changed.


@dataclass(frozen=True)
class Unsteady:
    """The places at which the baseline disagrees with itself."""

    in_value: frozenset[Site] = frozenset()
    in_count: frozenset[Site] = frozenset()

    def __or__(self, other: "Unsteady") -> "Unsteady":
        return Unsteady(self.in_value | other.in_value, self.in_count | other.in_count)

    def __bool__(self) -> bool:
        return bool(self.in_value or self.in_count)


def site(event: Record) -> Site:
    return event["kind"], event["path"], event["line"], *event["via"], None, *event.get("part", ())


class Alignment:
    def __init__(
        self,
        old: TestRun,
        new: TestRun,
        tolerances: Mapping[str, Tolerance],
        unsteady: Unsteady | None = None,
    ) -> None:
        self.unsteady = unsteady or Unsteady()
        self._old_events, self._new_events = old.events(), new.events()
        for events in (self._old_events, self._new_events):
            for position, event in enumerate(events):
                event["position"] = position
        self._new_ran_session = "session-run" in new.used
        self._fetches = self._matching("fetch")
        self._comparer = Comparer(Values(old.values_file), Values(new.values_file), tolerances)
        fetched = {(event["value"] or {}).get("dtype", "") for event in self._fetches.old}
        self._operands = self._comparer.for_values_made_from(fetched)
        self._checks = self._matching("check", "raises")
        found = [*self._check_mismatches(), *self._catch_mismatches(), *self._fetch_mismatches()]
        self.mismatches = sorted(found, key=lambda each: (each.unread, each.old["position"]))

    def _matching(self, *kinds: str) -> Matching:
        old = [event for event in self._old_events if event["kind"] in kinds]
        return Matching(old, [event for event in self._new_events if event["kind"] in kinds])

    def _is_steady(self, event: Record) -> bool:
        return not self.unsteady or not (
            site(event) in self.unsteady.in_value or site(event) in self.unsteady.in_count
        )

    @property
    def compared(self) -> int:
        steps = [m.old[i] for m in (self._checks, self._fetches) for i in m.partner]
        return sum(self._is_steady(step) and _is_evidence(step) for step in steps)

    @property
    def not_compared(self) -> int:
        steps = (*self._checks.old, *self._fetches.old)
        return sum(not self._is_steady(step) and _is_evidence(step) for step in steps)

    def disagreements(self) -> Unsteady:
        """For two runs of the same code: where they differ, and where in how often they came."""
        before, after = Counter(map(site, self._old_events)), Counter(map(site, self._new_events))
        in_value = {site(mismatch.old) for mismatch in self.mismatches}
        in_value.update(_traded(self._fetches, self._fetch_difference))
        in_value.update(_traded(self._checks, self._check_fault))
        return Unsteady(
            frozenset(in_value),
            frozenset(place for place in before if before[place] != after[place]),
        )

    def _check_fault(self, old: Record, new: Record) -> Fault | None:
        return check_fault(old, new, self._operands, values=self._is_steady(old))

    def _check_mismatches(self) -> Iterator[Mismatch]:
        checks = self._checks
        checks.pair_identical(_check_key, self._is_steady)
        checks.pair_alike(lambda old, new: not self._check_fault(old, new), self._is_steady)
        checks.pair_alike(lambda old, new: not self._check_fault(old, new))
        made = Counter(site(checks.old[i]) for i in checks.partner)
        wanted = Counter(map(site, checks.old))
        for stretch, candidates in checks.gaps():
            for i, j in zip(stretch, [*candidates, *[None] * len(stretch)], strict=False):
                old = checks.old[i]
                if site(old) in self.unsteady.in_count:
                    continue
                if j is not None and (fault := self._check_fault(old, checks.new[j])):
                    yield Mismatch(old, checks.new[j], fault)
                elif count := made[site(old)]:
                    reason = f"{old['name']} is made {count} of {wanted[site(old)]} times"
                    yield Mismatch(old, None, Fault(reason))
                else:
                    yield Mismatch(old, None, Fault(f"{old['name']} is no longer made"))

    def _catch_mismatches(self) -> Iterator[Mismatch]:
        """An `except` clause may go, as when a loop becomes a `for`. It may not widen."""
        catches = self._matching("caught")
        catches.pair_alike(lambda old, new: not self._check_fault(old, new))
        for i, j in zip(catches.unmatched_old(), catches.unmatched_new(), strict=False):
            fault = self._check_fault(catches.old[i], catches.new[j])
            if fault and self._is_steady(catches.old[i]):
                yield Mismatch(catches.old[i], catches.new[j], fault)

    def _fetch_difference(self, old: Record, new: Record) -> Difference | None:
        before, after = old["value"], new["value"]
        kinds = [value["dtype"] if value and "dtype" in value else "" for value in (before, after)]
        if kinds[0] != kinds[1]:
            names = [kind or "no value" for kind in kinds]
            return Difference(f"{names[0]} became {names[1]}", before, after)
        return self._comparer.difference(before, after)

    def _fetch_mismatches(self) -> Iterator[Mismatch]:
        fetches = self._fetches

        def alike(old: Record, new: Record) -> bool:
            return _form(old) == _form(new) and not self._fetch_difference(old, new)

        for role in ("value", "effect", "seen"):

            def among(event: Record, role: str = role) -> bool:
                return bool(event["role"] == role) and self._is_steady(event)

            fetches.pair_identical(lambda e: (e["role"], fingerprint(e["value"])), among)
            fetches.pair_identical(lambda event: fingerprint(event["value"]), among)
            fetches.pair_alike(alike, among)
        fetches.pair_alike(lambda a, b: _form(a) == _form(b), lambda e: not self._is_steady(e))
        yield from self._reordered()
        # Two fetches of one value may become one.
        lost = [fetches.old[i] for i in fetches.unmatched_old()]
        again = Matching([event for event in lost if event["role"] != "seen"], fetches.new)
        again.pair_alike(alike)
        merged = {fingerprint(again.old[i]["value"]) for i in again.partner}
        merged |= {fingerprint(event["value"]) for event in fetches.new}
        matched_sites = {site(fetches.old[i]) for i in fetches.partner}
        for stretch, candidates in fetches.gaps():
            others: defaultdict[object, list[Record]] = defaultdict(list)
            for j in reversed(candidates):
                others[_form(fetches.new[j])].append(fetches.new[j])
            for i in stretch:
                old = fetches.old[i]
                if old["role"] != "seen" and self._is_steady(old):
                    in_loop = site(old) in matched_sites
                    is_merged = fingerprint(old["value"]) in merged
                    yield from self._lost_fetch(old, others, is_merged, in_loop)

    def _lost_fetch(
        self, old: Record, others: dict[object, list[Record]], merged: bool, in_loop: bool
    ) -> Iterator[Mismatch]:
        """Judges a fetch that has no partner. `others` are the new ones in its place."""
        needed = old["role"] == "value"
        rivals = others.get(_form(old), [])
        if not needed or merged:
            rivals = rivals if rivals and rivals[-1]["role"] != "seen" else []
        elif not rivals:
            rivals = next((each for each in others.values() if each), [])
        if rivals:
            new = rivals.pop()
            if difference := self._fetch_difference(old, new):
                reason = f"a fetched value differs: {difference.summary}"
                yield Mismatch(old, new, Fault(reason, difference))
        elif needed and in_loop:
            yield Mismatch(old, None, Fault("a value is fetched fewer times than it was"))
        elif needed and not merged:
            fault = Fault("the migrated test never reads a value that the original fetched")
            yield Mismatch(old, None, fault, unread=True)
        elif _is_assertion_op(old):
            yield Mismatch(old, None, Fault("an assertion op is no longer run"))
        elif not needed and self._new_ran_session and (in_loop or not merged or _is_op(old)):
            # Eagerly an op runs unfetched. In a graph it does not.
            stand_ins = [each for each in others.values() if each and each[-1]["role"] == "effect"]
            if stand_ins:
                stand_ins[0].pop()
            else:
                reason = "an op is run fewer times" if in_loop else "an op is no longer run"
                yield Mismatch(old, None, Fault(reason))

    def _reordered(self) -> Iterator[Mismatch]:
        """Statements may change places. The values that one statement yields in turn may not."""
        fetches = self._fetches
        by_site = defaultdict(list)
        for i in sorted(fetches.partner):
            old = fetches.old[i]
            # The order of runs whose result is dropped shows, if at all, in later values.
            if not old["unordered"] and old["role"] != "effect" and self._is_steady(old):
                by_site[site(old)].append(i)
        for steps in by_site.values():
            partners = [fetches.partner[i] for i in steps]
            if len({site(fetches.new[j]) for j in partners}) > 1:
                continue
            for i, j in zip(steps, sorted(partners), strict=True):
                old, new = fetches.old[i], fetches.new[j]
                if j != fetches.partner[i] and (difference := self._fetch_difference(old, new)):
                    reason = f"values are fetched in another order: {difference.summary}"
                    yield Mismatch(old, new, Fault(reason, difference))
                    break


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
    if check["kind"] == "raises":
        return repr((check["expected"], check["raised"], check["pattern"]))
    operands = tuple(map(fingerprint, check["operands"]))
    return check["relation"], check["held"], check["shielded"], repr(check["tolerance"]), operands


def _form(fetch: Record) -> tuple[str | None, tuple[int, ...]]:
    value = fetch["value"] or {}
    return value.get("dtype"), tuple(value.get("shape", ()))


def _is_op(fetch: Record) -> bool:
    return _form(fetch)[0] is None


def _is_assertion_op(fetch: Record) -> bool:
    return bool((fetch["value"] or {}).get("name") == ASSERTION_OP)


def _is_evidence(step: Record) -> bool:
    """That an op ran proves nothing, unless it is one that asserts."""
    if step["kind"] != "fetch":
        return True
    return step["role"] != "seen" and (_is_assertion_op(step) or not _is_op(step))
