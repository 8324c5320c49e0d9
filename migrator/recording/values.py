"""A value as plain data that means the same on both versions. None stands for itself.

`of_object` says that it is the state of an object with an `__eq__`, or of a protocol buffer.
"""

from __future__ import annotations

import base64
import hashlib
import json
from dataclasses import dataclass
from typing import Any, Union

from .format import stored

_INLINE_BYTES = 128


@stored
@dataclass
class Array:
    """Numbers or booleans, Python's too. With the dtype "string" it holds text or bytes."""

    dtype: str
    layout: str  # As NumPy writes a dtype, such as "<f4". Text is a JSON list, and has none.
    shape: list[int]
    content: str  # A few bytes in base 64, or the digest of more.
    size: int = 0  # In bytes, if `content` is a digest.
    offset: int | None = None  # Where they then are in the file of values, if they were kept.
    of_object: bool = False
    sampled: int = 0  # Unless 0, only so many elements are there, and sums over all.

    @property
    def is_text(self) -> bool:
        return not self.layout

    @property
    def key(self) -> str:
        """By which the recorder knows a value that it is to scramble."""
        return f"{self.shape} {self.content}"


@stored
@dataclass
class Items:
    items: list[Value]
    of_object: bool = False


@stored
@dataclass
class Entries:
    """A mapping, sorted by its keys."""

    keys: list[Value]
    items: list[Value]
    of_object: bool = False


@stored
@dataclass
class Opaque:
    """What has no value to compare, such as a tensor that was never run."""

    name: str
    of_object: bool = False


Value = Union[Array, Items, Entries, Opaque, None]


def array_of(dtype: str, layout: str, shape: Any, data: Any) -> Array:
    if len(data) <= _INLINE_BYTES:
        return Array(dtype, layout, list(shape), base64.b64encode(data).decode("ascii"))
    return Array(dtype, layout, list(shape), hashlib.sha1(data).hexdigest(), len(data))


def text_bytes(items: list[str]) -> bytes:
    return json.dumps(items).encode("ascii")
