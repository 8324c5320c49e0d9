"""Requires that something holds the output's shape, which the old gradient checker was told."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from migrator.recording.reading import Record
from migrator.verify.compare.faults import Fault, Mismatch, line_of
from migrator.verify.compare.values import RecordedValues, fingerprint, leaves

_OF_SHAPES = ("equal", "assert_is_compatible_with")


def lost_gradient_shapes(
    old: Sequence[Record], new: Sequence[Record], checks: Sequence[Record], values: RecordedValues
) -> Iterator[Mismatch]:
    """`checks` are the checks and assertion ops of the migrated test."""
    required = [each for each in old if each["is_required"]]
    counts = Counter(tuple(each["shape"]) for each in required)
    for check in {tuple(each["shape"]): each for each in reversed(required)}.values():
        shape = check["shape"]
        # The old checker lets [1] pass for a scalar, so the true shape may be another.
        heirs = [each for each in new if math.prod(each["shape"]) == math.prod(shape)]
        shapes = [shape, *(each["shape"] for each in heirs if not each["is_told"])]
        outputs = {fingerprint(each["value"]) for each in heirs if not each["is_told"]}
        held = sum(each["is_told"] and each["shape"] == shape for each in heirs)
        held += sum(_holds(each, shapes, outputs, values) for each in checks)
        if held < counts[tuple(shape)]:
            reason = (
                f"a shape check is lost: the gradient check at {line_of(check)} held the output "
                f"to the shape {shape}, and nothing asserts that shape now"
            )
            yield Mismatch(check, heirs[0] if heirs else None, Fault(reason, in_text=True))


def _holds(
    check: Record, shapes: list[list[int]], outputs: set[object], of: RecordedValues
) -> bool:
    """Whether it compares a shape with one of these, or the whole output with anything."""
    if check["kind"] == "check" and (check["relation"] not in _OF_SHAPES or check.get("mirrored")):
        return False
    operands = check["operands"]
    if check["kind"] == "check" and outputs.intersection(map(fingerprint, operands)):
        return True
    arrays = [of.dense(each) for each in operands if all("data" in leaf for leaf in leaves(each))]
    return any(each is not None and each.ndim == 1 and each.tolist() in shapes for each in arrays)
