"""The files of a tree, found by import name and parsed when they are asked for."""

import ast
import re
import sys
from collections import OrderedDict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from migrator.analysis.names.module import Module
from migrator.knowledge import existence
from migrator.knowledge.standalone import is_listed_module, is_standalone, minors_with
from migrator.model.past import Recollection
from migrator.source.source import Source, SourceError
from migrator.source.words import Wanted, mentions

T = TypeVar("T")
# Parsed files take about 50 times the room of their text.
_PARSED_CHARACTERS = 2_000_000
_LARGE_FACTS_KEPT = 160
_FOREIGN = {"tensorflow", "numpy", *sys.stdlib_module_names} - {"test"}
# These start at a line break, which is found several times as fast as `^`.
_NAMING = re.compile(r"\n[ \t]*+(?:class \w+ ?(?=\()|from |import )([^(\n]*(?:\([^)]*)?)")
_IMPORTING = r"(?:from[ \t]+(\S+)[ \t]+)?import\b[ \t]*(\([^)]*\)|(?:.*\\\r?\n)*.*)"
_IMPORT = re.compile(rf"\n[ \t]*+{_IMPORTING}")
_IMPORT_OR_ALIAS = re.compile(
    rf"\n[ \t]*+(?:{_IMPORTING}|(\w++)[ \t]*=[ \t]*[A-Za-z_][\w.]*+[ \t]*(?:#|\r|$))", re.MULTILINE
)
LISTED = re.compile(r"(?m)(?:^|[,(])\s*([\w.]+|\*)")


