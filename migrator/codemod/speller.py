"""Spells symbols with the names a file has, and plans the imports and helpers it lacks."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from migrator.analysis.names.module import is_within
from migrator.analysis.names.scopes import Scope
from migrator.codemod.import_places import Group, ImportBlock, group_of_module
from migrator.codemod.shared_helpers import SharedHelpers, import_line
from migrator.codemod.support_text import indented
from migrator.codemod.unused_imports import PATH_COMMENT, closed_gaps, path_statement, removals
from migrator.model.results import SharedHelper
from migrator.rules.base import File
from migrator.source.edits import Edit, Helper, Symbol, insert

_V1 = "tensorflow.compat.v1"
_BLANK_LINES = re.compile(r"(?:[ \t]*(?:\r\n|\r|\n)){0,2}")
_CUSTOMARY = {
    "tensorflow": "tf",
    "numpy": "np",
    "tf_slim": "slim",
    "tensorflow_probability": "tfp",
    "tf_keras.api._v1.keras": "keras_v1",
    "tf_keras.api._v1.keras.__internal__.legacy.layers": "v1_layers",
}


class _Import(NamedTuple):
    offset: int
    group: Group
    text: str
    starts_group: bool
    first_use: int


class Speller:
    """Call it for each symbol and helper that is written; then `additions` has what they need."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._module = file.module
        self._imports: dict[str, str] = {}  # Module to the name given to it.
        self._helpers: dict[str, str] = {}
        self._shared = SharedHelpers(file)
        self._first_uses: dict[str, int] = {}
        self._reused: set[str] = set()
        self._path_line = ""
        self._visible: dict[tuple[Scope, str], list[tuple[str, int]]] = {}

    def __call__(self, part: Symbol | Helper, offset: int) -> str:
        if isinstance(part, Helper):
            self._define(part, offset)
            return part.name
        scope = self._module.scope_of(part.at) if part.at else self._module.index.top
        attribute = part.attribute
        name = self._name_for(part.module, scope, offset)
        if part.module == "tensorflow" and (v1 := self._name_for(_V1, scope, offset)):
            if is_within(attribute, "compat.v1"):
                name, attribute = v1, attribute.removeprefix("compat.v1").lstrip(".")
            elif name is None:
                name = v1 if part.same_in_v1 else f"{v1}.compat.v2"
        name = name or self._import(part.module, offset)
        self._reused.add(name.partition(".")[0])
        return f"{name}.{attribute}" if attribute else name

    @property
    def shared(self) -> list[SharedHelper]:
        """What support modules must hold for this file."""
        return list(self._shared.helpers.values())

    def additions(self, edits: Sequence[Edit], rendered: str) -> list[tuple[int, Edit]]:
        """What `edits`, which gave `rendered`, need added, and the imports that they left unused.

        Each comes with the start of an edit that it is for.
        """
        self._path_line = self._line_that_sets_path()
        has_support = bool(self._shared.imported)
        removed = list(removals(self._file, edits, rendered, self._reused, has_support))
        inserts = self._inserts(edits, [edit for _, edit in removed]) if self._first_uses else []
        offsets = [edit.span.start for edit in [*edits, *(edit for _, edit in inserts)]]
        return [*inserts, *removed, *closed_gaps(self._module.source, removed, offsets)]

    def _line_that_sets_path(self) -> str:
        if not self._shared.needs_path or path_statement(self._module):
            return ""
        use = min(self._first_uses[n] for names in self._shared.imported.values() for n in names)
        known, end = dict(self._first_uses), self._import_block().end
        sys, os = (self(Symbol(name), end) for name in ("sys", "os"))
        self._first_uses = dict.fromkeys(self._first_uses, use) | known
        return f"{sys}.path.append({os}.path.dirname(__file__))  {PATH_COMMENT}\n"

    def _inserts(self, edits: Sequence[Edit], removed: list[Edit]) -> list[tuple[int, Edit]]:
        text, block = self._module.source.text, self._import_block()
        added = self._import_lines(block)
        added += [(self._first_uses[n], block.end, f"\n\n{c}\n") for n, c in self._helpers.items()]
        if self._helpers:
            blank = _BLANK_LINES.match(text, block.end)
            use, _, code = added.pop()
            missing = 2 - len(blank.group().splitlines() if blank else "")
            added.append((use, block.end, code + "\n" * missing))
        gone = sum(edit.span.end - edit.span.start for edit in removed if not edit.parts)
        if added and gone == block.end:  # Nothing stands above.
            added[0] = (*added[0][:2], added[0][2].lstrip("\n"))
        spans = [edit.span for edit in [*edits, *removed]]
        inserts = []
        for use, at, code in added:
            # Inside what an edit replaces, it would be lost.
            at = min((span.start for span in spans if span.start < at < span.end), default=at)
            inserts.append((use, insert(at, "\n" * _is_mid_line(text, at), code)))
        return inserts

    def _import_lines(self, block: ImportBlock) -> list[tuple[int, int, str]]:
        """First use, offset and text, with a blank line between two groups."""
        source = self._module.source
        by_offset: dict[int, list[_Import]] = defaultdict(list)
        for each in self._new_imports(block):
            by_offset[each.offset].append(each)
        lines = []
        for offset, imports in by_offset.items():
            imports.sort(key=lambda each: each.group)
            above = source.text[source.line_start(max(offset - 1, 0)) : offset].strip()
            below = source.text[offset : source.next_line_start(offset)].strip()
            has_gap = not above or (offset == block.start and not block.is_empty)
            for before, each in zip([None, *imports], imports, strict=False):
                is_apart = (
                    before.group != each.group if before else each.starts_group and not has_gap
                )
                lines.append((each.first_use, offset, "\n" * is_apart + each.text))
            if imports[-1].starts_group and below and not (self._helpers and offset == block.end):
                lines.append((imports[-1].first_use, offset, "\n"))
        return lines

    def _new_imports(self, block: ImportBlock) -> list[_Import]:
        found = []
        for module, name in sorted(self._imports.items()):
            line, group = import_line(module, name), group_of_module(module)
            offset, is_first = block.place(line, group)
            found.append(_Import(offset, group, line, is_first, self._first_uses[module]))
        for stem, helpers in sorted(self._shared.imported.items()):
            line, group = self._shared.import_of(stem), Group.OWN
            offset, is_first = block.place(line, group)
            if self._shared.needs_path:
                is_ahead = stem == min(self._shared.imported)
                offset, is_first = block.end, bool(self._path_line)
                line, group = self._path_line * is_ahead + line, Group.LAST
            use = min(self._first_uses[name] for name in helpers)
            found.append(_Import(offset, group, line, is_first, use))
        return found

    def _note_use(self, name: str, offset: int) -> None:
        self._first_uses[name] = min(offset, self._first_uses.get(name, offset))

    def _name_for(self, module: str, scope: Scope, offset: int) -> str | None:
        if (scope, module) not in self._visible:
            self._visible[scope, module] = [
                (name, self._module.source.span(owner.bindings[name][0]).end)
                if owner is scope
                else (name, 0)
                for name in self._aliases.get(module, [])
                if (owner := scope.owner(name))
                and self._module.meaning(self._module.flow.at_exit(owner, name)) == module
            ]
        return next((name for name, at in self._visible[scope, module] if at <= offset), None)

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        """The names under which the file imports each module, shortest first."""
        found: dict[str, list[str]] = {}
        for scope in self._module.index.scopes.values():
            for name, bindings in scope.bindings.items():
                # `import tensorflow.python.x` binds `tensorflow`, but only by the way.
                is_meant = any(not getattr(b, "name", "").startswith(f"{name}.") for b in bindings)
                is_usable = name != "*" and (is_meant or name != "tensorflow")
                if isinstance(bindings[0], ast.alias) and is_usable:
                    for meaning in self._module.meanings(bindings):
                        found.setdefault(meaning or "", []).append(name)
        return {
            module: sorted(set(names), key=lambda n: (len(n), n)) for module, names in found.items()
        }

    def _import(self, module: str, offset: int) -> str:
        self._note_use(module, offset)
        if module not in self._imports:
            last = module.rpartition(".")[2]
            taken = self._identifiers | set(self._imports.values())
            name = next(
                (n for n in (_CUSTOMARY.get(module, last), last) if n not in taken), f"{last}_lib"
            )
            while name in taken:
                name += "_"
            self._imports[module] = name
        return self._imports[module]

    @cached_property
    def _identifiers(self) -> set[str]:
        bound = {name for scope in self._module.index.scopes.values() for name in scope.bindings}
        return bound | {name.id for name in self._module.nodes(ast.Name)}

    def _define(self, helper: Helper, offset: int) -> None:
        if helper.name in self._module.index.top.bindings:
            self._reused.add(helper.name)
            return
        self._note_use(helper.name, offset)
        if helper.name in self._helpers or self._shared.take(helper):
            return
        position = self._import_block().end
        known = dict(self._first_uses)
        code = ""
        for part in helper.code:
            assert isinstance(part, str | Symbol | Helper)
            code += part if isinstance(part, str) else self(part, position)
        # What the helper needs is needed where the helper is used.
        self._first_uses = dict.fromkeys(self._first_uses, offset) | known
        self._helpers[helper.name] = indented(code.strip("\n"), self._module.source.indent_unit)

    def _import_block(self) -> ImportBlock:
        first_use = min(self._first_uses.values(), default=len(self._module.source.text))
        return ImportBlock(self._module, self._file.project, first_use)


def _is_mid_line(text: str, offset: int) -> bool:
    return offset > 0 and text[offset - 1] not in "\r\n"
