"""Which modules may load which. Any mention of a module's name counts, not only an import."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from posixpath import basename, dirname

from migrator.project.input.source import LOADED_UNNAMED

_WORD = re.compile(rb"[\w\x80-\xff]+")


class Naming:
    """Both answers include the files that were asked about."""

    def __init__(self, paths: Iterable[str], read: Callable[[str], bytes | None]) -> None:
        self._modules = {path for path in paths if path.endswith(".py")}
        self._read = read

    def loaded_by(self, files: Iterable[str]) -> set[str]:
        by_name = defaultdict(list)
        for path in self._modules:
            by_name[_name_of(path)].append(path)
        reached = set(files)
        waiting = list(reached)
        while waiting:
            path = waiting.pop()
            words = set(_WORD.findall(self._read(path) or b""))
            found = {module for word in words for module in by_name.pop(word, ())}
            folders = PurePosixPath(path).parents
            found.update(str(folder / name) for folder in folders for name in LOADED_UNNAMED)
            waiting += (new := (found & self._modules) - reached)
            reached |= new
        return reached

    def loading(self, files: set[str]) -> set[str]:
        reached, newest = set(files), files
        while newest:
            names = list(map(_name_of, newest))
            folders = tuple(dirname(p) for p in newest if basename(p) in LOADED_UNNAMED)
            newest = {
                path
                for path in self._modules - reached
                if path.startswith(folders)
                or any(map((self._read(path) or b"").__contains__, names))
            }
            reached |= newest
        return reached


def _name_of(path: str) -> bytes:
    name = path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
    return name.encode(errors="replace")
