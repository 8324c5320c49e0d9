"""Adds the imports and definitions that new code needs, and removes those that nothing uses now."""

import ast
import re
import sys
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from migrator.knowledge import store
from migrator.model.support import HELPER_PREFIX
from migrator.native.program import Program
from migrator.native.sessions import remove_empty_blocks
from migrator.native.tree.forest import File
from migrator.native.tree.names import bound_in, fresh, words_in
from migrator.runtime.definitions import definition

_OURS = "native_"
_IMPORTS = {
    "os": "import os",
    "random": "import random",
    "sys": "import sys",
    "keras": "import keras",
    "np": "import numpy as np",
    "tf": "import tensorflow as tf",
    **{name: f"from absl import {name}" for name in ("app", "flags", "logging")},
}
_MEANINGS = {
    "tf": "tensorflow",
    "np": "numpy",
    "app": "absl.app",
    "flags": "absl.flags",
    "logging": "absl.logging",
}
_LOADERS = ("_tf1_input_data", "_tf1_read_data_sets")
_Import = ast.Import | ast.ImportFrom


def settle_imports(program: Program) -> None:
    changed = [file for file in program.files.values() if ast.dump(file.tree) != file.dump]
    for file in changed:
        _leave_compat(program, file)
        for statement in program.nodes(ast.ImportFrom, file.tree):
            if "_tf1_read_mnist" in file.helpers and any(
                a.name in _LOADERS for a in statement.names
            ):
                statement.names.append(ast.alias("_tf1_read_mnist"))
    while True:
        needs = {file: _needs_of(program, file) for file in program.files.values()}
        if not sum(_remove_unused(program, file, needs) for file in changed):
            break
        remove_empty_blocks(program)
    for file in changed:
        _define(program, file)
        _import(program, file)


def _bound(alias: ast.alias) -> str:
    return (alias.asname or alias.name).partition(".")[0]


def _leave_compat(program: Program, file: File) -> None:
    """Where `tf` was `compat.v1`, what is left of that is spelled out."""
    compat = store.COMPAT[:-1]
    roots = [
        n
        for n in program.nodes(ast.Name, file.tree)
        if n.id == "tf" and program.dotted.get(n) == compat
    ]
    for root in roots:
        part = program.parent(root)
        while (
            isinstance(program.parent(part or root), ast.Attribute)
            and store.v1().get(program.name(part)) == store.MODULE
        ):
            part = program.parent(part or root)
        is_same = program.name(part) in store.v2() and store.twin(
            program.name(part)
        ) == program.name(part)
        program.rewrite(root, "tf" if is_same else "tf.compat.v1")
    for statement in program.nodes(ast.Import, file.tree):
        for alias in (
            each for each in statement.names if (each.name, each.asname) == (compat, "tf")
        ):
            alias.name = "tensorflow"


class _Needs(NamedTuple):
    """What a file may take from others."""

    names: set[str]
    attributes: set[tuple[str, str]]  # Each with the dotted name that it ends.


def _needs_of(program: Program, file: File) -> _Needs:
    attributes = (n for n in ast.walk(file.tree) if isinstance(n, ast.Attribute))
    return _Needs(
        words_in(file.tree) - bound_in(program, file.tree),
        {(n.attr, program.dotted.get(n, "")) for n in attributes if not program.name(n)},
    )


def _remove_unused(program: Program, file: File, needs: Mapping[File, _Needs]) -> bool:
    """Only what is TensorFlow's or ours, and was used before."""
    own = [
        n for n in ast.walk(file.tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)
    ]
    used = {
        n.id
        for n in own
        if not (program.is_ours(n) and n.id in file.helpers and HELPER_PREFIX not in n.id)
    }
    stem = file.path.rpartition("/")[2][:-3]
    for other in (each for owner, each in needs.items() if owner is not file):
        used |= other.names | {name for name, dotted in other.attributes if stem in dotted}
    used |= program.taken_elsewhere.get(file.path, set())
    before = ast.dump(file.tree)
    for statement in program.nodes(ast.stmt, file.tree):
        if isinstance(statement, _Import):
            package = getattr(statement, "module", None) or ""
            is_old = re.match(
                r"tensorflow\.|tf_keras|tf_slim|.*_tf1_",
                f"{package}.{statement.names[0].name}".lstrip("."),
            )
            statement.names = [
                a for a in statement.names if not is_old or a.name == "*" or _bound(a) in used
            ]
            is_unused = not statement.names
        elif isinstance(statement, ast.Assign) and program.parent(statement) is file.tree:
            is_alias = bool(program.name(statement.value)) and isinstance(
                statement.targets[0], ast.Name
            )
            is_unused = is_alias and statement.targets[0].id not in used  # type: ignore[attr-defined]
        else:
            name = getattr(statement, "name", "")
            is_unused = name.startswith(HELPER_PREFIX) and name not in used
        if is_unused:
            program.remove(statement, with_its_comment=False)
    return before != ast.dump(file.tree)


