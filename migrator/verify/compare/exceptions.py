"""Decides whether two runs expected the same exception, and met it for the same reason."""

import re

from migrator.recording.events import (
    Check,
    Event,
    ExpectedError,
)
from migrator.verify.compare.faults import Fault, doubt

# One event, as a graph and as eager execution report it.
_END_OF_SEQUENCE = {"OutOfRangeError", "StopIteration"}
_BAD_ARGUMENT = {"ValueError", "InvalidArgumentError"}
# The parts of a message that name a node or show a tensor.
_TRAPPINGS = re.compile(r"\{\{.*?\}\}|\[\[.*?\]\]|\[Op:.*|<[^<>]*>|Tensor\(.*?\)|name: \S*")
_FILLERS = frozenset(["the", "and", "for", "with", "but", "got", "are", "was", "not", "must"])
_SHORTEST_NEW_PATTERN = 8


def exception_fault(old: ExpectedError, new: ExpectedError) -> Fault | None:
    allowed = {ancestry[0] for ancestry in old.expected}
    ended = is_about_the_end(old) and is_about_the_end(new)
    if ended:
        allowed |= _END_OF_SEQUENCE
    if any(not allowed & set(ancestry) for ancestry in new.expected):
        names = [" or ".join(each[0] for each in side.expected) for side in (old, new)]
        return Fault(f"the exception caught was {names[0]} and is now {names[1]}", in_text=True)
    names = [side.raised[0] if side.raised else "nothing" for side in (old, new)]
    if not _same_class(old.raised, new.raised):
        return Fault(f"{names[0]} was raised, and now {names[1]} is: {new.message[:200]}")
    is_users = new.source.startswith("line ")
    if (ended and not is_users) or not old.raised or _same_cause(old, new):
        return None
    messages = [" ".join(side.message.split())[:150] for side in (old, new)]
    reason = f"{names[1]} may be raised for another reason: {messages[0]!r} became {messages[1]!r}"
    return Fault(reason, unproven=True)


def is_about_the_end(event: Event) -> bool:
    return isinstance(event, ExpectedError) and not _END_OF_SEQUENCE.isdisjoint(event.raised)


def _same_class(old: list[str], new: list[str]) -> bool:
    if not old or not new:
        return old == new
    pair = {old[0], new[0]}
    return old[0] in new or new[0] in old or pair in (_END_OF_SEQUENCE, _BAD_ARGUMENT)


def _same_cause(old: ExpectedError, new: ExpectedError) -> bool:
    if old.pattern == new.pattern and fixed_length(old.pattern) >= 3:
        return True
    shared = shared_wording(old.message, new.message)
    source = old.source.partition(" ")[0] if old.source == new.source else ""
    if source == "line":
        return True
    if source == "op" and old.raised[0] != new.raised[0]:
        return True  # The graph's check of shapes gave way to the kernel's.
    return shared >= (0.3 if source in ("op", "function") else 0.6)


def shared_wording(old: str, new: str) -> float:
    """The share of the shorter text's words that the other has too."""
    before, after = (
        set(re.findall(r"[a-z]{3,}", _TRAPPINGS.sub(" ", text).lower())) - _FILLERS
        for text in (old, new)
    )
    if not before or not after:
        return float(before == after)
    return len(before & after) / min(len(before), len(after))


def pattern_fault(old: str, new: str, text: str) -> Fault | None:
    """A pattern may follow a message that TensorFlow reworded, and may not just give way."""
    plain_old, plain_new = (re.sub(r"\\(\W)", r"\1", each) for each in (old, new))
    rest = plain_new.replace(plain_old, "", 1)
    if plain_old in plain_new and not re.search(r"\||[?*{]", rest.replace(".*", "")):
        return None
    try:
        still_matches = bool(re.search(old, text))
    except re.error:
        still_matches = old in text
    if still_matches or fixed_length(new) < min(_SHORTEST_NEW_PATTERN, fixed_length(old)):
        return Fault(f"the text had to match {old!r}, and now only {new!r}", in_text=True)
    return None


def fixed_length(pattern: str) -> int:
    """How many letters and digits a text needs in order to match."""
    fixed = re.sub(r"\\\w|\[.*?\]|\(.*?\)[?*]|.[?*]|\{.*?\}", "", pattern)
    return min(len(re.findall(r"\w", choice)) for choice in fixed.split("|"))


def searched_fault(old: Check, new: Check) -> Fault | None:
    """That something is absent says less once there is less to look through."""
    before, after = old.searched, new.searched
    if not before or after is None or before == after:
        return None
    if not after:
        return Fault(f"{new.name} now looks through nothing")
    if isinstance(before, list):
        kept = len(set(before) & set(after)) / len(set(before))
    else:
        kept = shared_wording(before, str(after)) * min(1, 2 * len(after) / len(before))
    return None if kept > 0.5 else doubt(f"{new.name} now looks through something else")
