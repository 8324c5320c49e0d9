"""The text of a support module: writes it, adds to it, and takes out what nothing uses."""

import ast
import re
import sys
import zlib
from collections.abc import Collection, Sequence

from migrator.analysis.names.scopes import bound_name
from migrator.model.results import SharedHelper
from migrator.model.support import HELPER_PREFIX
from migrator.source.source import parse

_HEAD = '''\
"""What this project still needs of TensorFlow 1, for use on TensorFlow 2.

Commit and ship it; it does not need migrator, which wrote it. Unless you edit
this file, migrator removes each definition with its last use.
"""
'''
_SEAL = re.compile(r"\A# migrator: support module, format 1, checksum (\w{8})\n")
HELPER_NAME = re.compile(rf"\b{HELPER_PREFIX}\w+")


def indented(code: str, unit: str) -> str:
    """A helper's code, with `unit` for each four spaces of indentation."""
    return re.sub(r"(?m)^(?:    )+", lambda match: unit * (len(match.group()) // 4), code)


def is_sealed(text: str) -> bool:
    """Whether it is a support module that no person has edited. Line ends are `\\n`."""
    seal = _SEAL.match(text)
    return seal is not None and seal[1] == _checksum(text[seal.end() :])


def defined_in(text: str) -> set[str]:
    """The names that the module binds. Raises `SourceError` if it is broken."""
    return {name for statement in parse(text)[0].body for name in _bound_by(statement)}


def renewed(
    old: str | None, helpers: Sequence[SharedHelper], used: Collection[str], unit: str = "    "
) -> str | None:
    """The module with `helpers` as they are today, or None if it can go.

    `used` are the names that other files take from it. One that was edited is only added to.
    """
    if old is not None and not is_sealed(old):
        return _extended(old, helpers, unit)
    if not used:
        return None
    others = set(used) - {helper.name for helper in helpers}
    rest = _pruned(_SEAL.sub("", old), others) if old and others else _HEAD
    body = _extended(rest, helpers, unit)
    return f"# migrator: support module, format 1, checksum {_checksum(body)}\n{body}"


def _checksum(body: str) -> str:
    return f"{zlib.crc32(body.encode(errors='replace')):08x}"


def _extended(text: str, helpers: Sequence[SharedHelper], unit: str) -> str:
    body = parse(text)[0].body
    defined = {name for statement in body for name in _bound_by(statement)}
    missing = {helper.name: helper for helper in helpers if helper.name not in defined}
    if not missing:
        return text
    lines = f"{text.rstrip()}\n".split("\n")
    wanted = {indented(code, unit) for helper in missing.values() for code in helper.imports}
    imports = sorted((c for c in sorted(wanted) if f"\n{c}\n" not in f"\n{text}"), key=_rank)
    for at in reversed(range(1, len(imports))):  # A blank line between two groups.
        if _rank(imports[at])[:2] != _rank(imports[at - 1])[:2]:
            imports.insert(at, "")
    head = 0
    for statement in body:
        if not isinstance(statement, ast.Import | ast.ImportFrom | ast.If) and (
            statement is not body[0] or not isinstance(statement, ast.Expr)
        ):
            break
        head = statement.end_lineno or 0
    follows_import = head and lines[head - 1].lstrip().startswith(("import ", "from "))
    lines[head:head] = imports if follows_import or not imports else ["", *imports]
    return "\n\n".join(
        ["\n".join(lines), *(f"{indented(h.code, unit)}\n" for h in missing.values())]
    )


def _rank(code: str) -> tuple[bool, bool, str]:
    """The standard library comes first, and other support modules last."""
    module = code.split()[1]
    return code.startswith("if "), module.partition(".")[0] not in sys.stdlib_module_names, module


def _pruned(text: str, used: Collection[str]) -> str:
    body = parse(text)[0].body
    needed, kept = set(used), set[ast.stmt]()
    while newest := [
        s for s in body if s not in kept and (not _bound_by(s) or _bound_by(s) & needed)
    ]:
        kept.update(newest)
        needed |= {n.id for s in newest for n in ast.walk(s) if isinstance(n, ast.Name)}
    if len(kept) == len(body):
        return text
    # Each statement takes the blank lines and comments above it along.
    lines, ends = text.split("\n"), [0, *(statement.end_lineno or 0 for statement in body)]
    parts = ["\n".join(lines[ends[i] : ends[i + 1]]) for i, s in enumerate(body) if s in kept]
    return re.sub(r'\A(""".*?"""\n)(?=import |from )', r"\1\n", "\n".join(parts), flags=re.S) + "\n"


def _bound_by(statement: ast.stmt) -> set[str]:
    """The names that a statement defines or completes."""
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Import(names) | ast.ImportFrom(_, names):
            return set(map(bound_name, names))
        case ast.If(ast.Name("__package__"), [ast.ImportFrom() as inner]):
            return _bound_by(inner)
        case ast.Assign([ast.Name(name)]):
            return {name}
        case ast.Assign([ast.Attribute(ast.Name(name))]) if name.startswith(HELPER_PREFIX):
            return {name}
    return set()
