"""The packages that migrated code needs. They are read from it, whichever run wrote it."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.knowledge import homes
from migrator.knowledge.overrides import estimator
from migrator.model.support import HELPER_PREFIX
from migrator.source.encoding import EncodingError, decode, decode_utf8
from migrator.source.notebook.document import NotebookError, python_cells
from migrator.source.notebook.magics import is_python, mask
from migrator.source.source import SourceError

# No file needs a package without one of these in it, so most need not be parsed.
_HINTS = {
    "tensorboard": re.compile(rb"tensorboard|TensorBoard|(?<!compat\.v1\.)\bsummary\b"),
    estimator.PACKAGE: re.compile(rb"tensorflow_estimator|_tf1_estimator"),
    "tensorflow-probability": re.compile(rb"tensorflow_probability"),
    "tf-keras": re.compile(rb"tf_keras|tensorflow_probability"),
    "tf-slim": re.compile(rb"tf_slim"),
}
# As `mock.patch` and `importlib` are given them.
_NAME_IN_STRING = re.compile(r"(?:tf_keras|tf_slim|tensorflow_probability)(?:\.\w+)*")
_BRIDGE = HELPER_PREFIX + estimator.BRIDGE.lstrip("_")


def may_need_more(data: bytes, known: set[str]) -> bool:
    return any(hint.search(data) for package, hint in _HINTS.items() if package not in known)


def needs_of(path: str, data: bytes) -> set[str]:
    try:
        module = Project([], lambda _: None).parse(path, code_in(path, data))
    except (EncodingError, NotebookError, SourceError):
        return set()  # It has a finding for that.
    needs: set[str] = set()
    for name in _names_in(module):
        root = name.partition(".")[0]
        needs.update(homes.packages(root) if not root.startswith("_") else ())
        if root in ("tensorflow_estimator", _BRIDGE):
            needs.add(estimator.PACKAGE)
        if homes.needs_tensorboard(name):
            needs.add("tensorboard")
    return needs


def _names_in(module: Module) -> Iterator[str]:
    yield from (reference.dotted for reference in module.references)
    yield from (module.imported(alias) for alias in module.nodes(ast.alias))
    yield from (name for name in module.index.top.bindings if name == _BRIDGE)
    for node in module.nodes(ast.Constant):
        text = node.value if isinstance(node.value, str) else ""
        # A bare name in a list may be a requirement or a keyword of a setup.py.
        is_used = "." in text or isinstance(module.parent(node), ast.Call)
        if is_used and _NAME_IN_STRING.fullmatch(text):
            yield text


def code_in(path: str, data: bytes) -> str:
    if not path.lower().endswith(".ipynb"):
        return decode(data).text
    cells = (mask(f"{cell.source}\n") for cell in python_cells(decode_utf8(data).text))
    return "".join(cell.text for cell in cells if cell and is_python(cell.text))
