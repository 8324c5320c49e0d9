"""Finds, for each check of the original, the checks of the migrated test that stand for it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from migrator.recording.reading import Record
from migrator.verify.compare.by_element import covered_by_pieces
from migrator.verify.compare.checks import check_fault, lost_static_shape, respelled, steps
from migrator.verify.compare.exceptions import is_about_the_end
from migrator.verify.compare.faults import Fault, Mismatch, Site, site
from migrator.verify.compare.matching import Matching
from migrator.verify.compare.values import Comparer, fingerprint

_MAX_RIVALS = 20
_DETAILS = (
    "relation",
    "held",
    "tolerance",
    "origins",
    "mirrored",
    "searched",
    "handed_down",
    "static_shape",
)


@dataclass(frozen=True, eq=False)
class Suspect:
    """An old check, and the new ones that stand for it if a probe finds them as strong."""

    old: Record
    new: list[Record]
    one_for_one: bool = False
    by_pieces: bool = False


class Counterparts:
    def __init__(
        self, checks: Matching, comparer: Comparer, is_steady: Callable[[Record], bool]
    ) -> None:
        self._checks, self._comparer, self._is_steady = checks, comparer, is_steady
        checks.pair_identical(_key, lambda old: is_steady(old) and "not_understood" not in old)
        checks.pair_alike(lambda a, b: steps(a) == steps(b) and self._stands_for(a, b), is_steady)
        checks.pair_alike(self._stands_for, is_steady)
        checks.pair_alike(self._stands_for)
        lost = [checks.old[i] for i in checks.unmatched_old()]
        spare = [checks.new[j] for j in checks.unmatched_new()]
        self.in_pieces = list(covered_by_pieces(lost, spare, comparer, self._stands_for))
        self.suspects = [Suspect(a, [b], True) for a, b in checks.pairs() if steps(a) != steps(b)]
        self.suspects += [Suspect(old, others, by_pieces=True) for old, others in self.in_pieces]

    def fault(self, old: Record, new: Record) -> Fault | None:
        return check_fault(old, new, self._comparer, values=self._is_steady(old))

    def _stands_for(self, old: Record, new: Record) -> bool:
        return not self.fault(old, new)

    def pairs(self) -> Iterator[tuple[Record, Record]]:
        yield from self._checks.pairs()
        yield from ((old, new) for old, others in self.in_pieces for new in others)

    def mismatches(self, vary_in_count: frozenset[Site], is_eager: bool) -> Iterator[Mismatch]:
        checks, pairs = self._checks, list(self.pairs())
        settled = {old["position"] for old, _ in pairs}
        used = {new["position"] for _, new in pairs}
        # `StopIteration` has no message for the pattern that follows an `OutOfRangeError`.
        ends = {a["position"] + 1 for a, b in pairs if is_about_the_end(a) and not b["message"]}
        settled |= {old["position"] for old in checks.old if "of_error" in old} & ends
        spare = [new for new in checks.new if new["position"] not in used]
        made, wanted = Counter(site(old) for old, _ in pairs), Counter(map(site, checks.old))
        for stretch, candidates in checks.gaps():
            olds = [checks.old[i] for i in stretch if checks.old[i]["position"] not in settled]
            news = [checks.new[j] for j in candidates if checks.new[j]["position"] not in used]
            for old, new in zip(olds, [*news, *[None] * len(olds)], strict=False):
                if site(old) in vary_in_count or self._may_go(old, new, is_eager):
                    continue
                if new is None and (count := made[site(old)]):
                    reason = f"{old['name']} is made {count} of {wanted[site(old)]} times"
                    yield Mismatch(old, None, Fault(reason))
                else:
                    yield self._lost(old, new, spare)

    def _may_go(self, old: Record, new: Record | None, is_eager: bool) -> bool:
        """What code asserts while it builds a graph depends on how it is traced."""
        if not (old.get("while_tracing") or (old.get("of_library") and is_eager)):
            return False
        fault = self.fault(old, new) if new else None
        return not fault or not fault.in_text or fault.unproven

    def _lost(self, old: Record, new: Record | None, spare: list[Record]) -> Mismatch:
        """`new` is the check in its place, and `spare` all that stand for no old one."""
        if new is None and "of_error" in old:
            pattern = self._comparer.old.show(old["operands"][1])
            reason = f"the message had to match {pattern}, and no longer has to"
            return Mismatch(old, None, Fault(reason, in_text=True, unproven=bool(spare)))
        if not spare:
            gone = Fault(f"{old['name']} is no longer made")
            return Mismatch(old, None, lost_static_shape(old, None) or gone)
        fault = (self.fault(old, new) if new else None) or respelled(old, new or spare[0])
        if fault.unproven and old["kind"] == "check" and len(spare) <= _MAX_RIVALS:
            rivals = [each for each in spare if each["kind"] == "check"]
            self.suspects += [Suspect(old, rivals)] if rivals else []  # They may prove weaker.
        return Mismatch(old, new, fault)


def _key(check: Record) -> Hashable:
    """Equal for two checks that nothing tells apart."""
    if check["kind"] == "raises":
        return repr([check[key] for key in ("expected", "raised", "pattern", "message")])
    return repr([check.get(key) for key in _DETAILS]), tuple(map(fingerprint, check["operands"]))
