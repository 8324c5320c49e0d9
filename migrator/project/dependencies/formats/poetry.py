"""Poetry's tables of dependencies in a `pyproject.toml`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import tomlkit
from packaging.ranges import VersionRange
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from tomlkit import TOMLDocument
from tomlkit.items import Item

from migrator.project.dependencies.conditions import condition_of, without_python
from migrator.project.dependencies.formats.toml import (
    Key,
    insert_entry,
    insert_item,
    is_entry,
    matching,
    string_like,
)
from migrator.project.dependencies.model import (
    Declared,
    DependencyPlan,
    NewRequirement,
    Notation,
    Renewal,
)
from migrator.project.dependencies.versions import PYTHONS, TENSORFLOW

_MAIN = ("tool", "poetry", "dependencies")
_TABLES = (
    _MAIN,
    ("tool", "poetry", "dev-dependencies"),
    ("tool", "poetry", "group", "*", "dependencies"),
)
_EXTRAS = ("tool", "poetry", "extras", "*")
_CLAUSE = re.compile(r"(\^|~=?|[<>=!]=*)?\s*(\d[\w.*+!]*|\*)")
_CONDITIONS = ("python", "platform", "markers")
_ELSEWHERE = ("git", "url", "path", "file")

# One of the constraints under a name, in the long form: `{"version": "^1.15", "optional": True}`.
_Constraint = dict[str, Any]


def entries(toml: TOMLDocument) -> Iterator[Key]:
    return (key for table in _TABLES for key, _ in matching(toml, (*table, "*")))


class PoetryTables:
    def __init__(self, toml: TOMLDocument, lines: Mapping[Key, int]) -> None:
        self._tables: dict[Key, Any] = {
            key: table
            for pattern in _TABLES
            for key, table in matching(toml, pattern)
            if isinstance(table, Mapping)
        }
        self._extras = {key[-1]: e for key, e in matching(toml, _EXTRAS) if isinstance(e, list)}
        self.has_main_table = _MAIN in self._tables
        self.declared: list[Declared] = []
        self._constraints: dict[Key, list[tuple[Declared | None, _Constraint]]] = {}
        for key, line in lines.items():
            constraints = _constraints_in(self._tables[key[:-1]][key[-1]])
            self._constraints[key] = [(_declared(key, line, each), each) for each in constraints]
            self.declared += [each for each, _ in self._constraints[key] if each]

    def edit(self, plan: DependencyPlan) -> None:
        for place, table in self._tables.items():
            order = list(table)
            wanted, origins = self._wanted(place, plan)
            values = {name: _value(wanted[name]) for name in wanted if name not in order}
            # What is inserted trails another entry, so the old ones get their last form first.
            for name in order:
                if name not in wanted:
                    if "tensorflow" in values and origins["tensorflow"][:1] == [name]:
                        _take_comment(values["tensorflow"], table[name])
                    del table[name]
                elif wanted[name] != _constraints_in(table[name]):
                    _replace(table, name, wanted[name])
            for name, value in values.items():
                after = order.index(origins[name][0]) + 1 if origins[name] else len(order)
                insert_entry(table, order[:after], name, value)
            if place == _MAIN:
                self._follow_in_extras(wanted, origins)

    def _wanted(
        self, place: Key, plan: DependencyPlan
    ) -> tuple[dict[str, list[_Constraint]], dict[str, list[str]]]:
        """The constraints of a table by name, and the old entries that each name comes from."""
        wanted: dict[str, list[_Constraint]] = {}
        origins: dict[str, list[str]] = {}
        spellings = {canonicalize_name(name): name for name in self._tables[place]}

        def want(name: str, constraint: _Constraint, origin: str | None) -> None:
            name = spellings.get(canonicalize_name(name), name)
            wanted.setdefault(name, []).append(constraint)
            origins.setdefault(name, []).extend(filter(None, [origin]))

        for name in self._tables[place]:
            for declared, constraint in self._constraints[*place, name]:
                renewal = plan.renewed.get(declared) if declared else None
                constraint = _renewed(constraint, renewal) if renewal else constraint
                if declared not in plan.removed:
                    want(renewal.name if renewal else name, constraint, name)
                for addition in plan.added:
                    if declared and addition.beside is declared:
                        want(addition.name, _added(addition, constraint), name)
        for addition in plan.added if place == _MAIN else ():
            if addition.notation is Notation.POETRY and not addition.beside:
                want(addition.name, {"version": addition.versions or "*"}, None)
        for name, constraints in wanted.items():
            if len(set(origins[name])) > 1:
                wanted[name] = self._merged(list(zip(origins[name], constraints, strict=False)))
        return wanted, origins

    def _merged(self, constraints: list[tuple[str, _Constraint]]) -> list[_Constraint]:
        """Several entries under one name, such as the builds of TensorFlow for a CPU and a GPU."""
        merged: list[_Constraint] = []
        for origin, constraint in constraints:
            choices = [name for name, members in self._extras.items() if _lists(members, origin)]
            if constraint.get("optional") and constraint.get("extras") and choices:
                # Every extra is about to list the one name, so CUDA has to say which it is for.
                chosen = " or ".join(f"extra == '{name}'" for name in choices)
                old = constraint.get("markers")
                constraint = constraint | {"markers": f"({old}) and ({chosen})" if old else chosen}
            if constraint not in merged:
                merged.append(constraint)
        with_extras = [_without(each, "extras") for each in merged if "extras" in each]
        return [each for each in merged if each not in with_extras]

    def _follow_in_extras(
        self, wanted: dict[str, list[_Constraint]], origins: dict[str, list[str]]
    ) -> None:
        entered = [key[-1] for key in self._constraints if key[:-1] == _MAIN]
        for members in self._extras.values():
            old = list(members)
            for name, constraints in wanted.items():
                is_optional = any(each.get("optional") for each in constraints)
                came_along = any(_lists(old, origin) for origin in origins[name])
                if is_optional and came_along and not _lists(members, name):
                    insert_item(members, len(members), string_like(old[0], name))
            for index, name in reversed(list(enumerate(members))):
                if _lists(entered, name) and not _lists(list(wanted), name):
                    del members[index]


def _declared(key: Key, line: int, constraint: _Constraint) -> Declared | None:
    name, written = canonicalize_name(str(key[-1])), str(constraint.get("version", "*"))
    address = next((constraint[each] for each in _ELSEWHERE if each in constraint), None)
    if address and name not in TENSORFLOW:
        return None
    platform = constraint.get("platform")
    markers = [constraint.get("markers"), platform and f"sys_platform == '{platform}'"]
    try:
        versions, pythons = _versions(written), _versions(str(constraint.get("python", "*")))
        marker = " and ".join(f"({each})" for each in markers if each)
        condition = condition_of(marker, [each for each in PYTHONS if f"{each}.5" in pythons])
    except ValueError:
        return None
    group = "" if key[:-1] == _MAIN else ".".join(map(str, key[:-1]))
    return Declared(
        line,
        name,
        versions,
        f" @ {address}" if address else written.removeprefix("*").replace(" ", ""),
        Notation.POETRY,
        tuple(constraint.get("extras", ())),
        condition,
        f"{group}:{name}" if constraint.get("optional") else group,
        obstacle="it names a wheel or a checkout" if address else "",
    )


def _versions(constraint: str) -> VersionRange:
    versions = VersionRange.empty()
    for choice in re.split(r"\|\|?", constraint):
        if _CLAUSE.sub("", choice).strip(", "):
            raise ValueError(f"{constraint} is no constraint")
        clauses = (_clause(*clause) for clause in _CLAUSE.findall(choice))
        versions |= SpecifierSet(",".join(clauses)).to_range()
    return versions


def _clause(operator: str, version: str) -> str:
    """As pip would say it."""
    if version == "*":
        return ""
    if operator not in ("^", "~"):
        return ("==" if operator in ("", "=") else operator) + version
    parts = version.split(".")
    fixed = parts[:1] if operator == "^" and parts[0] != "0" else parts[:2]
    return f">={version},=={'.'.join(fixed)}.*"


def _constraints_in(value: Any) -> list[_Constraint]:
    plain = value.unwrap() if hasattr(value, "unwrap") else value
    listed = plain if isinstance(plain, list) else [plain]
    return [each if isinstance(each, dict) else {"version": each} for each in listed]


def _renewed(constraint: _Constraint, renewal: Renewal) -> _Constraint:
    new = dict(constraint)
    if renewal.versions is not None:
        new["version"] = renewal.versions
    if renewal.extras:
        new["extras"] = sorted({*new.get("extras", ()), *renewal.extras})
    if renewal.drops_python:
        new["markers"] = without_python(new.get("markers", "")).replace('"', "'")
        new = _without(new, "python", *["markers"] * (not new["markers"]))
    return new


def _added(addition: NewRequirement, neighbour: _Constraint) -> _Constraint:
    taken = ("optional", *_CONDITIONS * addition.is_conditional)
    return {"version": addition.versions or "*"} | {
        key: value for key, value in neighbour.items() if key in taken and value
    }


def _replace(table: Any, name: str, constraints: list[_Constraint]) -> None:
    """Changes as little of the entry as it can."""
    old = table[name]
    if isinstance(old, Mapping) and len(constraints) == 1:
        fields: Any = old
        for key in fields.keys() - constraints[0].keys():
            del fields[key]
        for key, value in constraints[0].items():
            if fields.get(key) != value:
                fields[key] = string_like(fields.get(key), value) if key == "version" else value
    elif isinstance(old, str) and [list(each) for each in constraints] == [["version"]]:
        table[name] = string_like(old, constraints[0]["version"])
    else:
        if not is_entry(old):
            del table[name]
        table[name] = _value(constraints)


def _value(constraints: list[_Constraint]) -> Item:
    if [list(each) for each in constraints] == [["version"]]:
        return tomlkit.string(constraints[0]["version"])
    tables = [tomlkit.inline_table() for _ in constraints]
    for table, constraint in zip(tables, constraints, strict=True):
        table.update(constraint)
    if len(tables) == 1:
        return tables[0]
    listed = tomlkit.array()
    listed.extend(tables)
    return listed.multiline(True)


def _take_comment(value: Item, old: Item) -> None:
    if is_entry(old):
        value.trivia.comment_ws, value.trivia.comment = old.trivia.comment_ws, old.trivia.comment


def _without(constraint: _Constraint, *keys: str) -> _Constraint:
    return {key: value for key, value in constraint.items() if key not in keys}


def _lists(names: list[Any], name: object) -> bool:
    return canonicalize_name(str(name)) in [canonicalize_name(str(each)) for each in names]
