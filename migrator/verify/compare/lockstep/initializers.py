"""Compares how two sides initialize their weights, which copying them would hide."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from migrator.recording.lockstep import NORMAL, TRUNCATED, UNIFORM, Drawn, Weight, numbers
from migrator.verify.compare.lockstep.layouts import Link
from migrator.verify.compare.lockstep.training import Numbers, Training

_CLOSE = 1e-3
_STANDARD_ERRORS = 5
_FITTED_ON = 4096


@dataclass(frozen=True)
class Start:
    """How a weight got its first value: as `shift + scale * draw`, if a scale is known."""

    draw: Drawn | None = None
    scale: float | None = None
    shift: float = 0.0

    def __str__(self) -> str:
        assert self.draw is not None and self.scale is not None
        if self.draw.name == UNIFORM:
            return f"uniform from {self.shift:.3g} to {self.shift + self.scale:.3g}"
        return (
            f"{self.draw.name} with mean {round(self.shift, 6) + 0:.3g} and stddev {self.scale:.3g}"
        )

    def is_as(self, other: "Start") -> bool:
        assert self.draw and other.draw and self.scale and other.scale
        gaps = abs(self.scale - other.scale), abs(self.shift - other.shift)
        return self.draw.name == other.draw.name and max(gaps) <= _CLOSE * abs(self.scale)


class Starts:
    """Of one run whose own initializers ran."""

    def __init__(self, training: Training) -> None:
        self._training = training
        candidates: dict[int, list[Drawn]] = defaultdict(list)
        for drawn in training.draws:
            if drawn.name in (UNIFORM, NORMAL, TRUNCATED) and drawn.rate is None:
                candidates[math.prod(drawn.shape)].append(drawn)
        self.of = {
            n: self._start(w, candidates[math.prod(w.shape)]) for n, w in training.weights.items()
        }
        taken = {start.draw.key for start in self.of.values() if start.draw}
        self.other_draws = [drawn for drawn in training.draws if drawn.key not in taken]

    def values(self, weight: Weight) -> Numbers | None:
        return self._training.array(weight.initial)

    def _start(self, weight: Weight, candidates: list[Drawn]) -> Start:
        values = self.values(weight)
        if values is None or (values.size > 1 and values.min() == values.max()):
            return Start()
        here = (weight.place.path, weight.place.line)
        own = [each for each in candidates if (each.place.path, each.place.line) == here]
        if values.size == 1:  # Any scale fits one number.
            found = Start(own[0]) if own and values.any() else Start()
        else:
            nearest = [*own, *(each for each in candidates[:200] if not each.clock)][:400]
            fits = (_fitted(each, values.ravel()) for each in nearest)
            found = next(filter(None, fits), Start(own[0]) if own else Start())
        candidates[:] = [each for each in candidates if each is not found.draw]
        return found


def _fitted(drawn: Drawn, values: Numbers) -> Start | None:
    source = numbers(drawn.name, values.size, drawn.seed)[:_FITTED_ON]
    target = values[:_FITTED_ON].astype(float)
    if values.size > 2:
        scale, shift = np.polyfit(source, target, 1)
    else:  # Any line goes through two points, so only a start around zero can be recognised.
        middle = 0.5 * (drawn.name == UNIFORM)
        scale = target[0] / (source[0] - middle)
        shift = -scale * middle
    is_exact = np.abs(shift + scale * source - target).max() <= 1e-5 * np.abs(target).max()
    return Start(drawn, float(scale), float(shift)) if is_exact else None


def other_start(
    link: Link, wanted: Numbers | None, old: Starts, new: Starts
) -> tuple[str, str] | None:
    """What each side starts a weight with, if that differs. `wanted` is the old first value."""
    own = new.values(link.new)
    if wanted is None or own is None:
        return None
    befores, after = [old.of[each.number] for each in link.old], new.of[link.new.number]
    for before in befores:
        if before.scale and after.scale and not before.is_as(after):
            return str(before), str(after)
    if after.scale and all(before.scale for before in befores):
        return _shared(link, old, new)
    is_random = any(before.draw for before in befores), bool(after.draw)
    if np.allclose(wanted, own, 1e-6, 1e-7):
        return None
    is_constant = [each.min() == each.max() and each.size > 1 for each in (wanted, own)]
    is_comparable = any(is_random) and not any(is_constant) and (wanted.size > 2 or all(is_random))
    kinds = {start.draw.name for start in (*befores, after) if start.draw}
    if (
        is_comparable
        and _may_be_samples_of_one(wanted, own)
        and (wanted.size > 2 or len(kinds) == 1)
    ):
        return None
    return _described(befores[0], wanted), _described(after, own)


def _shared(link: Link, old: Starts, new: Starts) -> tuple[str, str] | None:
    """One initializer of Keras gives the same numbers to each layer that it is used for."""

    def twins(starts: Starts, number: int) -> int:
        own = starts.of[number].draw
        return sum(
            bool(own and each.draw and each.draw.seed == own.seed) for each in starts.of.values()
        )

    if twins(new, link.new.number) > twins(old, link.old[0].number):
        return "random numbers of its own", "the same random numbers as another variable"
    return None


def _is_orthogonal(values: Numbers) -> bool:
    matrix = (
        values.reshape(-1, values.shape[-1]).astype(float) if values.ndim > 1 else np.ones((1, 1))
    )
    gram = matrix @ matrix.T if len(matrix) < matrix.shape[1] else matrix.T @ matrix
    return (
        len(gram) > 1
        and gram[0, 0] > 0
        and np.allclose(gram / gram[0, 0], np.eye(len(gram)), atol=1e-4)
    )


def _may_be_samples_of_one(one: Numbers, other: Numbers) -> bool:
    if one.size < 3:
        return True
    error = _STANDARD_ERRORS * math.sqrt(2 / one.size)
    means_agree = abs(one.mean() - other.mean()) <= error * max(one.std(), other.std())
    spreads_agree = abs(math.log(one.std() / other.std())) <= error / math.sqrt(2)
    return bool(means_agree and spreads_agree and _is_orthogonal(one) == _is_orthogonal(other))


def _described(start: Start, values: Numbers) -> str:
    if start.scale:
        return str(start)
    if values.min() == values.max():
        return f"{values.flat[0]:.6g}"
    kind = "an orthogonal matrix" if _is_orthogonal(values) else "values"
    return f"{kind} with mean {values.mean():.3g} and stddev {values.std():.3g}"
