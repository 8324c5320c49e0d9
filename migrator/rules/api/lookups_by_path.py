"""Reports paths into TensorFlow that are kept as text, in code that imports by text."""

import ast
import re
from collections.abc import Iterator
from itertools import chain

from migrator.model import Finding
from migrator.rules.api.names_in_strings import BY_PATH
from migrator.rules.api.renaming.uses import new_meaning
from migrator.rules.base import File, Rule
from migrator.tables.symbols import has_changed_members

_PATH = re.compile(r"tensorflow(\.\w+)+")
_IMPORTS_BY_TEXT = re.compile(r"""\b(locate|import_module|__import__)\((?!["'][\w.]+["'][,)])""")


class LookupsByPath(Rule):
    name = "lookups-by-path"
    summary = 'Reports a text such as "tensorflow.train" in code that imports by computed names.'
    why_safe = "Nothing is changed. The text may also be data, or be stored outside the tree."
    before = after = """\
import pydoc

SEARCHED = ["tensorflow.train", "mine.optimizers"]


def find(name):
    return next(filter(None, (pydoc.locate(f"{path}.{name}") for path in SEARCHED)))
"""

    def apply(self, file: File) -> Iterator[Finding]:
        module = file.module
        if not re.search(r"""["']tensorflow\.""", file.source.text):
            return
        paths = [
            (node, node.value)
            for node in module.nodes(ast.Constant)
            if isinstance(node.value, str) and _PATH.fullmatch(node.value)
            if not _is_patched(module.parent(node))
            if has_changed_members(node.value) or new_meaning(file, node.value) != node.value
        ]
        others = map(file.project.text, file.modes.reach.imported_files())
        if paths and any(map(_IMPORTS_BY_TEXT.search, chain([file.source.text], others))):
            for node, path in paths:
                target = new_meaning(file, path)
                target = path.replace(".", ".compat.v1.", 1) if target == path else target
                advice = f'write "{target}"' if target else "it has no successor, so take it out"
                yield self.finding(
                    node, f'"{path}" has changed in TensorFlow 2; if it is looked up, {advice}'
                )


def _is_patched(parent: ast.AST | None) -> bool:
    """Whether `names-in-strings` sees to the arguments of this call."""
    callee = getattr(parent, "func", None)
    return (getattr(callee, "attr", None) or getattr(callee, "id", "")) in BY_PATH
