"""Finds what could be run in a tree that has no tests."""

import ast
import re
import shlex
import warnings
from contextlib import suppress
from pathlib import Path

from migrator.verify.run.commands import NOTEBOOK
from migrator.verify.run.tree_files import files_under

_NAMES_SHOWN = 10
_NOT_SCRIPTS = ("setup.py", "conftest.py", "__init__.py")
_DOES_THE_WORK = re.compile(r"run|eval|fit|train|predict|evaluate|main|(Interactive)?Session")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def advice_on_scripts(root: Path, beside: Path) -> str:
    paths = [
        path.relative_to(root)
        for path in files_under(root, leaving_out=beside)
        if not any(part.startswith(".") for part in path.relative_to(root).parts)
    ]
    scripts = [path.as_posix() for path in paths if _is_script(root / path)]
    scripts.sort(key=lambda path: ("train" not in path, path.count("/")))
    notebooks = [path.as_posix() for path in paths if path.suffix == NOTEBOOK]
    example = shlex.quote(f"{shlex.quote(scripts[0] if scripts else 'train.py')} ARGUMENTS")
    lines = [f"To compare a script, add --run {example}, and --max-runs N if it is long."]
    lines += [f"Scripts: {_listed(scripts)}"] if scripts else []
    lines += [f"Notebooks, which --run takes too: {_listed(notebooks)}"] if notebooks else []
    return "\n".join(lines)


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f", and {more} more" if more > 0 else "")


def _is_script(path: Path) -> bool:
    if path.suffix != ".py" or path.name in _NOT_SCRIPTS:
        return False
    with (
        suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        body = ast.parse(path.read_bytes()).body
        statements = [each for each in body if not isinstance(each, _DEFINITIONS)]
        return any(_starts_work(node) for each in statements for node in ast.walk(each))
    return False


def _starts_work(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return bool(_DOES_THE_WORK.fullmatch(name))
    return isinstance(node, ast.Constant) and node.value == "__main__"