class Project:
    """Lets the analysis of one file look into the others. Paths are relative, with slashes."""

    def __init__(
        self,
        paths: Iterable[str],
        read: Callable[[str], str | None],
        recall: Callable[[str], Recollection] = lambda path: Recollection(),
        delivered: Iterable[str] = (),
        as_python_3: Callable[[str, str], str] = lambda path, text: text,
    ) -> None:
        self.recall = recall
        self.delivered = list(delivered)  # The support modules in the destination.
        self.all_paths = sorted(paths)  # With the files that declare dependencies.
        self.paths = {p for p in self.all_paths if p.endswith(".py") and not p.startswith("../")}
        self._read = cache(read)
        self._as_python_3 = as_python_3
        self._parsed: OrderedDict[str, Module] = OrderedDict()
        self._parsed_size = 0
        # An analysis may still hold a module that had to make room here.
        self._in_use: WeakValueDictionary[str, Module] = WeakValueDictionary()
        self._memos: dict[tuple[Any, ...], Any] = {}
        self._recent: OrderedDict[tuple[str, str], Any] = OrderedDict()

    def overall(self, function: Callable[..., T], *arguments: object) -> T:
        """A small fact that `function(project, *arguments)` draws from many files."""
        return self.remember((function, *arguments), lambda: function(self, *arguments))

    def text(self, path: str) -> str:
        parsed = self._parsed.get(path)
        return parsed.source.text if parsed else self._as_python_3(path, self.saved(path))

    def saved(self, path: str) -> str:
        """Enough for a search, and cheaper than `text` where the file may be Python 2."""
        return self._read(path) or ""

    def with_file(self, path: str, text: str) -> "Project":
        """A project of its own, in which `path` holds `text`."""

        def read(each: str) -> str | None:
            return text if each == path else self._read(each)

        def as_python_3(each: str, saved: str) -> str:
            return text if each == path else self.text(each)

        other = Project((), read, self.recall, self.delivered, as_python_3)
        other.all_paths, other.paths, other._holders = self.all_paths, self.paths, self._holders
        return other

    def mentions(self, path: str, wanted: Wanted) -> bool:
        """In the code of that file, not in a comment or a docstring."""
        return self.remember((wanted, path), lambda: mentions(self.saved(path), wanted))

    def mentions_anywhere(self, wanted: Wanted) -> bool:
        texts = map(self.saved, self.paths)
        return self.remember((wanted,), lambda: any(mentions(text, wanted) for text in texts))

    def remember(self, key: tuple[Any, ...], compute: Callable[[], T]) -> T:
        """Keeps a small fact for the whole run. Facts must not hold on to trees."""
        if key not in self._memos:
            self._memos[key] = compute()
        return self._memos[key]  # type: ignore[no-any-return]

    def remember_for_a_while(self, kind: str, path: str, compute: Callable[[], T]) -> T:
        """Keeps a larger fact about a file, until those about many others have been used."""
        fact = self._recent.pop((kind, path), None) or compute()
        self._recent[kind, path] = fact
        if len(self._recent) > _LARGE_FACTS_KEPT:
            self._recent.popitem(last=False)
        return fact

    def parse(self, path: str, text: str) -> Module:
        """Raises `SourceError` if `text` cannot be parsed."""
        module = self._parsed.pop(path, None)
        if module is not None:
            self._parsed_size -= len(module.source.text)
        module = module or self._in_use.get(path)
        if module is None or module.source.text != text:
            module = self._in_use[path] = Module(path, Source(text), self)
        self._parsed[path] = module
        self._parsed_size += len(text)
        while self._parsed_size > _PARSED_CHARACTERS and len(self._parsed) > 1:
            self._parsed_size -= len(self._parsed.popitem(last=False)[1].source.text)
        return module

    def parsed_paths(self) -> list[str]:
        """The least recently used first."""
        return list(self._parsed)

    def module(self, path: str) -> Module | None:
        """None if the file cannot be read or parsed."""
        try:
            is_there = path in self._parsed or self._read(path) is not None
            return self.parse(path, self.text(path)) if is_there else None
        except SourceError:
            return None

    def locate(self, importer: str, dotted: str) -> tuple[str, list[str]] | None:
        """The project file that holds `dotted`, and the attributes left to look up in it."""
        name = dotted.lstrip(".")
        parts = name.split(".") if name else []
        level = len(dotted) - len(name)
        if level:
            folder = importer
            for _ in range(level):
                folder = _folder_of(folder)
            return self._descend(folder, parts, 0)
        if parts[0] in _FOREIGN:
            return None
        is_known = parts[0] in self._holders
        for folder in self._import_roots(_folder_of(importer), parts[0]) if is_known else ():
            if found := self._descend(folder, parts, 1):
                return found
        if "__init__.py" in self.paths:  # The tree is itself a package, under an unknown name.
            return self._descend("", parts[1:], 1)
        return None

    def has_module(self, name: str) -> bool:
        """Whether a top-level module of the project has that name."""
        return any(
            f"{place}.py" in self.paths or f"{place}/__init__.py" in self.paths
            for folder in self._holders.get(name, ())
            if not self._is_package(folder) and (place := f"{folder}/{name}".lstrip("/"))
        )

    def canonical(self, importer: str, dotted: str) -> str:
        """`dotted`, or the TensorFlow name that a project module passes on under it."""
        if dotted.partition(".")[0] in _FOREIGN:
            return dotted
        key = ("canonical", _folder_of(importer), dotted)
        if key not in self._memos:
            self._memos[key] = dotted  # Ends cycles of imports.
            self._memos[key] = self._passed_on(importer, dotted) or dotted
        return self._memos[key]  # type: ignore[no-any-return]

    def star_provides(self, importer: str, module: str, name: str) -> bool | None:
        """Whether `from module import *` binds `name`; None if that is not known."""
        found = self.locate(importer, module + name)
        if found is None:
            return _keras_provides(module + name)
        key = ("star", found[0], name)
        if key not in self._memos:
            self._memos[key] = False  # Ends cycles of imports.
            other = self.module(found[0])
            self._memos[key] = not found[1] or bool(
                other and (name in other.index.top.bindings or other.from_star(name))
            )
        return self._memos[key]  # type: ignore[no-any-return]

    def imported_paths(self, module: Module) -> set[str]:
        """The project files that `module` imports."""
        names = map(module.imported_path, module.nodes(ast.alias))
        return {found[0] for name in names if (found := self.locate(module.path, name))}

    def scan_imports(self, path: str) -> list[str]:
        """The project files that the one at `path` imports, found without parsing it."""

        def scan() -> list[str]:
            names = [
                f"{package}{'.' * (not package.endswith('.'))}{name}" if package else name
                for package, listed in _IMPORT.findall("\n" + self.text(path))
                for name in LISTED.findall(listed)
            ]
            return sorted({found[0] for name in names if (found := self.locate(path, name))})

        return self.remember(("imports", path), scan)

    def is_named_elsewhere(self, path: str, name: str) -> bool:
        """Whether another file has `name` in an import or among the bases of a class."""
        return self.overall(Project._is_named_elsewhere, path, name)

    def _is_named_elsewhere(self, path: str, name: str) -> bool:
        return any(other != path for other in self._named.get(name, ()))

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for path in self.paths:
            naming = " ".join(_NAMING.findall("\n" + self.saved(path)))
            for word in set(re.findall(r"\w+", naming)):
                paths = named.setdefault(word, [])
                if len(paths) < 2:
                    paths.append(path)
        return named

    def _passed_on(self, importer: str, dotted: str) -> str | None:
        found = self.locate(importer, dotted)
        if found is None or len(found[1]) != 1:
            return None
        path, (name,) = found
        aliases = self.remember(("aliases", path), lambda: _possible_aliases(self.text(path)))
        other = self.module(path) if name in aliases or "*" in aliases else None
        if other is None:
            return None
        bindings = other.flow.at_exit(other.index.top, name)
        meaning = other.meaning(bindings) if bindings else other.from_star(name)
        package = (meaning or "").partition(".")[0]
        return meaning if package in _FOREIGN or package in ("keras", "tf_keras") else None

    def _descend(self, folder: str, parts: list[str], least: int) -> tuple[str, list[str]] | None:
        for count in range(len(parts), least - 1, -1):
            stem = "/".join(filter(None, [folder, *parts[:count]]))
            for path in (f"{stem}/__init__.py".lstrip("/"), f"{stem}.py"):
                if path in self.paths:
                    return path, parts[count:]
        return None

    def _import_roots(self, folder: str, top_name: str) -> list[str]:
        """Folders from which `top_name` could be imported, nearest first."""
        holders = self._holders[top_name]
        chain = [folder]
        while chain[-1]:
            chain.append(_folder_of(chain[-1]))
        near = [f for f in chain if f in holders]
        # Inside a package a sibling is no top-level module, unless nothing else fits.
        roots = [f for f in near if not self._is_package(f)]
        anywhere = self.remember(
            ("roots", top_name), lambda: sorted(f for f in holders if not self._is_package(f))
        )
        # A folder of that name may be no module, but put on `sys.path` for the one in it.
        inside = [f for f in anywhere if f.rpartition("/")[2] == top_name]
        return [*(roots or anywhere), *near, *inside]

    def _is_package(self, folder: str) -> bool:
        return f"{folder}/__init__.py".lstrip("/") in self.paths

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        """For each name of a module or folder, the folders that hold one."""
        holders: dict[str, set[str]] = {}
        for path in self.paths:
            parts = path.removesuffix(".py").split("/")
            for depth, part in enumerate(parts):
                holders.setdefault(part, set()).add("/".join(parts[:depth]))
        return holders


def _keras_provides(dotted: str) -> bool | None:
    """Scripts take `*` from several of its modules, so a guess would not do."""
    module, _, name = dotted.rpartition(".")
    if not (is_standalone(module) and is_listed_module(module)):
        return None
    if minors_with(dotted):
        return not name.startswith("_")
    return bool(existence.takeable_in("keras", tuple(dotted.split(".")[1:]))) and name[0] != "_"


def _folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def _possible_aliases(text: str) -> frozenset[str]:
    """A cheap superset of the names that `text` imports or assigns from other names."""
    found = (listed or assigned for _, listed, assigned in _IMPORT_OR_ALIAS.findall("\n" + text))
    return frozenset(map(sys.intern, re.findall(r"\w+|\*", " ".join(found))))
