"""Requires of the migrated test every value that the original fetched and used."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from migrator.recording.events import (
    Fetch,
)
from migrator.verify.compare.faults import Fault, Mismatch, site
from migrator.verify.compare.matching import Matching
from migrator.verify.compare.values import Comparer, Difference, fingerprint, form


class Fetches:
    def __init__(
        self,
        matching: Matching[Fetch],
        comparer: Comparer,
        is_steady: Callable[[Fetch], bool],
        new_ran_session: bool,
    ) -> None:
        self.merged: list[tuple[Fetch, Fetch]] = []  # Old fetches that share a new one.
        self._matching = matching
        self._comparer = comparer
        self._is_steady = is_steady
        self._new_ran_session = new_ran_session

    def difference(self, old: Fetch, new: Fetch) -> Difference | None:
        comparer = (
            replace(self._comparer, any_order=True) if old.place.unordered else self._comparer
        )
        return comparer.difference_as_read(old.value, new.value)

    def mismatches(self) -> Iterator[Mismatch]:
        fetches = self._matching

        def alike(old: Fetch, new: Fetch) -> bool:
            return _form(old) == _form(new) and not self.difference(old, new)

        for role in ("value", "effect", "seen"):

            def among(event: Fetch, role: str = role) -> bool:
                return event.role == role and self._is_steady(event)

            fetches.pair_by_key(lambda e: (e.role, fingerprint(e.value)), among)
            fetches.pair_by_key(lambda event: fingerprint(event.value), among)
            fetches.pair_alike(alike, among)
        fetches.pair_alike(lambda a, b: _form(a) == _form(b), lambda e: not self._is_steady(e))
        yield from self._reordered()
        # Two fetches of one value may become one.
        lost = fetches.only_old()
        again = Matching([event for event in lost if event.role != "seen"], fetches.new)
        again.pair_alike(alike)
        merged = {fingerprint(again.old[i].value) for i in again.partner}
        self.merged = [(again.old[i], again.new[j]) for i, j in again.partner.items()]
        merged |= {fingerprint(event.value) for event in fetches.new}
        matched_sites = {site(fetches.old[i]) for i in fetches.partner}
        for stretch, candidates in fetches.gaps():
            others: defaultdict[object, list[Fetch]] = defaultdict(list)
            for j in reversed(candidates):
                others[_form(fetches.new[j])].append(fetches.new[j])
            for i in stretch:
                old = fetches.old[i]
                if old.role != "seen" and self._is_steady(old):
                    in_loop = site(old) in matched_sites
                    is_merged = fingerprint(old.value) in merged
                    yield from self._lost_fetch(old, others, is_merged, in_loop)

    def _lost_fetch(
        self, old: Fetch, others: dict[object, list[Fetch]], merged: bool, in_loop: bool
    ) -> Iterator[Mismatch]:
        """Judges a fetch that has no partner. `others` are the new ones in its place."""
        needed = old.role == "value"
        rivals = others.get(_form(old), [])
        if not needed or merged:
            rivals = rivals if rivals and rivals[-1].role != "seen" else []
        elif not rivals:
            rivals = next((each for each in others.values() if each), [])
        if rivals:
            new = rivals.pop()
            if difference := self.difference(old, new):
                reason = f"a fetched value differs: {difference.summary}"
                is_unrelated = new.role == "seen" and _form(old) != _form(new)
                yield Mismatch(old, new, Fault(reason, difference, unproven=is_unrelated))
        elif needed and in_loop:
            yield Mismatch(old, None, Fault("a value is fetched fewer times than it was"))
        elif needed and not merged:
            reason = "the migrated test never reads a value that the original fetched"
            yield Mismatch(old, None, Fault(reason, unproven=True))
        elif not needed and self._new_ran_session and (in_loop or not merged or is_op(old)):
            # Eagerly an op runs unfetched. In a graph it does not.
            stand_ins = [each for each in others.values() if each and each[-1].role == "effect"]
            if stand_ins:
                stand_ins[0].pop()
            else:
                reason = "an op is run fewer times" if in_loop else "an op is no longer run"
                yield Mismatch(old, None, Fault(reason))

    def _reordered(self) -> Iterator[Mismatch]:
        """Statements may change places. The values that one statement yields in turn may not."""
        fetches = self._matching
        by_site = defaultdict(list)
        for i in sorted(fetches.partner):
            old = fetches.old[i]
            # The order of runs whose result is dropped shows, if at all, in later values.
            if not old.place.unordered and old.role != "effect" and self._is_steady(old):
                by_site[site(old)].append(i)
        for steps in by_site.values():
            partners = [fetches.partner[i] for i in steps]
            if len({site(fetches.new[j]) for j in partners}) > 1:
                continue
            for i, j in zip(steps, sorted(partners), strict=True):
                old, new = fetches.old[i], fetches.new[j]
                if j != fetches.partner[i] and (difference := self.difference(old, new)):
                    reason = f"values are fetched in another order: {difference.summary}"
                    yield Mismatch(old, new, Fault(reason, difference))
                    break


def _form(fetch: Fetch) -> tuple[str, tuple[int, ...]]:
    return form(fetch.value)


def is_op(fetch: Fetch) -> bool:
    return not _form(fetch)[0]
