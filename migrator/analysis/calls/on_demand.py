"""Facts about the names of a file, worked out when asked for, without holding on to its tree."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from migrator.analysis.names.module import Module

T = TypeVar("T")


class OnDemand(Mapping[str, T]):
    """If the tree has gone, `again` parses the file, and all facts are worked out at once."""

    def __init__(
        self, module: Module, again: Callable[[], Module | None], fact: Callable[[Module, str], T]
    ) -> None:
        self._module = weakref.ref(module)
        self._again = again
        self._fact = fact
        self._facts: dict[str, T | None] = {}

    def offer(self, name: str) -> None:
        self._facts[name] = None

    def __getitem__(self, name: str) -> T:
        if (known := self._facts[name]) is not None:
            return known
        if module := self._module():
            self._facts[name] = self._fact(module, name)
        else:
            module = self._again()
            assert module, "it was parsed before"
            self._facts = {n: fact or self._fact(module, n) for n, fact in self._facts.items()}
        return self[name]

    def __contains__(self, name: object) -> bool:
        return name in self._facts

    def __iter__(self) -> Iterator[str]:
        return iter(self._facts)

    def __len__(self) -> int:
        return len(self._facts)
