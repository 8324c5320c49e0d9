"""Finds what stands for what on the two sides, whose lines and names need not be the same."""

import re
from collections.abc import Iterable, Sequence
from posixpath import basename

from migrator.verify.compare.matching import Matching
from migrator.verify.compare.scripts.series import SavedFile, Series
from migrator.verify.compare.values import Comparer


def pair_series(
    old: Iterable[Series], new: Iterable[Series], comparer: Comparer
) -> Matching[Series]:
    def start_alike(old: Series, new: Series) -> bool:
        return _is_comparable(old, new) and not comparer.difference(old.values[0], new.values[0])

    pairing = Matching(list(old), list(new))
    pairing.pair_by_key(lambda each: (each.name, each.form, len(each.values)), fits=start_alike)
    pairing.pair_by_key(lambda each: (each.name, each.form), fits=start_alike)
    pairing.pair_by_key(lambda each: (each.form, len(each.values)), fits=start_alike)
    pairing.pair_by_key(lambda each: (each.name, each.part, each.is_op), fits=_is_comparable)
    pairing.pair_by_key(lambda each: each.form, fits=start_alike)
    pairing.pair_by_key(lambda each: (each.part, each.form), fits=_is_comparable)
    pairing.pair_by_key(lambda each: each.form, fits=_is_comparable)
    pairing.pair_by_key(lambda each: (each.part, each.is_op), fits=_are_both_run)
    return pairing


def _is_comparable(old: Series, new: Series) -> bool:
    """Eager code reads a value when it needs it, so step need not stand for step."""
    if old.in_keras != new.in_keras:
        return False
    return old.eager == new.eager or len(old.values) == len(new.values)


def _are_both_run(old: Series, new: Series) -> bool:
    return old.eager is new.eager is False


def pair_files(old: Sequence[SavedFile], new: Sequence[SavedFile]) -> Matching[SavedFile]:
    """Folders and files are often named after the clock."""
    pairing = Matching(list(old), list(new))
    pairing.pair_by_key(lambda each: (each.kind, each.path))
    pairing.pair_by_key(lambda each: (each.kind, basename(each.path)))
    pairing.pair_by_key(lambda each: (each.kind, re.sub(r"\d+", "0", basename(each.path))))
    return pairing
