"""A cached property for work that threads do side by side, each on an object of its own."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class once(Generic[T]):
    """On Python 3.11, `functools.cached_property` holds one lock for all instances."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> T:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
