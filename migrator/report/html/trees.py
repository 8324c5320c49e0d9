"""Two trees that were verified, read back as if one had been migrated to the other."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import Path

from migrator.model.results import FileResult, Mode, Status, TestMode
from migrator.model.support import is_support_module
from migrator.project.input.source import read_module
from migrator.project.input.tree import list_tree
from migrator.project.model import Kind
from migrator.report.html.runs import path_of
from migrator.source.encoding import EncodingError, decode
from migrator.source.notebook.document import NotebookError, python_cells
from migrator.source.notebook.view import code_view
from migrator.verify.model import VerifyResult
from migrator.verify.stored.folder import is_recording


def compared_files(result: VerifyResult) -> list[FileResult]:
    """The code that differs, and the files that a verdict leads to."""
    sides = (s for t in result.tests if (d := t.divergence) for s in (d.old, d.new) if s)
    wanted = {path_of(test) for test in result.tests} | {side.path for side in sides}
    trees = [each for each in (result.old, result.new) if each.is_dir()]
    old = result.new if trees and is_recording(result.old) else result.old
    entries = (
        e for tree in trees for e in list_tree(tree.resolve(), respect_gitignore=True).entries
    )
    code = {
        e.path
        for e in entries
        if e.kind in (Kind.PYTHON, Kind.NOTEBOOK) and not is_support_module(e.path)
    }
    files = []
    for path in sorted(code | {path_of(test) for test in result.tests}):
        before, after = text_of(old / path), text_of(result.new / path)
        if before != after or path in wanted:
            status = Status.UNCHANGED if before == after else Status.CHANGED
            tests = list(_possible_tests(before)) if path.endswith(".py") else []
            files.append(FileResult(path, status, before, after, tests=tests))
    return files


def _possible_tests(text: str) -> Iterator[TestMode]:
    """These only say where a test is. Which of them are tests, and their modes, the runs tell."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    scopes = [("", module.body)]
    scopes += [(f"{n.name}::", n.body) for n in module.body if isinstance(n, ast.ClassDef)]
    for prefix, body in scopes:
        for node in body:
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
                end = node.end_lineno or node.lineno
                yield TestMode(prefix + node.name, node.lineno, Mode.GRAPH, "", "", end_line=end)


def text_of(path: Path) -> str:
    data = read_module(path) or b""
    try:
        text = decode(data).text
    except EncodingError:
        text = data.decode("utf-8", "replace")
    if path.suffix.lower() != ".ipynb":
        return text
    try:
        return code_view((cell.number, cell.source) for cell in python_cells(text))
    except NotebookError:
        return text
