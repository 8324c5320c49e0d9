"""The options as far as they concern one file, so that a ruling on another does not redo it."""

from collections import defaultdict
from typing import Any

from msgspec.structs import replace

from migrator.model import Options

_RULINGS = ("held_back", "bold", "messages", "fates")


class FileOptions:
    def __init__(self, options: Options) -> None:
        self._options = options
        none: frozenset[Any] = frozenset()
        unruled: dict[str, Any] = dict.fromkeys(_RULINGS, none)
        self.common = replace(options, **unruled, try_bold=False, untested=none)
        self._rulings: dict[str, dict[str, set[Any]]] = defaultdict(lambda: defaultdict(set))
        for name in _RULINGS:
            for ruling in getattr(options, name):
                self._rulings[ruling[0].partition("::")[0]][name].add(ruling)

    def of(self, path: str, *, has_tests: bool) -> Options:
        own: dict[str, Any] = {n: frozenset(r) for n, r in self._rulings.get(path, {}).items()}
        if has_tests and self._options.tries_bold_in(path):
            own |= {"try_bold": True, "bold": frozenset()}  # No evidence is asked for.
        return replace(self.common, **own)