def _after_imports(file: File) -> ast.stmt | None:
    def is_import(statement: ast.stmt) -> bool:
        return any(
            isinstance(each, _Import) for each in (statement, *getattr(statement, "orelse", ()))
        )

    found = None
    for statement in file.tree.body:
        if is_import(statement):
            found = statement
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef) and found:
            break
    return found


def _needed(name: str) -> list[str]:
    others = sorted(set(definition(name).others) - {name})
    return [*(each for other in others for each in _needed(other)), name]


def _define(program: Program, file: File) -> None:
    asked = sorted(
        name for name in file.helpers if name not in _IMPORTS and HELPER_PREFIX not in name
    )
    theirs = {
        n.id for n in ast.walk(file.tree) if isinstance(n, ast.Name) and not program.is_ours(n)
    }
    theirs |= bound_in(program, file.tree)
    needed = dict.fromkeys(each for name in asked for each in _needed(_OURS + name))
    names = {each: fresh(each.removeprefix(_OURS), theirs) for each in needed}
    for node in ast.walk(file.tree):
        if isinstance(node, ast.Name) and program.is_ours(node) and node.id in asked:
            node.id = names[_OURS + node.id]
    anchor = _after_imports(file)
    for name in needed:
        code = re.sub(
            rf"{HELPER_PREFIX}(\w+)", lambda found: names[found[1]], definition(name).code
        )
        code = re.sub(
            r"(?m)^(    )+", lambda found: file.source.indent_unit * (len(found[0]) // 4), code
        )
        new = program.verbatim(code)
        if anchor is None:
            program.insert_before(file.tree.body[0], [new])
        else:
            program.insert_after(anchor, [new])
        anchor = new


def _import(program: Program, file: File) -> None:
    ours = {
        n.id for n in ast.walk(file.tree) if isinstance(n, ast.Name) and program.is_ours(n)
    } | file.helpers
    imports = [each for each in ast.walk(file.tree) if isinstance(each, _Import)]
    meanings = {
        _bound(a): f"{getattr(s, 'module', None) or ''}.{a.name}".lstrip(".")
        for s in imports
        for a in s.names
    }
    bound = bound_in(program, file.tree)
    for name in (each for each in _IMPORTS if each in ours):
        if name in bound:
            if name in ("keras", "tf", "np") and meanings.get(name) not in (
                name,
                _MEANINGS.get(name),
            ):
                program.decline(
                    file.tree.body[0],
                    f"`{name}` means something else in this file, and native code needs that name",
                )
            continue
        new = program.statements(_IMPORTS[name])
        tops = [
            each
            for each in file.tree.body
            if isinstance(each, _Import) and getattr(each, "module", "") != "__future__"
        ]
        near = "tensorflow|numpy|matplotlib" if name == "keras" else "tensorflow"
        anchor = next(
            (each for each in tops if re.search(near, program.text(each))),
            tops[-1] if tops else None,
        )
        if anchor is None:
            program.insert_before(file.tree.body[bool(ast.get_docstring(file.tree))], new)
        elif of_absl := [
            each
            for each in tops
            if program.is_ours(each)
            and _IMPORTS[name].startswith("from")
            and isinstance(each, ast.ImportFrom)
        ]:
            of_absl[0].names.append(ast.alias(name))
        elif _IMPORTS[name].startswith("from"):
            program.insert_after(anchor, new)
        else:
            _put_import(program, new[0], tops if name in sys.stdlib_module_names else [anchor])


def _put_import(program: Program, new: ast.stmt, others: Sequence[ast.stmt]) -> None:
    """Before them, or in its place among those of the standard library that they begin with."""

    def is_earlier(each: ast.stmt) -> bool:
        name = each.names[0].name if isinstance(each, ast.Import) else ""
        return name in sys.stdlib_module_names and program.text(each) < program.text(new)

    if earlier := list(takewhile(is_earlier, others)):
        program.insert_after(earlier[-1], [new])
    else:
        program.insert_before(others[0], [new])
        program.hand_comments(others[0], new)
