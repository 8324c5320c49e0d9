"""Builds the stand-in for `pydoc.locate`, with the parts of contrib that a project spells."""

import re
from collections.abc import Iterable

from migrator.knowledge import homes
from migrator.knowledge.successor import Area
from migrator.knowledge.symbols import contrib_members, look_up
from migrator.model.support import HELPER_PREFIX
from migrator.rules.helpers import helper
from migrator.runtime.definitions import definition
from migrator.source.edits import Helper, Part

_LAST_ENTRY = '        "tensorflow": "tensorflow.compat.v1",\n'


def is_located(path: str) -> bool:
    """Whether the stand-in finds what `path` meant, or names under it."""
    symbol = look_up(path)
    if symbol is None:
        return True
    if symbol.area is Area.CONTRIB:
        return bool(_entries(path))
    return symbol.area in (Area.PUBLIC, Area.KERAS) and bool(symbol.successors)


def locating_helper(paths: Iterable[str]) -> tuple[Helper, list[str]]:
    """The helper, and the packages that it needs."""
    entries = {name: target for path in paths for name, target in _entries(path).items()}
    head, _, tail = definition("locate").code.partition(_LAST_ENTRY)
    code: list[Part] = [head, _LAST_ENTRY]
    for name, target in sorted(entries.items()):
        value = helper(target) if target.startswith("_") else f'"{target}"'
        code += [f'        "{name}": ', value, ",\n"]
    packages = {package for target in entries.values() for package in homes.packages(target)}
    return Helper(HELPER_PREFIX + "locate", [*code, tail]), sorted({*packages, "tf-keras"})


def _entries(path: str) -> dict[str, str]:
    """The contrib names at or right under `path` whose successor takes the same calls."""
    found = {}
    for name in contrib_members(path) or [path]:
        symbol = look_up(name)
        if symbol and symbol.area is Area.CONTRIB and symbol.successors and not symbol.is_module:
            last = symbol.successors[-1]
            is_same = not (last.calls_only or last.renamed or last.dropped or last.added)
            if is_same and re.fullmatch(r"[\w.]+", last.name):
                found[symbol.name] = last.name
    return found
