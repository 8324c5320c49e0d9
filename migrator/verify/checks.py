"""Decides whether one assertion checks as much as another."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from migrator.verify.recording import Record
from migrator.verify.values import Comparer, Difference, ValuesNotKept, leaves

_SYMMETRIC = {"equal", "unequal", "same items"}
# One event, as a graph and as eager execution report it.
_END_OF_SEQUENCE = {"OutOfRangeError", "StopIteration"}
_BAD_ARGUMENT = {"ValueError", "InvalidArgumentError"}
_SLACK = 1.01  # Lets a default `rtol` ride along with an unchanged `atol`.


@dataclass(frozen=True)
class Fault:
    """Why a new step does not stand for an old one."""

    reason: str
    difference: Difference | None = None
    certain: bool = False  # It is in the text of the test, so no repeat could excuse it.


def check_fault(old: Record, new: Record, comparer: Comparer, *, values: bool) -> Fault | None:
    """With `values` off, only the kind of check and its strictness count."""
    if old["kind"] != new["kind"]:
        return Fault(f"{old['name']} became {new['name']}")
    if old["kind"] != "check":
        return _exception_fault(old, new)
    if _claim(old) != _claim(new):
        if old["relation"] == new["relation"]:
            return Fault(f"{new['name']} {'holds' if new['held'] else 'fails'} only when migrated")
        return Fault(f"{old['name']} became {new['name']}, which checks something else")
    if values and (difference := _operand_difference(old, new, comparer)):
        return Fault(f"{old['name']} sees another value: {difference.summary}", difference)
    if new["shielded"] and not old["shielded"]:
        return Fault(f"an `except` would now swallow a failure of {new['name']}", certain=True)
    return _tolerance_fault(old, new, comparer)


def _claim(check: Record) -> tuple[str, bool]:
    if check["relation"] == "unequal":
        return "equal", not check["held"]
    return check["relation"], check["held"]


def _operand_difference(old: Record, new: Record, comparer: Comparer) -> Difference | None:
    before, after = old["operands"], new["operands"]
    found = next(filter(None, map(comparer.difference, before, after)), None)
    can_swap = found and old["relation"] in _SYMMETRIC
    return None if can_swap and not any(map(comparer.difference, before, after[::-1])) else found


def _tolerance_fault(old: Record, new: Record, comparer: Comparer) -> Fault | None:
    before, after = old["tolerance"], new["tolerance"]
    if before == after or before is None or after is None:
        return None
    strict, loose = (after, before) if _claim(old) == ("equal", False) else (before, after)
    for size in (0.0, _largest_magnitude(old, comparer)):
        if loose[1] + loose[0] * size > (strict[1] + strict[0] * size) * _SLACK:
            shown = [f"rtol={rtol:g}, atol={atol:g}" for rtol, atol in (before, after)]
            return Fault(f"the tolerance was loosened from {shown[0]} to {shown[1]}", certain=True)
    return None


def _largest_magnitude(check: Record, comparer: Comparer) -> float:
    sizes = []
    for leaf in (leaf for operand in check["operands"] for leaf in leaves(operand)):
        if leaf["type"] == "array":
            with suppress(ValuesNotKept):
                array = np.abs(comparer.old.array(leaf).astype(complex))
                sizes.append(float(array[np.isfinite(array)].max(initial=0.0)))
    return max(sizes, default=1.0)


def _exception_fault(old: Record, new: Record) -> Fault | None:
    allowed = {ancestry[0] for ancestry in old["expected"]}
    ended = bool(_END_OF_SEQUENCE & set(old["raised"]) and _END_OF_SEQUENCE & set(new["raised"]))
    if ended:
        allowed |= _END_OF_SEQUENCE
    if any(not allowed & set(ancestry) for ancestry in new["expected"]):
        names = [" or ".join(each[0] for each in side["expected"]) for side in (old, new)]
        return Fault(f"the exception caught was {names[0]} and is now {names[1]}", certain=True)
    if not _same_exception(old["raised"], new["raised"]):
        names = [side["raised"][0] if side["raised"] else "nothing" for side in (old, new)]
        return Fault(f"{names[0]} was raised, and now {names[1]} is: {new['message'][:200]}")
    if not ended and _pattern_is_weaker(old["pattern"], new["pattern"], new["message"]):
        reason = f"the message had to match {old['pattern']!r}, and now only {new['pattern']!r}"
        return Fault(reason, certain=True)
    return None


def _same_exception(old: list[str], new: list[str]) -> bool:
    if not old or not new:
        return old == new
    pair = {old[0], new[0]}
    return old[0] in new or new[0] in old or pair in (_END_OF_SEQUENCE, _BAD_ARGUMENT)


def _pattern_is_weaker(old: str, new: str, message: str) -> bool:
    """A pattern may follow a message that TensorFlow reworded, and may not just give way."""
    if old in new and "|" not in new.replace(old, "", 1):
        return False
    try:
        return bool(re.search(new, "") or re.search(old, message))
    except re.error:
        return old in message
