"""A large array at a bounded size: some of its elements, and weighted sums over all of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from migrator.verify.model import Tolerance

_ELEMENTS_PER_SUM = 4
_GOLDEN_RATIO = 0.6180339887498949
_NOT_FINITE = 1e30  # What infinity and NaN count for in a sum.


def positions(size: int, count: int) -> NDArray[np.int64]:
    """One in each of `count` even stretches, and not in step with any row."""
    steps = np.arange(count)
    return np.array((steps + steps * _GOLDEN_RATIO % 1) * size / count, np.int64)


def sample_of(array: NDArray[Any], count: int) -> bytes:
    flat = array.ravel()
    return flat[positions(flat.size, count)].tobytes() + _sums(flat, count).astype("<f8").tobytes()


def sample_size(layout: str, count: int) -> int:
    return count * np.dtype(layout).itemsize + 2 * 8 * (count // _ELEMENTS_PER_SUM)


def _starts(size: int, count: int) -> NDArray[np.int64]:
    return np.linspace(0, size, count // _ELEMENTS_PER_SUM, endpoint=False).astype(np.int64)


def _sums(flat: NDArray[Any], count: int) -> NDArray[np.float64]:
    """Of each stretch, and of its magnitudes. Each element has its own weight, so order counts."""
    real = flat.real + flat.imag * _GOLDEN_RATIO if flat.dtype.kind == "c" else flat
    numbers = np.nan_to_num(
        real.astype(float), nan=_NOT_FINITE / 2, posinf=_NOT_FINITE, neginf=-_NOT_FINITE
    )
    weighted = numbers * (0.5 + np.arange(flat.size) * _GOLDEN_RATIO % 1)
    starts = _starts(flat.size, count)
    return np.array([np.add.reduceat(each, starts) for each in (weighted, np.abs(weighted))])


@dataclass(frozen=True)
class Sample:
    size: int  # Of the whole array.
    elements: NDArray[Any]
    sums: NDArray[np.float64]

    @classmethod
    def read(cls, data: bytes, layout: str, size: int, count: int) -> "Sample":
        elements = np.frombuffer(data, layout, count)
        return cls(
            size, elements, np.frombuffer(data, "<f8", offset=elements.nbytes).reshape(2, -1)
        )

    def spread(self) -> NDArray[Any]:
        """The whole array, where each element that was kept stands for its stretch."""
        count = self.elements.size
        whole = self.elements[np.arange(self.size) * count // self.size]
        whole[positions(self.size, count)] = self.elements
        return whole

    def first_stretch_apart(self, other: NDArray[Any], tolerance: Tolerance) -> range | None:
        """One whose sum no errors within the tolerance could have moved so far."""
        starts = _starts(self.size, self.elements.size)
        lengths = np.diff([*starts, self.size])
        typical = np.median(np.abs(np.nan_to_num(self.elements).astype(complex)))
        allowed = (tolerance.rtol + 1e-12) * (self.sums[1] + 1.5 * typical * lengths)
        moved = np.abs(_sums(other, self.elements.size)[0] - self.sums[0])
        apart = np.flatnonzero(moved > allowed + 1.5 * tolerance.atol * lengths)
        return range(starts[apart[0]], starts[apart[0]] + lengths[apart[0]]) if apart.size else None
