"""Spells symbols with the names a file has, and plans the imports and helpers it lacks."""

import ast
import re
import sys
from functools import cached_property

from migrator.analysis.names.module import Module, is_within
from migrator.analysis.names.scopes import Scope
from migrator.syntax.edits import Edit, Helper, Symbol, insert
from migrator.syntax.statements import is_docstring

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


class Speller:
    """Call it for each symbol and helper that is written; then `additions` has what they need."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._imports: dict[str, str] = {}  # Module to the name given to it.
        self._helpers: dict[str, str] = {}
        self._first_uses: dict[str, int] = {}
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
        return f"{name}.{attribute}" if attribute else name

    def additions(self) -> list[tuple[int, Edit]]:
        """Edits that add the imports and helpers used so far, each with where it is first used."""
        source = self._module.source
        first, last = self._import_block()
        added = [
            (module, first if _is_standard(module) else last, _import_line(module, name))
            for module, name in sorted(self._imports.items())
        ]
        added += [(name, last, f"\n\n{code}\n") for name, code in self._helpers.items()]
        if self._helpers:
            blank = _BLANK_LINES.match(source.text, last)
            name, _, code = added.pop()
            added.append(
                (name, last, code + "\n" * (2 - len(blank.group().splitlines() if blank else "")))
            )
        return [
            (self._first_uses[name], insert(at, "\n" * _is_mid_line(source.text, at), text))
            for name, at, text in added
        ]

    @property
    def _first_use(self) -> int:
        return min(self._first_uses.values(), default=len(self._module.source.text))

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
                if isinstance(bindings[0], ast.alias) and name != "*":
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
            return
        self._note_use(helper.name, offset)
        if helper.name in self._helpers:
            return
        position = self._import_block()[1]
        known = dict(self._first_uses)
        code = ""
        for part in helper.code:
            assert isinstance(part, str | Symbol | Helper)
            code += part if isinstance(part, str) else self(part, position)
        # What the helper needs is needed where the helper is used.
        self._first_uses = dict.fromkeys(self._first_uses, offset) | known
        unit = self._module.source.indent_unit
        self._helpers[helper.name] = re.sub(
            r"(?m)^(?:    )+", lambda match: unit * (len(match.group()) // 4), code.strip("\n")
        )

    def _import_block(self) -> tuple[int, int]:
        """Where the imports ahead of the first use start and end, past any `__future__`."""
        source, body = self._module.source, self._module.tree.body
        top = source.line_start(source.statement_span(body[0]).start) if body else 0
        first = last = None
        for number, statement in enumerate(body):
            start, end = source.statement_span(statement)
            is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
            if is_future or (number == 0 and is_docstring(statement)):
                top = source.next_line_start(end)
            elif end > self._first_use or isinstance(statement, ast.FunctionDef | ast.ClassDef):
                if last is not None or end > self._first_use:
                    break
            elif any(type(node) is ast.alias for node in self._module.walk(statement)):
                first = source.line_start(start) if first is None else first
                last = source.next_line_start(end)
        if first is None or last is None:
            return top, top
        return max(first, top), last if last <= self._first_use else max(first, top)


def _import_line(module: str, name: str) -> str:
    package, _, last = module.rpartition(".")
    line = f"from {package} import {last}" if package else f"import {module}"
    return f"{line}\n" if name == last else f"{line} as {name}\n"


def _is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def _is_mid_line(text: str, offset: int) -> bool:
    return offset > 0 and text[offset - 1] not in "\r\n"
