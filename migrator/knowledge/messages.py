"""Tells which runs of words were in an error message of 1.15, and are in none of TensorFlow 2."""

import re
import struct
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache

from migrator.knowledge.store import DATA

FILE = DATA / "lost_phrases.bin"

_LENGTHS = (3, 4, 5)
_LEAST_WORDS = 2  # The others may be values.
_VALUE = re.compile(r"%[-.\d]*[a-z]|\{\w*(?:[!:][^}]*)?\}|(?<!\w)-?\d+(?:\.\d+)?(?!\w)")
_WORD = re.compile(r"\w+|#")
_NOT_LITERAL = re.compile(r"\\(\W)|\\\w|\[(?:\\.|[^\]])*\]|\{[\d,]*\}|[.^$*+?()]")


def phrases(text: str) -> Iterator[str]:
    """Every few words in a row, with and without the sign behind them. `#` stands for a value."""
    for line in _VALUE.sub("#", text).split("\n"):
        words = list(_WORD.finditer(line))
        for length in _LENGTHS:
            for first, last in zip(words, words[length - 1 :], strict=False):
                phrase = line[first.start() : last.end()]
                if length - phrase.count("#") >= _LEAST_WORDS:
                    yield phrase
                    yield line[first.start() : last.end() + 1]


def phrases_of_pattern(pattern: str) -> Iterator[str]:
    """Those that any text has which the regular expression matches."""
    return phrases(_NOT_LITERAL.sub(lambda found: found[1] or "\n", pattern))


def said_by(function: str, phrase: str) -> str:
    """The entry for words that this function has lost, and that live on in another."""
    return f"{function}\n{phrase}"


def packed(lost: Iterable[str]) -> bytes:
    """The content of `FILE`: a checksum of each phrase."""
    checksums = sorted(set(map(_checksum, lost)))
    return struct.pack(f"<{len(checksums)}I", *checksums)


def is_lost(phrase: str) -> bool:
    checksum, lost = _checksum(phrase), _lost()
    at = bisect_left(lost, checksum)
    return lost[at : at + 1] == (checksum,)


def _checksum(phrase: str) -> int:
    return zlib.crc32(phrase.encode(errors="replace"))


@cache
def _lost() -> tuple[int, ...]:
    content = FILE.read_bytes()
    return struct.unpack(f"<{len(content) // 4}I", content)
