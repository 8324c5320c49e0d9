"""Puts a function of ours around one of the framework's."""

from __future__ import annotations

import functools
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
        setattr(owner, name, hooked)

    return install
