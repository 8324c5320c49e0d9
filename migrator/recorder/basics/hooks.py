"""Puts a function of ours around one of the framework's."""

from __future__ import annotations

import functools
import inspect
import sys
from importlib.machinery import SourceFileLoader
from typing import Any, Callable

Function = Callable[..., Any]


def around(owner: Any, name: str) -> Callable[[Function], None]:
    """Decorates a hook, which is then called with the original before the arguments."""

    def install(hook: Function) -> None:
        original = getattr(owner, name, None)
        if original is None:  # This version has no such function.
            return

        @functools.wraps(original)
        def hooked(*args: Any, **kwargs: Any) -> Any:
            return hook(original, *args, **kwargs)

        hooked.__name__ = name
        if name == "__init__" and inspect.isfunction(original):  # Keras reads it, not unwrapping.
            hooked.__signature__ = inspect.signature(original)  # type: ignore[attr-defined]
        setattr(owner, name, hooked)

    return install


def attached(owner: Any, name: str, empty: Any) -> Any:
    """A collection of ours on a graph. It holds the graph's ops, so no weak key would let go."""
    if not hasattr(owner, name):
        setattr(owner, name, empty)
    return getattr(owner, name)


def on_import(name: str, prepare: Callable[[Any], None]) -> None:
    """Calls `prepare` with a module, now or once it is there."""
    if name in sys.modules:
        prepare(sys.modules[name])
        return

    @around(SourceFileLoader, "exec_module")
    def load(original: Function, loader: Any, module: Any) -> None:
        original(loader, module)
        if module.__name__ == name:
            prepare(module)
