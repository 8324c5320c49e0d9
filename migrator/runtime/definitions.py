"""Reads the definitions under `stand_ins/`, which are written into users' projects.

A file directly in that folder is one stand-in, named like the file, and is copied whole. A file
in a subfolder is an ordinary module of several, each of which is copied with only what it uses.
"""

import ast
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from msgspec import Struct, field

FOLDER = Path(__file__).with_name("replacements")
_DEFINED = re.compile(r"(?m)^(?:def |class )?_tf1(_\w+)(?:[(:]| = )")


class StandIn(Struct, frozen=True):
    code: str
    modules: Mapping[str, str] = field(default_factory=dict)  # By their names in `code`.
    others: frozenset[str] = frozenset()  # The stand-ins that `code` names.


@cache
def stand_in(name: str) -> StandIn:
    """`name` is as in the overrides: `_HParams`."""
    name = "_" + name.lstrip("_")
    alone = FOLDER / f"{name[1:].lower()}.py"
    if alone.is_file():
        return StandIn(alone.read_text(encoding="utf-8"))
    return _definitions(shared_files()[name])[name]


def exists(name: str) -> bool:
    name = "_" + name.lstrip("_")
    alone = FOLDER / f"{name[1:].lower()}.py"
    # A file's name is in lower case, whatever that of its definition is.
    defined = _DEFINED.findall(alone.read_text(encoding="utf-8")) if alone.is_file() else ()
    return name in defined or name in shared_files()


@cache
def imported_packages(name: str) -> frozenset[str]:
    """The top-level packages that a stand-in needs, itself or through others."""
    found = stand_in(name)
    own = frozenset(module.partition(".")[0] for module in found.modules.values())
    return own.union(*map(imported_packages, found.others))


@cache
def shared_files() -> dict[str, Path]:
    """The file of each stand-in that shares one with others."""
    return {
        name: path
        for path in sorted(FOLDER.glob("*/*.py"))
        for name in _DEFINED.findall(path.read_text(encoding="utf-8"))
    }


@cache
def _definitions(path: Path) -> dict[str, StandIn]:
    text = re.sub(r"  # noqa.*", "", path.read_text(encoding="utf-8"))
    lines = text.splitlines(keepends=True)
    modules: dict[str, str] = {}
    statements: dict[str, list[ast.stmt]] = {}
    for statement in ast.parse(text).body:
        match statement:
            case ast.Import([alias]):
                modules[alias.asname or alias.name] = alias.name
            case ast.ImportFrom(str(package), [alias]) if not package.startswith("migrator."):
                modules[alias.name] = f"{package}.{alias.name}"
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                statements[name] = [statement]
            case ast.Assign([ast.Attribute(ast.Name(name))]):
                statements[name].append(statement)
    found = {}
    for name, parts in statements.items():
        used = {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}
        start = min(each.lineno for each in [parts[0], *getattr(parts[0], "decorator_list", [])])
        found[name.removeprefix("_tf1")] = StandIn(
            "".join(lines[start - 1 : parts[-1].end_lineno]),
            {alias: module for alias, module in modules.items() if alias in used},
            frozenset(each[4:] for each in used - {name} if each.startswith("_tf1_")),
        )
    return found
