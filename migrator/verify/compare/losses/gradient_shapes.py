"""Requires that something holds the output's shape, which the old gradient checker was told."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from migrator.recording.events import (
    AssertOp,
    Check,
    GradientCheck,
)
from migrator.recording.values import Array, Value
from migrator.verify.compare.faults import Fault, Mismatch
from migrator.verify.compare.values import RecordedValues, fingerprint, leaves

_OF_SHAPES = ("equal", "assert_is_compatible_with")


def lost_gradient_shapes(
    old: Sequence[GradientCheck],
    new: Sequence[GradientCheck],
    checks: Sequence[Check | AssertOp],
    values: RecordedValues,
) -> Iterator[Mismatch]:
    """`checks` are the checks and assertion ops of the migrated test."""
    required = [each for each in old if each.is_required]
    counts = Counter(tuple(each.shape) for each in required)
    for check in {tuple(each.shape): each for each in reversed(required)}.values():
        shape = check.shape
        # The old checker lets [1] pass for a scalar, so the true shape may be another.
        heirs = [each for each in new if math.prod(each.shape) == math.prod(shape)]
        shapes = [shape, *(each.shape for each in heirs if not each.is_told)]
        outputs = {fingerprint(each.value) for each in heirs if not each.is_told}
        held = sum(each.is_told and each.shape == shape for each in heirs)
        held += sum(_holds(each, shapes, outputs, values) for each in checks)
        if held < counts[tuple(shape)]:
            reason = (
                f"a shape check is lost: the gradient check at {check.place} held the output "
                f"to the shape {shape}, and nothing asserts that shape now"
            )
            yield Mismatch(check, heirs[0] if heirs else None, Fault(reason, in_text=True))


def _holds(
    check: Check | AssertOp, shapes: list[list[int]], outputs: set[Hashable], of: RecordedValues
) -> bool:
    """Whether it compares a shape with one of these, or the whole output with anything."""
    if isinstance(check, Check) and (check.relation not in _OF_SHAPES or check.mirrored):
        return False
    operands = check.operands
    if isinstance(check, Check) and outputs.intersection(map(fingerprint, operands)):
        return True
    arrays = [of.dense(each) for each in operands if all(map(_is_small, leaves(each)))]
    return any(each is not None and each.ndim == 1 and each.tolist() in shapes for each in arrays)


def _is_small(value: Value) -> bool:
    return isinstance(value, Array) and not value.size
