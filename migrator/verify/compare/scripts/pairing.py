"""Finds what stands for what on the two sides, whose lines and names need not be the same."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from posixpath import basename
from typing import Generic, TypeVar

from migrator.verify.compare.scripts.series import SavedFile, Series
from migrator.verify.compare.values import Comparer

T = TypeVar("T")


@dataclass
class Pairing(Generic[T]):
    only_old: list[T]
    only_new: list[T]
    pairs: list[tuple[T, T]] = field(default_factory=list)

    def match(
        self, key: Callable[[T], Hashable], fits: Callable[[T, T], bool] = lambda old, new: True
    ) -> None:
        """Gives each that is left the first with its key that fits."""
        waiting = defaultdict(list)
        for new in self.only_new:
            waiting[key(new)].append(new)
        for old in self.only_old:
            rivals = waiting[key(old)]
            position = next((n for n, new in enumerate(rivals) if fits(old, new)), None)
            if position is not None:
                self.pairs.append((old, rivals.pop(position)))
        taken = {id(each) for pair in self.pairs for each in pair}
        self.only_old = [each for each in self.only_old if id(each) not in taken]
        self.only_new = [each for each in self.only_new if id(each) not in taken]


def pair_series(
    old: Iterable[Series], new: Iterable[Series], comparer: Comparer
) -> Pairing[Series]:
    def start_alike(old: Series, new: Series) -> bool:
        return _is_comparable(old, new) and not comparer.difference(old.values[0], new.values[0])

    pairing = Pairing(list(old), list(new))
    pairing.match(lambda each: (each.name, each.form, len(each.values)), start_alike)
    pairing.match(lambda each: (each.name, each.form), start_alike)
    pairing.match(lambda each: (each.form, len(each.values)), start_alike)
    pairing.match(lambda each: (each.name, each.part, each.is_op), _is_comparable)
    pairing.match(lambda each: each.form, start_alike)
    pairing.match(lambda each: (each.part, each.form), _is_comparable)
    pairing.match(lambda each: each.form, _is_comparable)
    pairing.match(lambda each: (each.part, each.is_op), _are_both_run)
    return pairing


def _is_comparable(old: Series, new: Series) -> bool:
    """Eager code reads a value when it needs it, so step need not stand for step."""
    before, after = old.events[0], new.events[0]
    if before.get("in_keras", False) != after.get("in_keras", False):
        return False
    return before.get("eager") == after.get("eager") or len(old.values) == len(new.values)


def _are_both_run(old: Series, new: Series) -> bool:
    return old.events[0].get("eager") is new.events[0].get("eager") is False


def pair_files(old: Sequence[SavedFile], new: Sequence[SavedFile]) -> Pairing[SavedFile]:
    """Folders and files are often named after the clock."""
    pairing = Pairing(list(old), list(new))
    pairing.match(lambda each: (each.kind, each.path))
    pairing.match(lambda each: (each.kind, basename(each.path)))
    pairing.match(lambda each: (each.kind, re.sub(r"\d+", "0", basename(each.path))))
    pairing.pairs.sort(key=lambda pair: old.index(pair[0]))
    return pairing
