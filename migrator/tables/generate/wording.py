"""Reads the text of error messages out of two installations, Python sources and binaries alike."""

import ast
import re
import subprocess
import sysconfig
import warnings
from collections.abc import Iterator
from pathlib import Path

from migrator.tables.messages import phrases

_SENTENCE = re.compile(rb"\0([ -~]{12,300})(?=\0)")
_WHERE = "import sysconfig; print(sysconfig.get_path('purelib'))"


def lost_phrases(baseline_python: Path) -> set[str]:
    """What an error of the baseline can say, and nothing in this interpreter's TensorFlow does."""
    old = Path(subprocess.check_output([baseline_python, "-I", "-c", _WHERE], text=True).strip())
    new = Path(sysconfig.get_path("purelib"))
    lost = {p for text in _texts(old / "tensorflow_core", ast.Raise) for p in phrases(text)}
    for package in ("tensorflow", "tf_keras", "tf_slim"):
        for text in _texts(new / package, ast.Module):
            lost.difference_update(phrases(text))
    return lost


def _texts(package: Path, within: type[ast.AST]) -> Iterator[str]:
    """The strings of the binaries, and those of the sources inside nodes of the kind `within`."""
    if not package.is_dir():
        raise FileNotFoundError(f"{package} is not installed")
    for path in package.rglob("*.so*"):
        found = _SENTENCE.findall(path.read_bytes()) if path.is_file() else []
        yield from (text.decode() for text in found if b" " in text)
    for path in package.rglob("*.py"):
        try:
            with warnings.catch_warnings(action="ignore"):
                nodes = list(ast.walk(ast.parse(path.read_bytes())))
        except SyntaxError:
            continue
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in (part for n in nodes if isinstance(n, within) for part in ast.walk(n)):
            match node:
                case ast.Constant(str(text)) if node not in docstrings:
                    yield text
