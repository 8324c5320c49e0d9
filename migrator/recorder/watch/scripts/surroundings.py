"""Takes out of a script's run what depends on the person or the Python that runs it."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from typing import Any

from ...basics.callers import Callers
from ...basics.hooks import Function, around, on_import

_OPERATORS = ("or", "and", "sub", "xor", "ror", "rand", "rsub", "rxor")
_METHODS = ("union", "intersection", "difference", "symmetric_difference", "copy")


class _AsAnySet(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, set)


class _SortedSet(set, metaclass=_AsAnySet):  # type: ignore[type-arg]
    """Each Python has its own order for a set of strings, from which scripts number their words."""

    def __iter__(self) -> Iterator[Any]:
        items = list(super().__iter__())
        return iter(sorted(items) if all(type(each) is str for each in items) else items)

    def __reduce__(self) -> Any:
        return set, (list(self),)


def _staying_sorted(method: Function) -> Function:
    def combined(*sets: Any) -> Any:
        result = method(*sets)
        return result if result is NotImplemented else _SortedSet(result)

    return combined


for _name in (*(f"__{each}__" for each in _OPERATORS), *_METHODS):
    setattr(_SortedSet, _name, _staying_sorted(getattr(set, _name)))
_SortedSet.__name__ = "set"


def settle(callers: Callers) -> dict[str, Any]:
    """Returns the globals that the script itself is to start with."""

    @around(SourceFileLoader, "exec_module")
    def load(original: Function, loader: Any, module: Any) -> None:
        if callers.is_users_file(loader.path):
            module.set = _SortedSet
        original(loader, module)

    def never_wait(figure: Any) -> None:
        around(figure.Figure, "waitforbuttonpress")(lambda *_, **__: None)

    on_import("matplotlib.figure", never_wait)
    on_import("matplotlib.pyplot", lambda plot: around(plot, "pause")(lambda *_, **__: None))
    return {"set": _SortedSet}
