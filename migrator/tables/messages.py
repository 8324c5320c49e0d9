"""Tells which runs of words were in an error message of 1.15, and are in none of TensorFlow 2."""

import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from functools import cache

from migrator.tables.store import DATA

FILE = DATA / "lost_phrases.bin"

_LENGTH = 3
_WORDS = re.compile(r"(?<![\w%\\{])[A-Za-z_]+(?: [A-Za-z_]+){2,}(?![\w}])")


def phrases(text: str) -> Iterator[str]:
    """Every three plain words that stand next to each other."""
    for run in _WORDS.findall(text):
        words = run.split(" ")
        for start in range(len(words) - _LENGTH + 1):
            yield " ".join(words[start : start + _LENGTH])


def packed(lost: Iterable[str]) -> bytes:
    """The content of `FILE`: a checksum of each phrase."""
    checksums = sorted(set(map(_checksum, lost)))
    return struct.pack(f"<{len(checksums)}I", *checksums)


def is_lost(phrase: str) -> bool:
    return _checksum(phrase) in _lost()


def _checksum(phrase: str) -> int:
    return zlib.crc32(phrase.encode())


@cache
def _lost() -> frozenset[int]:
    return frozenset(checksum for (checksum,) in struct.iter_unpack("<I", FILE.read_bytes()))
