"""Modules that were renamed, and those that Python 2 found beside the importing file."""

import ast
from collections.abc import Iterator
from posixpath import basename, dirname

from migrator.analysis.versions.python import has_fallback
from migrator.codemod.python_2.file import Python2File, Step
from migrator.knowledge.python_2 import LOST_MODULES, MODULES
from migrator.source.edits import Edit, replace
from migrator.source.source import Span
from migrator.source.statements import owns_lines


def steps(file: Python2File) -> Iterator[Step]:
    module = file.module
    statements: list[ast.Import | ast.ImportFrom] = [*module.nodes(ast.Import)]
    statements += [each for each in module.nodes(ast.ImportFrom) if not each.level]
    for statement in statements:
        if has_fallback(module, statement.names[0]) or _is_told_apart(file, statement):
            continue
        names = _modules_of(statement)
        if any(_is_sibling(file, name) for name in names):
            yield _relative(file, statement)
            continue
        for alias, name in zip(statement.names, names, strict=False):
            top = name.partition(".")[0]
            if top in file.around.modules:
                continue
            if top in LOST_MODULES:
                message = f"Python 3 has no module {top}; use {LOST_MODULES[top]}"
                yield file.finding(statement, "name", message)
            elif name in MODULES and isinstance(statement, ast.Import):
                yield replace(file.source, alias, _renamed(alias))
            elif name in MODULES:
                start = _start_of_module(file, statement)
                yield Edit(Span(start, start + len(name)), [MODULES[name]])


def _modules_of(statement: ast.Import | ast.ImportFrom) -> list[str]:
    if isinstance(statement, ast.ImportFrom):
        return [statement.module or ""]
    return [alias.name for alias in statement.names]


def _is_told_apart(file: Python2File, statement: ast.stmt) -> bool:
    owner = file.module.parent(statement)
    return isinstance(owner, ast.If) and "__package__" in file.source.code(owner.test)


def _renamed(alias: ast.alias) -> str:
    """It keeps its name in the file, which other files may import from there."""
    new, bound = MODULES.get(alias.name, alias.name), alias.asname or alias.name
    return new if new == bound else f"{new} as {bound}"


def _start_of_module(file: Python2File, statement: ast.stmt) -> int:
    start = file.source.span(statement).start + len("from")
    return file.source.text.index(getattr(statement, "module", ""), start)


def _is_sibling(file: Python2File, dotted: str) -> bool:
    path, paths = file.module.path, file.around.paths
    folder = path.removesuffix(basename(path))
    stem = folder + dotted.partition(".")[0]
    return (
        "absolute_import" not in file.futures
        and path.endswith(".py")
        and f"{folder}__init__.py" in paths
        and path != f"{stem}.py"
        and not paths.isdisjoint({f"{stem}.py", f"{stem}/__init__.py"})
    )


def _relative(file: Python2File, statement: ast.Import | ast.ImportFrom) -> Step:
    source, path = file.source, file.module.path
    if isinstance(statement, ast.ImportFrom):
        lines = [f"from .{ast.unparse(statement).removeprefix('from ')}"]
    else:
        lines = [line for alias in statement.names for line in _imports_of(file, alias)]
    indent = source.indent_of(statement)
    if basename(path) == "__init__.py" or file.around.is_only_imported(dirname(path)):
        if isinstance(statement, ast.ImportFrom):
            start = _start_of_module(file, statement)
            return Edit(Span(start, start + 1), [f".{source.text[start]}"])
        separator = f"\n{indent}" if owns_lines(source, statement) else "; "
        return replace(source, statement, separator.join(lines))
    if not owns_lines(source, statement):
        message = (
            "Python 3 does not look beside the file; if this runs in a package, import from `.`"
        )
        return file.finding(statement, "import", message)
    # Its folder may also be on `sys.path`, as that of a script is.
    inner = f"\n{indent}{source.indent_unit}"
    inside = "".join(inner + line for line in lines)
    outside = ast.unparse(statement)
    return replace(source, statement, f"if __package__:{inside}\n{indent}else:{inner}{outside}")


def _imports_of(file: Python2File, alias: ast.alias) -> list[str]:
    if not _is_sibling(file, alias.name):
        return [f"import {_renamed(alias)}"]
    package, _, last = alias.name.rpartition(".")
    if alias.asname or not package:
        return [f"from .{package} import {last}" + f" as {alias.asname}" * bool(alias.asname)]
    return [
        f"from .{package} import {last} as _{last}",
        f"from . import {alias.name.split('.')[0]}",
    ]
