"""The scalars of a script in lockstep, and which new statement stands for which old run."""

import math
from collections.abc import Iterator

from migrator.verify.compare.lockstep.reads import Reads
from migrator.verify.judge.scripts.curves import MAX_CURVES, points_of
from migrator.verify.judge.scripts.source_lines import ScriptLines
from migrator.verify.model import Curve, Observation


def curves(reads: Reads, lines: ScriptLines) -> tuple[Curve, ...]:
    found = []
    for step, name, pairs, apart in reads.scalars():
        seen, indices = lines.of(step), points_of(len(pairs), apart)
        old, new = (tuple(_finite(pairs[index][side]) for index in indices) for side in (0, 1))
        steps, parts_at = (
            tuple(index + 1 for index in indices),
            None if apart is None else apart + 1,
        )
        found.append(
            Curve(name or seen.source, seen.path, seen.line, seen.cell, steps, old, new, parts_at)
        )
    return tuple(found[:MAX_CURVES])


def _finite(number: float | None) -> float | None:
    return number if number is not None and math.isfinite(number) else None


def paired_runs(
    reads: Reads, old: ScriptLines, new: ScriptLines
) -> Iterator[tuple[Observation, Observation]]:
    return ((old.of(before), new.of(after)) for before, after in reads.statements())
