"""Paths into TensorFlow that are kept as text, in code that imports by text."""

import ast
import re
from collections.abc import Iterator
from itertools import chain

from migrator.knowledge.symbols import has_changed_members
from migrator.model.results import Finding
from migrator.rules.api.names_in_strings import BY_PATH
from migrator.rules.api.renaming.aliases import respell
from migrator.rules.api.renaming.locating import is_located, locating_helper
from migrator.rules.api.renaming.uses import new_meaning
from migrator.rules.base import File, Rewrite, Rule

_PATH = re.compile(r"tensorflow(\.\w+)+")
QUOTED_PATH = re.compile(r"""["'](tensorflow(?:\.\w+)+)\.?["']""")
_COMPUTED = r"""\((?!["'][\w.]+["'][,)])"""
_IMPORTS = re.compile(rf"\b(import_module|__import__){_COMPUTED}")
_LOCATES = re.compile(rf"\b(_tf1_)?locate{_COMPUTED}")


class LookupsByPath(Rule):
    name = "lookups-by-path"
    summary = 'Keeps pydoc.locate finding "tensorflow.train.X", and reports other imports by text.'
    why_safe = (
        "No text is changed, since it may also be data or be stored outside the tree. The "
        "helper for pydoc.locate differs only for paths into TensorFlow."
    )
    before = after = """\
import importlib

SEARCHED = ["tensorflow.train", "mine.optimizers"]


def homes():
    return [importlib.import_module(path) for path in SEARCHED]
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        text = file.source.text
        if "locate(" in text and _LOCATES.search(text) and (paths := _paths_in_project(file)):
            helper, packages = locating_helper(paths)
            for rewrite in respell(file.module, {"pydoc.locate"}, lambda *_: [helper]):
                yield Rewrite(rewrite.edits, packages)
        if QUOTED_PATH.search(text):
            yield from self._findings(file)

    def _findings(self, file: File) -> Iterator[Finding]:
        module = file.module
        paths = [
            (node, node.value)
            for node in module.nodes(ast.Constant)
            if isinstance(node.value, str) and _PATH.fullmatch(node.value)
            if not _is_patched(module.parent(node)) and _has_changed(file, node.value)
        ]
        if not paths:
            return
        others = map(file.project.text, file.modes.reach.imported_files())
        texts = list(chain([file.source.text], others))
        imports, locates = (any(map(how.search, texts)) for how in (_IMPORTS, _LOCATES))
        for node, path in paths:
            if imports or (locates and not is_located(path)):
                target = new_meaning(file, path)
                target = path.replace(".", ".compat.v1.", 1) if target == path else target
                is_path = target and not target.startswith("_")
                advice = f'write "{target}"' if is_path else "no path leads to it, so take it out"
                yield self.finding(
                    node, f'"{path}" has changed in TensorFlow 2; if it is looked up, {advice}'
                )


def _has_changed(file: File, path: str) -> bool:
    return has_changed_members(path) or new_meaning(file, path) != path


def _paths_in_project(file: File) -> list[str]:
    """The changed paths that any file spells, since a lookup is often far from its texts."""
    texts = chain([file.source.text], map(file.project.text, sorted(file.project.paths)))
    quoted = {path for text in texts for path in QUOTED_PATH.findall(text)}
    return sorted(path for path in quoted if _has_changed(file, path))


def _is_patched(parent: ast.AST | None) -> bool:
    """Whether `names-in-strings` sees to the arguments of this call."""
    callee = getattr(parent, "func", None)
    return (getattr(callee, "attr", None) or getattr(callee, "id", "")) in BY_PATH
