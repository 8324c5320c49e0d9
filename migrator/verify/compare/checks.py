"""Decides whether one claim says as much as another."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from migrator.recording.events import INFERRED, Check, ExpectedError, Origin
from migrator.recording.values import Opaque, Value
from migrator.verify.compare.exceptions import exception_fault, pattern_fault, searched_fault
from migrator.verify.compare.faults import Fault, doubt
from migrator.verify.compare.values import (
    Comparer,
    Difference,
    ValuesNotKept,
    holds_numbers,
    leaves,
)

# `assertLess(error, 1e-4)` is a tolerance by another name; the error itself is rounding noise.
LARGEST_ERROR_BOUND = 0.01

_SYMMETRIC = {"equal", "unequal", "each unequal", "some equal", "is", "is not"}
_ORDERINGS = {"less", "at most", "some less", "some at most"}
_STRICTER = {"at most": "less", "unequal": "each unequal"}
_SLACK = 1.01  # Lets a default `rtol` ride along with an unchanged `atol`.


Assertion = Check | ExpectedError


def check_fault(
    old: Assertion, new: Assertion, comparer: Comparer, *, values: bool
) -> Fault | None:
    """With `values` off, only the kind of check and its strictness count."""
    if isinstance(old, ExpectedError) and isinstance(new, ExpectedError):
        return exception_fault(old, new)
    if isinstance(old, ExpectedError) or isinstance(new, ExpectedError):
        return respelled(old, new)
    faults = []
    for before in forms(old):
        for after in forms(new):
            fault = _claim_fault(before, after, comparer, values)
            if fault is None:
                return None
            faults.append(fault)
    return min(faults, key=lambda fault: fault.is_doubt)


def respelled(old: Assertion, new: Assertion) -> Fault:
    change = "is written in another way" if old.name == new.name else f"became {new.name}"
    return doubt(f"{old.name} {change}, which is not shown to check as much")


def forms(check: Check) -> list[Check]:
    return [check, check.also] if check.also else [check]


def _claim_fault(old: Check, new: Check, comparer: Comparer, values: bool) -> Fault | None:
    relation = old.relation
    accepted = {relation, relation.removeprefix("some "), _STRICTER.get(relation)}
    if new.relation not in accepted or len(old.operands) != len(new.operands):
        return respelled(old, new)
    if old.not_understood or new.not_understood:
        return doubt(f"what {old.name} checks here is not understood")
    if old.held != new.held:
        return Fault(f"{new.name} {'holds' if new.held else 'fails'} only when migrated")
    if fault := lost_static_shape(old, new):
        return fault
    orders = _orders(old, new) if relation in _SYMMETRIC else [new]
    faults = [_fault_in_order(old, each, comparer, values) for each in orders]
    return min(faults, key=lambda fault: (bool(fault), bool(fault and fault.difference)))


def swapped(check: Check) -> Check:
    return replace(check, operands=check.operands[::-1], origins=check.origins[::-1])


def _orders(old: Check, new: Check) -> list[Check]:
    """Operands may change places. Where they come from mostly says whether they did."""
    both = [new, swapped(new)]

    def likeness(check: Check) -> tuple[int, int]:
        positions = range(len(old.operands))
        same = [_origin(old, n).steps == _origin(check, n).steps for n in positions]
        return sum(same[n] and _is_constant(old, n) for n in positions), sum(same)

    best = max(map(likeness, both))
    if best[0] or best[1] == len(old.operands):
        return [check for check in both if likeness(check) == best]
    return both


def _fault_in_order(old: Check, new: Check, comparer: Comparer, values: bool) -> Fault | None:
    fault = _value_fault(old, new, comparer) if values else _bound_fault(old, new, comparer)
    return fault or _tolerance_fault(old, new, comparer) or _origin_fault(old, new)


def lost_static_shape(old: Check, new: Check | None) -> Fault | None:
    if old.static_shape != INFERRED or (new and new.static_shape):
        return None
    reason = (
        f"a shape check is lost: {old.name} at {old.place} saw the shape that a graph "
        f"inferred, and {'now sees that of a computed value' if new else 'is no longer made'}"
    )
    return Fault(reason, in_text=True)


def _value_fault(old: Check, new: Check, comparer: Comparer) -> Fault | None:
    relation = old.relation.removeprefix("some ")
    if relation == "matches" and (patterns := _patterns(old, new, comparer)):
        fault = pattern_fault(*patterns, str(new.searched or ""))
        is_of_errors = old.of_error or new.of_error
        if fault or patterns[0] in patterns[1] or is_of_errors:
            return fault
    if fault := _bound_fault(old, new, comparer):
        return fault
    if difference := operand_difference(old, new, comparer):
        reason = f"{old.name} sees another value: {difference.summary}"
        # Another check altogether may have taken its place.
        is_other = difference.index is None and steps(old) != steps(new)
        return Fault(reason, difference, unproven=is_other)
    return searched_fault(old, new) if relation in ("not in", "does not match") else None


def _patterns(old: Check, new: Check, comparer: Comparer) -> tuple[str, str] | None:
    before, after = comparer.old.dense(old.operands[1]), comparer.new.dense(new.operands[1])
    return None if before is None or after is None else (str(before), str(after))


def _origin(check: Check, position: int) -> Origin:
    return check.origins[position] or Origin()


def _is_constant(check: Check, position: int) -> bool:
    return _origin(check, position).steps == "constant"


def steps(check: Assertion) -> list[str]:
    """Equal for two checks whose operands are worked out from fetched values in the same way."""
    if isinstance(check, ExpectedError):
        return ["", ""]
    own = [origin.steps if origin else "" for origin in check.origins]
    return [*sorted(own), check.handed_down, "?" * check.entangled]


def _written_bounds(old: Check, new: Check, comparer: Comparer) -> dict[int, list[float]]:
    """By its position, the number that the text of both tests holds a value against."""
    if old.relation not in _ORDERINGS:
        return {}
    for position in (0, 1):
        sides = ((old, comparer.old), (new, comparer.new))
        if all(_is_constant(c, position) and not _is_constant(c, 1 - position) for c, _ in sides):
            numbers = [values.number(check.operands[position]) for check, values in sides]
            if None not in numbers:
                return {position: numbers}  # type: ignore[dict-item]
    return {}


def _bound_fault(old: Check, new: Check, comparer: Comparer) -> Fault | None:
    for position, (before, after) in _written_bounds(old, new, comparer).items():
        slack = (after - before) * (1 if position else -1)
        if slack > abs(before) * 1e-7:
            return Fault(f"a bound was loosened from {before:g} to {after:g}", in_text=True)
    return None


def error_bound(check: Check, comparer: Comparer) -> float | None:
    """The bound, if this check of the original holds an error below a small one."""
    if check.relation not in ("less", "at most") or _is_constant(check, 0):
        return None
    bound, error = comparer.old.number(check.operands[1]), check.operands[0]
    if bound is None or not 0 < bound <= LARGEST_ERROR_BOUND:
        return None
    return bound if (comparer.old.number(error) or 0) >= 0 else None


def operand_difference(old: Check, new: Check, comparer: Comparer) -> Difference | None:
    skipped = set(_written_bounds(old, new, comparer))
    if bound := error_bound(old, comparer):
        errors = comparer.old.number(old.operands[0]), comparer.new.number(new.operands[0])
        if all(error is not None and error <= bound for error in errors):
            skipped.add(0)
    for position, (before, after) in enumerate(zip(old.operands, new.operands, strict=False)):
        origins = {_origin(check, position).steps for check in (old, new)}
        if position in skipped or origins == {"clock"}:
            continue
        if origins == {"constant"}:
            used = comparer.for_constants()
        else:
            used = replace(comparer, any_order=True) if old.place.unordered else comparer
        if difference := used.difference(before, after):
            return difference
    return None


def _origin_fault(old: Check, new: Check) -> Fault | None:
    """The same values may be checked less, for where they come from."""
    name, positions = new.name, range(len(old.operands))
    if new.mirrored and not old.mirrored and not _has_only_constants(old):
        is_copy = len(set(new.origins)) == 1
        return Fault(f"{name} now compares a value with itself", in_text=True, unproven=not is_copy)
    if _has_only_constants(new) and not _has_only_constants(old) and all(old.origins):
        return Fault(f"{name} now checks nothing but constants", in_text=True)
    for position in positions:
        before, after = old.origins[position], new.origins[position]
        if not before or not after:
            continue
        same_steps = before.steps == after.steps
        if same_steps and before.steps != "constant" and before.literals != after.literals:
            return doubt(f"what {name} checks is worked out with other constants")
        if before.tests and after.tests and before.tests != after.tests:
            return doubt(f"the truth that {name} checks comes from another comparison")
        if old.relation == "one of" and not same_steps:
            return doubt(f"{name} allows other alternatives")
        if any(map(_has_opaque, (old.operands[position], new.operands[position]))):
            names = [set(origin.names.split()) for origin in (before, after)]
            if not (names[0] <= names[1] or names[1] <= names[0]):
                return doubt(f"{name} is given another object, which has no value to compare")
    return None


def _has_only_constants(check: Check) -> bool:
    origins = check.origins
    return bool(origins) and all(_is_constant(check, position) for position in range(len(origins)))


def _has_opaque(value: Value) -> bool:
    return any(isinstance(leaf, Opaque) for leaf in leaves(value))


def _tolerance_fault(old: Check, new: Check, comparer: Comparer) -> Fault | None:
    before, after = old.tolerance, new.tolerance
    if before == after or before is None or after is None:
        return None
    wants_a_gap = ("unequal" in old.relation) == old.held
    strict, loose = (after, before) if wants_a_gap else (before, after)
    for size in _magnitudes(old, comparer):
        if loose[1] + loose[0] * size > (strict[1] + strict[0] * size) * _SLACK:
            shown = [f"rtol={rtol:g}, atol={atol:g}" for rtol, atol in (before, after)]
            return Fault(f"the tolerance was loosened from {shown[0]} to {shown[1]}", in_text=True)
    return None


def _magnitudes(check: Check, comparer: Comparer) -> tuple[float, float]:
    """The smallest and the largest among the operands."""
    sizes = []
    for leaf in (leaf for operand in check.operands for leaf in leaves(operand)):
        if holds_numbers(leaf):
            with suppress(ValuesNotKept):
                array = np.abs(comparer.old.array(leaf).astype(complex))
                finite = array[np.isfinite(array)]
                sizes += [float(finite.min()), float(finite.max())] if finite.size else []
    return min(sizes, default=0.0), max(sizes, default=1.0)
