"""Which installed packages the user's code imports, and at which versions."""

from __future__ import annotations

import contextlib
import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

_IMPORT = re.compile(
    rb"(?:^|[;:]|\xef\xbb\xbf)[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE
)


def attributes(module: Any) -> dict[str, Any]:
    """Not by `getattr`, which would make a lazy module load."""
    try:
        return object.__getattribute__(module, "__dict__")  # type: ignore[no-any-return]
    except AttributeError:
        return {}


def imported_by(sources: Iterable[str]) -> set[str]:
    """The loaded top-level modules that these files name in an import."""
    return {name for path in sources for name in _named_in(path) if name in sys.modules}


def _named_in(path: str) -> Iterator[str]:
    with contextlib.suppress(OSError), open(path, "rb") as file:
        for package, listed in _IMPORT.findall(file.read()):
            for name in re.findall(rb"(?:^|,)\s*(\w+)", package or listed):
                yield name.decode("ascii")


def version_of(name: str) -> str:
    """Empty for a module that has none."""
    module = attributes(sys.modules[name])
    if isinstance(module.get("__version__"), str):
        return str(module["__version__"])
    folder = os.path.dirname(module.get("__file__") or "")
    if "__path__" in module:
        folder = os.path.dirname(folder)
    for found in glob.glob(os.path.join(glob.escape(folder), name + "-*.dist-info")):
        return os.path.basename(found)[len(name) + 1 : -len(".dist-info")]
    return ""
