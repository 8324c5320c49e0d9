"""Looks up what becomes of a name of standalone Keras 2.0 to 2.3, such as `keras.layers.Dense`."""

from functools import cache
from typing import Any, NamedTuple

from migrator.knowledge import store
from migrator.knowledge.overrides.standalone import ADVICE, EARLY_MOVES, MOVES, RENAMED_ARGUMENTS
from migrator.knowledge.signature import parse_signature
from migrator.knowledge.successor import Area, OldName, Successor

Version = tuple[int, ...]
USUAL: Version = (2, 2, 4)


class _Found(NamedTuple):
    name: str  # As much of the dotted name as the table knows.
    chief: str  # The name under which it lists that object, without `keras.`.
    entry: dict[str, Any]
    minors: str  # Of the releases that have it under this name, such as "012".


def is_standalone(dotted: str) -> bool:
    return dotted.partition(".")[0] == "keras"


@cache
def _find(dotted: str) -> _Found:
    table = store.standalone_keras()
    owner, _, word = dotted.rpartition(".")
    outer = _find(owner) if owner else None
    if outer and (outer.name != owner or not outer.entry.get("is_module")):
        return outer
    key = f"keras.{outer.chief}".rstrip(".") + f".{word}" if outer else dotted
    if outer and key not in table:
        return outer
    minors = table[key]["in"]
    while "same" in table[key]:
        key = table[key]["same"]
    return _Found(dotted, key.partition(".")[2], table[key], minors)


@cache
def look_up_standalone(dotted: str, version: Version = USUAL) -> OldName:
    """The symbol that `dotted` is or starts with. A name that no release had gives its module."""
    name, chief, entry, _ = _find(dotted)
    moves = MOVES | EARLY_MOVES if version <= USUAL else MOVES
    target = moves.get(chief, entry["to"])
    old, new = entry.get("signatures", ("", "")) if chief not in moves else ("", "")
    successors = (
        (Successor(target, parse_signature(new), RENAMED_ARGUMENTS.get(chief, {})),)
        if target
        else ()
    )
    return OldName(name, Area.STANDALONE, successors, parse_signature(old), "is_module" in entry)


def minors_with(dotted: str) -> str:
    """The last digits of those of 2.0 to 2.3 that have `dotted`, as far as the table can tell."""
    found = _find(dotted)
    is_missing = found.name != dotted and found.entry.get("is_module")
    is_foreign = not str(found.entry["to"] or "tf_keras").startswith("tf_keras")
    return "" if is_missing and not is_foreign else found.minors


def is_listed_module(dotted: str) -> bool:
    found = _find(dotted)
    return found.name == dotted and "is_module" in found.entry


def keras_1_keywords(dotted: str) -> dict[str, str]:
    """The keywords of Keras 1 that it still took, with their new names."""
    found = _find(dotted)
    return dict(found.entry.get("keywords", {})) if found.name == dotted else {}


def chief_name(dotted: str) -> str:
    """One name for all the names of an object, without `keras.`."""
    found = _find(dotted)
    return found.chief + dotted[len(found.name) :]


def standalone_advice(dotted: str) -> str:
    name = f"{chief_name(dotted)}."
    return ADVICE[max((key for key in ADVICE if not key or name.startswith(f"{key}.")), key=len)]
