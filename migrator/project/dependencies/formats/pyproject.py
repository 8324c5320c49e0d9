"""`pyproject.toml`: the lists of requirements in pip's notation, and Poetry's tables."""

import re
from collections.abc import Iterator
from typing import Any

import tomlkit
from msgspec.structs import replace
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, String

from migrator.project.dependencies.formats import poetry
from migrator.project.dependencies.formats.pip import (
    added_requirement,
    read_python_bound,
    read_requirement,
    renewed_requirement,
)
from migrator.project.dependencies.formats.toml import (
    Key,
    insert_item,
    lines_of,
    matching,
    string_like,
)
from migrator.project.dependencies.model import (
    Declared,
    DependencyError,
    DependencyPlan,
    Document,
    Inclusion,
    Notation,
)
from migrator.project.dependencies.versions import TENSORFLOW

_MAIN = ("project", "dependencies")
_PYTHON = ("project", "requires-python")
_BUILD = ("build-system", "requires")
_CONSTRAINTS = (("tool", "uv", "constraint-dependencies"), ("tool", "uv", "override-dependencies"))
_LISTS = (
    _MAIN,
    ("project", "optional-dependencies", "*"),
    ("dependency-groups", "*"),
    ("tool", "flit", "metadata", "requires"),
    ("tool", "hatch", "envs", "*", "dependencies"),
    ("tool", "pdm", "dev-dependencies", "*"),
    ("tool", "uv", "dev-dependencies"),
    _BUILD,
    *_CONSTRAINTS,
)
_FILES = (
    ("tool", "setuptools", "dynamic", "dependencies", "file"),
    ("tool", "setuptools", "dynamic", "optional-dependencies", "*", "file"),
)


class Pyproject(Document):
    is_solved_for_all_pythons = True

    def __init__(self, text: str) -> None:
        super().__init__(text)
        try:
            self._toml = tomlkit.parse(text)
        except TOMLKitError as error:
            raise DependencyError(getattr(error, "line", 1), str(error)) from error
        self._keys: dict[Declared, Key] = {}
        strings, entries = dict(self._strings()), list(poetry.entries(self._toml))
        files = [(key, paths) for pattern in _FILES for key, paths in matching(self._toml, pattern)]
        lines = lines_of(text, [*strings, *entries, *(key for key, _ in files)])
        for key, code in strings.items():
            if declared := _declared(key, code, lines[key]):
                self.declared.append(declared)
                self._keys[declared] = key
        self._poetry = poetry.PoetryTables(self._toml, {key: lines[key] for key in entries})
        self.declared += self._poetry.declared
        for key, paths in files:
            group = "" if key == _FILES[0] else str(key[-2])
            named = paths if isinstance(paths, list) else [paths]
            self.inclusions += [Inclusion(lines[key], str(path), group=group) for path in named]
        if isinstance(dict(matching(self._toml, _MAIN)).get(_MAIN), Array):
            self.notation = Notation.PIP
        elif self._poetry.has_main_table:
            self.notation = Notation.POETRY

    def edited(self, plan: DependencyPlan) -> str:
        lists = {key: array for each in _LISTS for key, array in matching(self._toml, each)}
        # From the end, so that the indexes still hold.
        for declared, key in reversed(self._keys.items()):
            holder: Any = self._toml["project"] if key == _PYTHON else lists[key[:-1]]
            item, renewal = holder[key[-1]], plan.renewed.get(declared)
            if renewal:
                holder[key[-1]] = string_like(item, renewed_requirement(item, renewal))
            elif declared in plan.removed:
                del holder[key[-1]]
            for addition in reversed([each for each in plan.added if each.beside is declared]):
                code = added_requirement(addition, item, renewal)
                insert_item(holder, int(key[-1]) + 1, string_like(item, code))
        for addition in plan.added:
            if addition.notation is Notation.PIP and not addition.beside:
                insert_item(lists[_MAIN], len(lists[_MAIN]), str(addition))
        self._poetry.edit(plan)
        text = self._toml.as_string()
        has_only_crlf = self.text.count("\r\n") == self.text.count("\n") > 0
        return re.sub(r"\r?\n", "\r\n", text) if has_only_crlf else text

    def _strings(self) -> Iterator[tuple[Key, str]]:
        for key, value in matching(self._toml, _PYTHON):
            if isinstance(value, String):
                yield key, value
        for pattern in _LISTS:
            for key, items in matching(self._toml, pattern):
                for index, item in enumerate(items if isinstance(items, Array) else ()):
                    if isinstance(item, String):
                        yield (*key, index), item


def _declared(key: Key, code: str, line: int) -> Declared | None:
    if key == _PYTHON:
        return read_python_bound(code, line)
    holder = key[:-1]
    declared = read_requirement(code, line, "" if holder == _MAIN else ".".join(map(str, holder)))
    # A package is built in an environment of its own, where nothing else of ours is installed.
    if declared is None or (holder == _BUILD and declared.name not in TENSORFLOW):
        return None
    return replace(declared, is_constraint=holder in (_BUILD, *_CONSTRAINTS))
