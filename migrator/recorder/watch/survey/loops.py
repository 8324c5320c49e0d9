"""Cuts long training loops short, and notes which of their rounds reach something new."""

from __future__ import annotations

import time
from collections.abc import Container, Iterable, Iterator
from typing import Any

_SECONDS = 4  # For one loop to reach all that is in it.
_FIRST_ROUNDS = (0, 1, 2)


class _Loop:
    def __init__(self, key: str) -> None:
        self.key, self.round = key, 0
        self.cut_at: float | None = None


class Loops:
    def __init__(self, reached: Container[str]) -> None:
        self.cut: set[str] = set()
        self.kept: dict[str, set[int]] = {}
        self._reached = reached
        self._active: list[_Loop] = []

    @property
    def is_within_a_cut(self) -> bool:
        return any(loop.cut_at is not None for loop in self._active)

    def rounds(self, key: str, items: Iterable[Any], inside: tuple[str, ...]) -> Iterator[Any]:
        loop = _Loop(key)
        self._active.append(loop)
        try:
            for loop.round, item in enumerate(items):
                yield item
                if loop.cut_at is not None and self._is_done(loop, loop.cut_at, inside):
                    return
        finally:
            self._active.remove(loop)

    def _is_done(self, loop: _Loop, since: float, inside: tuple[str, ...]) -> bool:
        has_reached_all = all(key in self._reached for key in inside)
        is_over = time.monotonic() - since > _SECONDS
        return loop.round >= _FIRST_ROUNDS[-1] and (has_reached_all or is_over)

    def cut_short(self) -> None:
        for loop in self._active:
            loop.cut_at = loop.cut_at or time.monotonic()
            self.cut.add(loop.key)
            self.kept.setdefault(loop.key, set()).update(_FIRST_ROUNDS)

    def keep_this_round(self) -> None:
        for loop in self._active:
            self.kept.setdefault(loop.key, set()).add(loop.round)
