"""The files of a recording, and how its classes become lines of JSON and come back."""

from __future__ import annotations

import json
from typing import Any, TypeVar

FORMAT = 2

EVENTS = "events.jsonl"  # One record or event a line.
VALUES = "values.bin"  # The bytes of arrays too large to stand in a line.
STACKS = "stacks.txt"  # Written on a hang or a fatal signal.
OUTPUT = "output.txt"
CURRENT_CELL = "cell.txt"  # For a notebook that hangs or dies.

_TAG = "@"  # The key of a class's name. No file, tensor or package is called that.
_CLASSES: dict[str, type] = {}
_Class = TypeVar("_Class", bound=type)


class FormatError(ValueError):
    """A line does not follow the schema."""


def stored(dataclass: _Class) -> _Class:
    """Adds a class to the schema. Its tuples come back as lists."""
    _CLASSES[dataclass.__name__] = dataclass
    return dataclass


def _fields(item: Any) -> dict[str, Any]:
    if type(item).__name__ not in _CLASSES:
        raise TypeError(f"a recording cannot hold a {type(item).__name__}")
    return {_TAG: type(item).__name__, **vars(item)}


def _built(fields: dict[str, Any]) -> Any:
    return _CLASSES[fields.pop(_TAG)](**fields) if _TAG in fields else fields


encode = json.JSONEncoder(check_circular=False, default=_fields, separators=(",", ":")).encode
_decode = json.JSONDecoder(object_hook=_built).decode


def decode(line: bytes) -> Any:
    try:
        return _decode(line.decode("ascii"))
    except (KeyError, TypeError, ValueError) as error:
        raise FormatError(f"{type(error).__name__}: {error}") from error


def class_in(line: bytes) -> type | None:
    """Without decoding the rest."""
    return _CLASSES.get(line[6 : line.find(b'"', 6)].decode("ascii", "replace"))
