"""Finds the first value inside the original's model that the other side does not compute."""

from collections import defaultdict
from collections.abc import Sequence

from migrator.recording.lockstep import INPUTS, REARRANGE, Inner

_CLOSE = 2e-5


def first_apart(old: Sequence[Inner], new: Sequence[Inner]) -> tuple[Inner, Inner | None] | None:
    """One without a twin, from which nothing is made that has one. And what stands in its place."""
    twins = _twins(old, new)
    rejoined = set(twins)
    for inner in reversed(old):
        rejoined.update(inner.sources if inner.number in rejoined else ())
    apart = [each for each in old if each.number not in rejoined and each.name not in REARRANGE]
    first = next((each for each in apart if each.has_weights), apart[0] if apart else None)
    if first is None:
        return None
    by_number, known = {inner.number: inner for inner in old}, _twins(new, old)
    unknown = [each for each in new if each.number not in known]
    for source in (by_number[n] for n in first.sources if n in by_number and n not in rejoined):
        rivals = (each for each in unknown if each.name in INPUTS and each.size == source.size > 1)
        if source.name in INPUTS and (rival := next(rivals, None)):
            return source, rival
    last = max(_nearest_twins(first, by_number, twins), key=lambda n: twins[n].number, default=None)
    after = twins[last].number if last else 0
    computed = [each for each in unknown if each.number > after and each.name not in REARRANGE]
    # The layer before may go on where the original's ended, as with an activation.
    if (
        last
        and computed
        and computed[0].place == twins[last].place
        and computed[0].number == after + 1
    ):
        is_its_own = twins[last].name not in INPUTS and computed[0].size == twins[last].size
        if is_its_own and computed[0].name not in (first.name, "BiasAdd", "AddV2"):
            return by_number[last], computed[0]
    return first, next(
        (each for each in computed if each.size == first.size), computed[0] if computed else None
    )


def count_twins(old: Sequence[Inner], new: Sequence[Inner]) -> int:
    return len(_twins(old, new))


def _nearest_twins(inner: Inner, old: dict[int, Inner], twins: dict[int, Inner]) -> set[int]:
    found, seen, waiting = set(), set(), list(inner.sources)
    while waiting:
        if (number := waiting.pop()) in twins:
            found.add(number)
        elif number not in seen and number in old:
            seen.add(number)
            waiting += old[number].sources
    return found


def _twins(old: Sequence[Inner], new: Sequence[Inner]) -> dict[int, Inner]:
    by_size: dict[int, list[Inner]] = defaultdict(list)
    for inner in new:
        by_size[inner.size].append(inner)
    found = {
        each.number: next((o for o in by_size[each.size] if _are_alike(each, o)), None)
        for each in old
    }
    return {number: twin for number, twin in found.items() if twin}


def _are_alike(one: Inner, other: Inner) -> bool:
    scales = one.sums[1], one.sums[1], one.sums[2]
    return all(
        abs(a - b) <= _CLOSE * scale
        for a, b, scale in zip(one.sums, other.sums, scales, strict=True)
    )
