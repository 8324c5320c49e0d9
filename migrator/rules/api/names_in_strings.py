"""Symbols that are named by a string: `mock.patch`, `getattr` and their kin."""

import ast
import re
from collections.abc import Generator, Iterator

from migrator.analysis.names.module import is_within
from migrator.analysis.names.patches import PATCH_BY_OWNER, PATCH_BY_PATH
from migrator.knowledge import homes
from migrator.model.results import Finding
from migrator.rules.api.renaming import spelling
from migrator.rules.api.renaming.uses import drop_in, gone, patch_target, symbol_in
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import Edit, Symbol, replace
from migrator.source.source import Span

_COMPAT = "tensorflow.compat.v1"
_READERS = {"getattr", "hasattr"}
BY_PATH = {*PATCH_BY_PATH, "import_module"}
_THROUGH_A_MODULE = re.compile(r"^[\w.]+\.(?:tf|tensorflow)(?=\.|$)")


class NamesInStrings(Rule):
    name = "names-in-strings"
    summary = "Renames symbols that mock.patch, patch.object, getattr and hasattr name by string."
    why_safe = (
        "A patch goes to the name that calls are moved to, so it still intercepts them. Other "
        "strings are data, and are never touched."
    )
    order = 40  # It replaces the module that a name is looked up in, which has a name of its own.
    before = """\
from unittest import mock

import tensorflow as tf

no_files = mock.patch("tensorflow.gfile.Exists", return_value=False)
draw = getattr(tf, "random_uniform")
"""
    after = """\
from unittest import mock

import tensorflow as tf

no_files = mock.patch("tensorflow.io.gfile.exists", return_value=False)
draw = getattr(tf.random, "uniform")
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module = file.module
        for call in module.nodes(ast.Call):
            callee = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
            if not call.args or callee not in _READERS | PATCH_BY_OWNER | BY_PATH:
                continue
            first = call.args[0]
            if isinstance(first, ast.Constant) and isinstance(first.value, str):
                if callee in BY_PATH:
                    yield from self._by_path(file, first, first.value, callee != "import_module")
            elif len(call.args) > 1 and is_within(module.resolve(first) or "", "tensorflow"):
                yield from self._by_owner(file, first, call.args[1], callee not in _READERS)

    def _by_path(
        self, file: File, node: ast.Constant, path: str, is_patch: bool
    ) -> Iterator[Rewrite | Finding]:
        owner, _, name = path.rpartition(".")
        dotted = f"{_resolve_path(file, owner)}.{name}" if is_patch else path
        target = yield from self._target(file, node, dotted, is_patch)
        if target is not None:
            yield Rewrite.of(_retext(file, node, path, target), requires=homes.packages(target))

    def _by_owner(
        self, file: File, owner: ast.expr, name: ast.expr, is_patch: bool
    ) -> Iterator[Rewrite | Finding]:
        if not (isinstance(name, ast.Constant) and isinstance(name.value, str)):
            return
        old_owner = file.module.resolve(owner) or ""
        symbol = symbol_in(file, old_owner)
        if symbol is not None and not symbol.is_module:
            return  # An attribute of a class moves with the class.
        target = yield from self._target(file, name, f"{old_owner}.{name.value}", is_patch)
        if target is None:
            return
        home, _, last = target.rpartition(".")
        if not home:
            yield self.finding(name, f"{name.value} is now the package {target}: import that")
            return
        edits = [] if last == name.value else [_retext(file, name, name.value, last)]
        if is_patch and home == _COMPAT:
            # `tf.compat.v1` becomes another object once anything imports it by that name.
            imported = Symbol("importlib", "import_module", owner), f'("{home}")'
            edits.append(replace(file.source, owner, *imported))
        elif home != old_owner:
            edits.append(replace(file.source, owner, spelling.spell(home, owner, is_module=True)))
        yield Rewrite(edits, homes.packages(target))

    def _target(
        self, file: File, node: ast.expr, dotted: str, is_patch: bool
    ) -> Generator[Finding, None, str | None]:
        """Returns what to name instead of `dotted`, if anything, and yields any doubt."""
        symbol = symbol_in(file, dotted)
        if symbol is None or symbol.is_unknown:
            return None
        successor = symbol.successors and (patch_target(symbol) if is_patch else drop_in(symbol))
        if not successor:
            yield self.finding(node, gone(dotted))
            return None
        old = spelling.display(symbol.name)
        if successor.is_stand_in:
            advice = "each file that uses it has its own stand-in, so name that one"
            yield self.finding(node, f"{old} is not in TensorFlow 2: {advice}")
            return None
        if is_patch and successor is not symbol.successors[0] and dotted == symbol.name:
            other = spelling.display(symbol.successors[0].name)
            advice = "check that this patch still intercepts the call that it is meant for"
            yield self.finding(node, f"some calls of {old} have become {other}: {advice}")
        target = successor.name + dotted[len(symbol.name) :]
        return None if target == dotted else target


def _resolve_path(file: File, path: str) -> str:
    """`pkg.module.tf.nn` is `tensorflow.nn`."""
    dotted = ""
    for part in path.split("."):
        if not part.isidentifier():
            return ""
        dotted = file.project.canonical(file.module.path, f"{dotted}.{part}" if dotted else part)
    return (
        dotted if is_within(dotted, "tensorflow") else _THROUGH_A_MODULE.sub("tensorflow", dotted)
    )


def _retext(file: File, node: ast.Constant, old: str, new: str) -> Edit:
    """Keeps the quotes of a literal, unless it is written in pieces."""
    start, end = file.source.span(node)
    position = file.source.text.find(old, start, end)
    if position < 0:
        return Edit(Span(start, end), [f'"{new}"'])
    return Edit(Span(position, position + len(old)), [new])
