"""Finds, for each check of the original, the checks of the migrated test that stand for it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from migrator.recording.events import (
    Check,
    ExpectedError,
)
from migrator.verify.compare.by_element import covered_by_pieces
from migrator.verify.compare.checks import (
    Assertion,
    check_fault,
    lost_static_shape,
    respelled,
    steps,
)
from migrator.verify.compare.exceptions import is_about_the_end
from migrator.verify.compare.faults import Fault, Mismatch, Site, site
from migrator.verify.compare.matching import Matching
from migrator.verify.compare.values import Comparer, fingerprint

_MAX_RIVALS = 20


@dataclass(frozen=True, eq=False)
class Suspect:
    """An old check, and the new ones that stand for it if a probe finds them as strong."""

    old: Check
    new: list[Check]
    one_for_one: bool = False
    by_pieces: bool = False


class Counterparts:
    def __init__(
        self,
        checks: Matching[Assertion],
        comparer: Comparer,
        is_steady: Callable[[Assertion], bool],
    ) -> None:
        self._checks, self._comparer, self._is_steady = checks, comparer, is_steady
        checks.pair_by_key(_key, lambda old: is_steady(old) and not _is_opaque(old))
        checks.pair_alike(lambda a, b: steps(a) == steps(b) and self._stands_for(a, b), is_steady)
        checks.pair_alike(self._stands_for, is_steady)
        checks.pair_alike(self._stands_for)
        lost, spare = _conditions(checks.only_old()), _conditions(checks.only_new())
        self.in_pieces = list(covered_by_pieces(lost, spare, comparer, self._stands_for))
        self.suspects = [
            Suspect(old, [new], one_for_one=True)
            for old, new in checks.pairs()
            if isinstance(old, Check) and isinstance(new, Check) and steps(old) != steps(new)
        ]
        self.suspects += [Suspect(old, others, by_pieces=True) for old, others in self.in_pieces]

    def fault(self, old: Assertion, new: Assertion) -> Fault | None:
        return check_fault(old, new, self._comparer, values=self._is_steady(old))

    def _stands_for(self, old: Assertion, new: Assertion) -> bool:
        return not self.fault(old, new)

    def pairs(self) -> Iterator[tuple[Assertion, Assertion]]:
        yield from self._checks.pairs()
        yield from ((old, new) for old, others in self.in_pieces for new in others)

    def mismatches(self, vary_in_count: frozenset[Site], is_eager: bool) -> Iterator[Mismatch]:
        checks, pairs = self._checks, list(self.pairs())
        settled = {old.position for old, _ in pairs}
        used = {new.position for _, new in pairs}
        # `StopIteration` has no message for the pattern that follows an `OutOfRangeError`.
        ends = {
            old.position + 1
            for old, new in pairs
            if is_about_the_end(old) and isinstance(new, ExpectedError) and not new.message
        }
        settled |= {old.position for old in _conditions(checks.old) if old.of_error} & ends
        spare = [new for new in checks.new if new.position not in used]
        made, wanted = Counter(site(old) for old, _ in pairs), Counter(map(site, checks.old))
        for stretch, candidates in checks.gaps():
            olds = [checks.old[i] for i in stretch if checks.old[i].position not in settled]
            news = [checks.new[j] for j in candidates if checks.new[j].position not in used]
            for old, new in zip(olds, [*news, *[None] * len(olds)], strict=False):
                if site(old) in vary_in_count or self._may_go(old, new, is_eager):
                    continue
                if new is None and (count := made[site(old)]):
                    reason = f"{old.name} is made {count} of {wanted[site(old)]} times"
                    yield Mismatch(old, None, Fault(reason))
                else:
                    yield self._lost(old, new, spare)

    def _may_go(self, old: Assertion, new: Assertion | None, is_eager: bool) -> bool:
        """What code asserts while it builds a graph depends on how it is traced."""
        if not (isinstance(old, Check) and (old.while_tracing or (old.of_library and is_eager))):
            return False
        fault = self.fault(old, new) if new else None
        return not fault or not fault.in_text or fault.unproven

    def _lost(self, old: Assertion, new: Assertion | None, spare: list[Assertion]) -> Mismatch:
        """`new` is the check in its place, and `spare` all that stand for no old one."""
        if new is None and isinstance(old, Check) and old.of_error:
            pattern = self._comparer.old.show(old.operands[1])
            reason = f"the message had to match {pattern}, and no longer has to"
            return Mismatch(old, None, Fault(reason, in_text=True, unproven=bool(spare)))
        if not spare:
            gone = Fault(f"{old.name} is no longer made")
            return Mismatch(
                old, None, (isinstance(old, Check) and lost_static_shape(old, None)) or gone
            )
        fault = (self.fault(old, new) if new else None) or respelled(old, new or spare[0])
        if fault.unproven and isinstance(old, Check) and len(spare) <= _MAX_RIVALS:
            rivals = _conditions(spare)
            self.suspects += [Suspect(old, rivals)] if rivals else []  # They may prove weaker.
        return Mismatch(old, new, fault)


def _conditions(checks: Iterable[Assertion]) -> list[Check]:
    return [check for check in checks if isinstance(check, Check)]


def _is_opaque(check: Assertion) -> bool:
    return isinstance(check, Check) and check.not_understood


def _key(check: Assertion) -> Hashable:
    """Equal for two checks that nothing tells apart."""
    if isinstance(check, ExpectedError):
        return repr([check.expected, check.raised, check.pattern, check.message])
    how = check.relation, check.held, check.mirrored, check.handed_down, check.static_shape
    operands = map(fingerprint, check.operands)
    return *how, repr([check.tolerance, check.searched]), *check.origins, *operands
