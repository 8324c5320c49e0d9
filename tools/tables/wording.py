"""Reads the text of error messages out of two installations, Python sources and binaries alike."""

import ast
import re
import subprocess
import sysconfig
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from migrator.knowledge.messages import phrases, said_by

_SENTENCE = re.compile(rb"\0([ -~]{12,300})(?=\0)")
_WHERE = "import sysconfig; print(sysconfig.get_path('purelib'))"

_Definition = ast.FunctionDef | ast.ClassDef
_ByDefinition = dict[
    tuple[Path | str, str], tuple[set[str], set[str]]
]  # Its names, and its phrases.


def lost_phrases(baseline_python: Path) -> set[str]:
    """What an error of the baseline can say, and this interpreter's TensorFlow does not.

    Words that live on elsewhere are listed under the names of the function that lost them.
    """
    old = Path(subprocess.check_output([baseline_python, "-I", "-c", _WHERE], text=True).strip())
    new = Path(sysconfig.get_path("purelib"))
    # A kernel joins its message from pieces, so a number in one of them is no value.
    lost = {phrase for phrase in _in_binaries(old / "tensorflow_core") if "#" not in phrase}
    raising: _ByDefinition = {}
    for path, tree in _sources(old / "tensorflow_core"):
        lost |= _raised_in(tree)
        for definition in _definitions(tree):
            for key in _keys(path, definition):
                raising[key] = (_names(definition), _raised_in(definition))
    moved: defaultdict[str, set[str]] = defaultdict(set)
    for package in ("tensorflow", "tf_keras", "tf_slim"):
        lost.difference_update(_in_binaries(new / package))
        for path, tree in _sources(new / package):
            in_file = _in_code(tree)
            lost -= in_file
            for definition in _definitions(tree) if package == "tensorflow" else ():
                before = (raising[key] for key in _keys(path, definition) if key in raising)
                names, said = next(before, (set(), set()))
                # One that raises nothing now may have left that to a helper in another file.
                for name in names if _raised_in(definition) else ():
                    moved[name] |= said - in_file
    return _shortest(lost) | {
        said_by(name, phrase) for name, gone in moved.items() for phrase in _shortest(gone) - lost
    }


def _shortest(lost: set[str]) -> set[str]:
    """A phrase says nothing more than a shorter one inside it."""
    return {phrase for phrase in lost if not lost.intersection(phrases(phrase)) - {phrase}}


def _in_binaries(package: Path) -> Iterator[str]:
    if not package.is_dir():
        raise FileNotFoundError(f"{package} is not installed")
    for path in package.rglob("*.so*"):
        found = _SENTENCE.findall(path.read_bytes()) if path.is_file() else []
        yield from (phrase for text in found if b" " in text for phrase in phrases(text.decode()))


def _sources(package: Path) -> Iterator[tuple[Path, ast.Module]]:
    for path in package.rglob("*.py"):
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(path.read_bytes())
        except SyntaxError:
            continue
        yield path.relative_to(package), tree


def _definitions(tree: ast.Module) -> Iterable[_Definition]:
    return (node for node in tree.body if isinstance(node, _Definition))


def _keys(path: Path, definition: _Definition) -> list[tuple[Path | str, str]]:
    """It is known again by its file or, if it has moved, by a public name."""
    return [(path, definition.name), *((name, definition.name) for name in _exports(definition))]


def _names(definition: _Definition) -> set[str]:
    return {definition.name, *(name.rpartition(".")[2] for name in _exports(definition))}


def _exports(definition: _Definition) -> list[str]:
    exports = (d for d in definition.decorator_list if "export(" in ast.unparse(d))
    return [text for d in exports for node in ast.walk(d) if (text := _text(node))]


def _raised_in(code: ast.AST) -> set[str]:
    return {p for node in ast.walk(code) if isinstance(node, ast.Raise) for p in _in_code(node)}


def _in_code(code: ast.AST) -> set[str]:
    nodes = list(ast.walk(code))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return {phrase for node in nodes if node not in docstrings for phrase in phrases(_text(node))}


def _text(node: ast.AST) -> str:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(_text(part) or "%s" for part in parts)
    return ""
