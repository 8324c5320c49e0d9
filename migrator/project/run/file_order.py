"""Chooses which file a process migrates next, so that few files are parsed twice."""

from collections.abc import Iterable, MutableSequence
from itertools import chain

from migrator.project.model import Entry


def in_working_order(entries: Iterable[Entry]) -> list[Entry]:
    """Within each folder the tests come first: judging them parses the code that they call."""

    def position(entry: Entry) -> tuple[list[str], bool]:
        *folders, name = entry.path.split("/")
        return folders, "test" not in name

    return sorted(entries, key=position)


class Backlog:
    """One process's view of the entries. `taken` has a flag for each, which processes may share."""

    def __init__(self, entries: list[Entry], taken: MutableSequence[int], start: int = 0) -> None:
        self._entries = entries
        self._numbers = {entry.path: number for number, entry in enumerate(entries)}
        self._taken = taken
        self._ahead = chain(range(start, len(entries)), range(start))

    def take(self, parsed: Iterable[str]) -> Entry | None:
        """A file that is `parsed` already, or else the next, whose neighbours share its imports."""
        at_hand = (self._numbers[path] for path in parsed if path in self._numbers)
        for number in chain(at_hand, self._ahead):
            if not self._taken[number]:
                self._taken[number] = True
                return self._entries[number]
        return None
