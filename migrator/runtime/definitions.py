"""Takes single definitions out of the modules in this folder, to write them into a project.

Each is a top-level function, class or constant whose name starts with `_tf1_`. It comes with the
names of the modules and of the other definitions that it uses.
"""

import ast
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from msgspec import Struct

from migrator.model.support import HELPER_PREFIX

FOLDER = Path(__file__).parent
_DEFINED = re.compile(rf"(?m)^(?:def |class )?{HELPER_PREFIX}(\w+)(?:[(:]| = )")
_FOR_LINTERS = re.compile(r"  # (noqa|type: ignore).*")


class Definition(Struct, frozen=True):
    code: str
    modules: Mapping[str, str]  # By their names in `code`.
    others: frozenset[str]


@cache
def files() -> dict[str, Path]:
    """Where each definition is, by its name without the prefix."""
    return {
        name: path
        for path in sorted(FOLDER.glob("*/**/*.py"))
        for name in _DEFINED.findall(path.read_text(encoding="utf-8"))
    }


def definition(name: str) -> Definition:
    """`name` is without the prefix, or as the tables have it: `_HParams`."""
    name = name.lstrip("_")
    return _definitions(files()[name])[name]


@cache
def imported_packages(name: str) -> frozenset[str]:
    """The top-level packages that a definition needs at the top, itself or through others."""
    found = definition(name)
    own = frozenset(module.partition(".")[0] for module in found.modules.values())
    return own.union(*map(imported_packages, found.others))


@cache
def _definitions(path: Path) -> dict[str, Definition]:
    text = _FOR_LINTERS.sub("", path.read_text(encoding="utf-8"))
    lines = text.splitlines(keepends=True)
    modules: dict[str, str] = {}
    statements: dict[str, list[ast.stmt]] = {}
    own_imports: list[ast.stmt] = []  # Under a name of ours, so they travel with the code.
    for statement in ast.parse(text).body:
        match statement:
            case ast.ImportFrom(_, [alias]) if (alias.asname or "").startswith(HELPER_PREFIX):
                own_imports.append(statement)
            case ast.Import([alias]):
                modules[alias.asname or alias.name] = alias.name
            case ast.ImportFrom(str(package), [alias]) if not package.startswith("migrator."):
                modules[alias.name] = f"{package}.{alias.name}"
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                statements[name], own_imports = [*own_imports, statement], []
            case ast.Assign([ast.Attribute(ast.Name(name))]):
                statements[name].append(statement)
    found = {}
    for name, parts in statements.items():
        used = {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}
        start = min(each.lineno for each in [parts[0], *getattr(parts[0], "decorator_list", [])])
        others = (
            each.removeprefix(HELPER_PREFIX) for each in used - {name} if HELPER_PREFIX in each
        )
        found[name.removeprefix(HELPER_PREFIX)] = Definition(
            "".join(lines[start - 1 : parts[-1].end_lineno]),
            {alias: module for alias, module in modules.items() if alias in used},
            frozenset(others).intersection(files()),
        )
    return found
