"""Finds the imports of support modules, and the module that each one means."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from posixpath import basename, dirname, join, normpath

from msgspec import Struct

from migrator.project.input.dependency_files import project_folders

_STEM = r"_tf1_(?:\w+_)?support(?:_[a-z]\w*)?\b"
_IMPORT = re.compile(
    rf"(?m)(?:^|[;:])[ \t]*from[ \t]+([\w.]*\.)?({_STEM})[ \t]+import\b"
    r"[ \t]*(\([^)]*\)|(?:[^\n#;]*\\\n)*[^\n#;]*)"
)
_MENTION = re.compile(rf"#.*|\b({_STEM})")
_LISTED = re.compile(r"#.*|\bas\s+\w+|(\w+|\*)")
EVERYTHING = "*"


class Import(Struct, frozen=True):
    package: str | None  # What stands before the stem. None if the stem is only mentioned.
    stem: str
    names: frozenset[str]


def imports_in(code: str) -> Iterator[Import]:
    # The patterns are slow, and no such import goes on past a closing bracket.
    last = max((found.end() for found in re.finditer(_STEM, code)), default=0)
    code = code[: code.find(")", last) + 1 or None]
    for package, stem, listed in _IMPORT.findall(code):
        yield Import(package, stem, frozenset(filter(None, _LISTED.findall(listed))))
    # Whoever takes the module itself may use any of it.
    for stem in filter(None, _MENTION.findall(_IMPORT.sub("", code))):
        yield Import(None, stem, frozenset({EVERYTHING}))


class SupportPaths:
    """Paths are relative to `root`, and may lead out of it."""

    def __init__(self, root: Path, modules: Iterable[str], folders: Iterable[str]) -> None:
        self._root, self._folders = root, {"", *folders}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(set(modules)):
            self._by_name[basename(path)].append(path)

    def meant_by(self, importer: str, found: Import) -> list[str]:
        """The modules that it may mean. If none is there, the place where it is looked for."""
        name, folder = f"{found.stem}.py", dirname(importer)
        namesakes, package = self._by_name.get(name, []), found.package
        if package is None:
            return namesakes
        if level := len(package) - len(package.lstrip(".")):
            steps = [".."] * (level - 1) + package.strip(".").split(".")
            return [normpath(join(folder, *steps, name))]
        if package:
            return self._in_package(importer, package.rstrip(".").split("."), name) or namesakes
        own = join(folder, name)
        if own in namesakes or os.path.isfile(self._root / own):
            return [own]
        is_above = any(os.path.isfile(above / name) for above in project_folders(self._root))
        return namesakes or ([] if is_above else [own])

    def _in_package(self, importer: str, steps: list[str], name: str) -> list[str]:
        def fits(folder: Path) -> bool:
            return list(folder.parts[-len(steps) :]) == steps

        above = filter(fits, Path(normpath(self._root / importer)).parents)
        if around := next(above, None):
            return [Path(os.path.relpath(around / name, self._root)).as_posix()]
        places = [join(each, name) for each in sorted(self._folders) if fits(self._root / each)]
        there = [place for place in places if place in self._by_name.get(name, ())]
        return there or places[:1]
