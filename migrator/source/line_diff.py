"""Matches the lines of two texts, in time that grows about linearly with their length.

Lines that occur once on each side are anchors, as in patience diff. `difflib`, which is
quadratic, sees only the short stretches between them.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_MAX_PAIRS_FOR_DIFFLIB = 10_000
_LOOK_AHEAD = 50


class Block(NamedTuple):
    """Indices of items that differ. Either side may be empty."""

    old: range
    new: range


def changed_blocks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Block]:
    blocks = []
    i = j = 0
    for next_i, next_j in [*_matches(old, new), (len(old), len(new))]:
        if (next_i, next_j) != (i, j):
            blocks.append(Block(range(i, next_i), range(j, next_j)))
        i, j = next_i + 1, next_j + 1
    return blocks


def _matches(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    i = j = 0
    for end_i, end_j in [*_anchors(old, new), (len(old), len(new))]:
        if i < end_i and j < end_j:
            yield from ((i + a, j + b) for a, b in _matches_between(old[i:end_i], new[j:end_j]))
        if end_i < len(old):
            yield end_i, end_j
        i, j = end_i + 1, end_j + 1


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The longest run of unique items that both sides have in the same order."""
    old_counts, new_counts = Counter(old), Counter(new)
    place = {item: j for j, item in enumerate(new) if new_counts[item] == 1}
    pairs = [(i, place[x]) for i, x in enumerate(old) if old_counts[x] == 1 and x in place]
    lowest_ends: list[int] = []  # For each length, the lowest `j` that ends a run of it.
    lengths = []
    for _, j in pairs:
        length = bisect_left(lowest_ends, j)
        lowest_ends[length : length + 1] = [j]
        lengths.append(length)
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(lowest_ends) - 1 - len(run):
            run.append(pair)
    return run[::-1]


def _matches_between(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """Walks along both sides, and lets `difflib` look a bounded way ahead where they part."""
    i = j = 0
    while i < len(old) and j < len(new):
        if old[i] == new[j]:
            yield i, j
            i, j = i + 1, j + 1
            continue
        is_short = (len(old) - i) * (len(new) - j) <= _MAX_PAIRS_FOR_DIFFLIB
        size = max(len(old), len(new)) if is_short else _LOOK_AHEAD
        matcher = SequenceMatcher(None, old[i : i + size], new[j : j + size], autojunk=False)
        found = [
            (i + a + k, j + b + k) for a, b, n in matcher.get_matching_blocks() for k in range(n)
        ]
        yield from found
        if is_short:
            return
        i, j = (found[-1][0] + 1, found[-1][1] + 1) if found else (i + size, j + size)
