"""Short checksums by which a line is known again, whatever its layout, quotes and comment."""

import re
import zlib
from collections.abc import Iterable

_WIDTH = 6
_WORD_OR_COMMENT = re.compile(r"(\w+)|#.*")


def mark_of(line: str) -> str:
    """Empty for a line without a word."""
    words = " ".join(filter(None, _WORD_OR_COMMENT.findall(line)))
    return f"{zlib.crc32(words.encode(errors='replace')):08x}"[:_WIDTH] if words else ""


def marks_of(lines: Iterable[str]) -> frozenset[str]:
    return frozenset(filter(None, map(mark_of, lines)))


def join_marks(marks: Iterable[str]) -> str:
    return "".join(sorted(marks))


def split_marks(joined: str) -> frozenset[str]:
    return frozenset(joined[at : at + _WIDTH] for at in range(0, len(joined), _WIDTH))
