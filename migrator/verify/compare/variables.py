"""Compares what two runs did besides fetching: the variables' last values, and assertion ops."""

from collections.abc import Callable, Iterator

from migrator.recording.events import (
    AssertOp,
    FinalValue,
)
from migrator.recording.values import Value
from migrator.verify.compare.faults import Fault, Mismatch, site
from migrator.verify.compare.matching import Matching
from migrator.verify.compare.values import Comparer, fingerprint, form


def state_mismatches(
    states: Matching[FinalValue], comparer: Comparer, is_steady: Callable[[FinalValue], bool]
) -> Iterator[Mismatch]:
    """Variables are told apart by value, since eager execution does not keep names apart."""

    def same(before: Value, after: Value) -> bool:
        return form(before) == form(after) and not comparer.difference(before, after)

    def alike(old: FinalValue, new: FinalValue) -> bool:
        return same(old.value, new.value)

    def must_match(old: FinalValue) -> bool:
        return old.changed and is_steady(old)

    states.pair_by_key(lambda e: (e.changed, fingerprint(e.value)), must_match)
    states.pair_alike(lambda old, new: new.changed and alike(old, new), must_match)
    states.pair_alike(alike, must_match)
    states.pair_alike(lambda a, b: form(a.value) == form(b.value), lambda e: not is_steady(e))
    left = states.only_new()
    for old in filter(must_match, states.only_old()):
        rivals = [new for new in left if form(new.value) == form(old.value)]
        new = min(rivals, key=lambda each: each.name != old.name, default=None)
        if new and (difference := comparer.difference(old.value, new.value)):
            reason = f"the variable {old.name} ends with another value: {difference.summary}"
            yield Mismatch(old, new, Fault(reason, difference))
        else:
            reason = f"no variable ends with the value to which the original changed {old.name}"
            yield Mismatch(old, None, Fault(reason, unproven=True))
    held = [old.value for old in states.old] + [
        e.before_reset for e in states.old if e.before_reset
    ]
    for new in left:
        if new.changed and new.is_tests and not any(same(value, new.value) for value in held):
            reason = f"only the migrated test changes {new.name} to the value that it ends with"
            yield Mismatch(None, new, Fault(reason, unproven=True))


def required_guards(guards: list[AssertOp], new_ran_session: bool) -> list[AssertOp]:
    """Once each. Eagerly a branch may not be taken, and a library may know shapes beforehand."""
    distinct = {(site(g), tuple(map(fingerprint, g.operands))): g for g in guards}
    return [guard for guard in distinct.values() if new_ran_session or not guard.may_go]


def guard_mismatches(
    guards: Matching[AssertOp],
    comparer: Comparer,
    is_steady: Callable[[AssertOp], bool],
    respelled: bool,
) -> Iterator[Mismatch]:
    """`respelled` says that the migrated test makes assertions that could stand for them."""

    def alike(old: AssertOp, new: AssertOp) -> bool:
        pairs = zip(old.operands, new.operands, strict=False)
        return old.name == new.name and not (
            is_steady(old) and any(comparer.difference(*pair) for pair in pairs)
        )

    guards.pair_alike(alike)
    left = guards.only_new()
    for old in guards.only_old():
        new = next((each for each in left if each.name == old.name), None)
        what = "is given other values" if new else "is no longer run"
        reason = f"the assertion op {old.name} {what}"
        yield Mismatch(old, new, Fault(reason, unproven=respelled and not new))
