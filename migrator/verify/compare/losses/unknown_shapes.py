"""Requires that what the original built on a tensor of unknown shape is still built on one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from migrator.recording.events import (
    UnknownShape,
)
from migrator.verify.compare.faults import Fault, Mismatch, site


def lost_unknown_shapes(
    old: Sequence[UnknownShape], new: Sequence[UnknownShape]
) -> Iterator[Mismatch]:
    declared = {(site(each), _spec(each)): each for each in old if each.name}.values()
    for source in {(*_spec(each), *each.entries): each for each in declared}.values():
        heirs = [each for each in new if _is_as_unknown(each, source)]
        reached = {function for each in heirs for function in each.reaches}
        lost = [function for function in source.entries if function not in reached]
        rivals = [e for e in declared if e.name == source.name and _is_as_unknown(e, source)]
        if lost or not _are_enough(heirs, rivals):
            shape = source.shape
            what = "unknown rank" if shape is None else f"the shape {shape}"
            reason = (
                f"an unknown shape is lost: the {source.name} at {source.place} gave "
                f"{lost[0] if lost else 'its ops'} a tensor of {what}, and now more is known"
            )
            yield Mismatch(source, None, Fault(reason, in_text=True))


def _spec(source: UnknownShape) -> tuple[str, str, str]:
    return source.name, source.dtype, str(source.shape)


def _is_as_unknown(one: UnknownShape, other: UnknownShape) -> bool:
    first, second = one.shape, other.shape
    if one.dtype != other.dtype or first is None or second is None:
        return one.dtype == other.dtype and first is None
    sizes = zip(first, second, strict=False)
    return len(first) == len(second) and all(a is None for a, b in sizes if b is None)


def _are_enough(heirs: list[UnknownShape], sources: list[UnknownShape]) -> bool:
    """One argument can stand for several placeholders in turn, and not for two at once."""
    together = Counter(each.first_run for each in sources if each.first_run is not None)
    at_once = max(together.values(), default=1)
    return len(heirs) >= at_once and sum(each.uses for each in heirs) >= len(sources)
