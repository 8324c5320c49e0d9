"""Spells the helpers that a file takes from support modules, and its imports of them."""

import re
from functools import cached_property
from posixpath import basename, dirname, join
from textwrap import fill

from migrator.codemod.import_places import Group, group_of_module
from migrator.model.results import SharedHelper
from migrator.model.support import SUPPORT_MODULE
from migrator.planning.support_home import Home, choose_home
from migrator.rules.base import File
from migrator.source.edits import Helper, Symbol

_TOP_LEVEL_IMPORT = re.compile(r"(?m)^(?:from|import) (\w+)")
_OWN_IMPORT = re.compile(r"(?<=:\n|\"\n)    (import tensorflow as tf)\n\n")
_CUSTOMARY = {"tensorflow": "tf", "numpy": "np"}
_WIDTH = 79


class SharedHelpers:
    def __init__(self, file: File) -> None:
        self._file = file
        self.helpers: dict[tuple[str, str], SharedHelper] = {}  # By module and name.
        self.imported: dict[str, dict[str, Helper]] = {}  # What the file names, by module.

    def take(self, helper: Helper) -> bool:
        """Returns False if the file has to carry the helper itself."""
        if (self._file.options.inline_helpers and not helper.module) or self._home is None:
            return False
        stem = _stem_of(self._home.stem, helper)
        if helper.name not in self.imported.setdefault(stem, {}):
            self.imported[stem][helper.name] = helper
            path, is_inline = (
                join(self._home.folder, f"{stem}.py"),
                self._file.options.inline_helpers,
            )
            self.helpers |= definitions_of(helper, path, keeps_together=is_inline)
        return True

    @property
    def needs_path(self) -> bool:
        """Whether the file has to put its own folder on `sys.path` before it imports them."""
        return bool(self.imported and self._home and self._home.needs_path)

    def import_of(self, stem: str) -> str:
        assert self._home
        unit = self._file.source.indent_unit
        paths = [prefix + stem for prefix in self._home.prefixes]
        if len(paths) == 1:
            return self._statement(paths[0], stem, "")
        inside, outside = (self._statement(path, stem, unit) for path in paths)
        return f"if __package__:\n{inside}else:\n{outside}"

    def _statement(self, path: str, stem: str, indent: str) -> str:
        names, source = sorted(self.imported[stem]), self._file.source
        start = f"{indent}from {path} import "
        line = start + ", ".join(names)
        if len(line) <= _WIDTH or len(names) == 1 or len(line) <= self._longest_line:
            return f"{line}\n"
        inner = indent + (source.indent_unit if "\t" in source.indent_unit else "    ")
        listed = fill(f"{', '.join(names)})", _WIDTH, initial_indent=inner, subsequent_indent=inner)
        return f"{start}(\n{listed}\n"

    @cached_property
    def _longest_line(self) -> int:
        lengths = sorted(map(len, self._file.source.text.splitlines()))
        return lengths[len(lengths) * 98 // 100]  # A few URLs do not make a width.

    @cached_property
    def _home(self) -> Home | None:
        file, tree = self._file, self._file.options.tree
        if tree is None or file.notebook:
            return None
        return choose_home(file.module, file.project, tree, file.modes.suite.is_for_testing)


def definitions_of(
    helper: Helper, path: str, *, keeps_together: bool = False
) -> dict[tuple[str, str], SharedHelper]:
    """For the support module at `path`, by module and name, with all that the helper builds on.

    With `keeps_together`, only what has a module of its own goes to another.
    """
    found: dict[tuple[str, str], SharedHelper] = {}
    main = SUPPORT_MODULE.fullmatch(basename(path))
    assert main

    def define(helper: Helper, stem: str) -> None:
        path_of_stem = join(dirname(path), f"{stem}.py")
        if (path_of_stem, helper.name) in found:
            return
        code, imports = "", set()
        for part in helper.code:
            if isinstance(part, Helper):
                is_inline = keeps_together and not part.module
                other = stem if is_inline else _stem_of(main["stem"], part)
                define(part, other)
                if other != stem:
                    rest = f"{other} import {part.name}"
                    imports.add(f"if __package__:\n    from .{rest}\nelse:\n    from {rest}")
                code += part.name
            elif isinstance(part, Symbol):
                name = _CUSTOMARY.get(part.module, part.module.rpartition(".")[2])
                imports.add(import_line(part.module, name).strip())
                code += ".".join(filter(None, [name, part.attribute]))
            else:
                assert isinstance(part, str)
                code += part
        # In a user's file a helper imports for itself; here the module does, once.
        imports.update(each[1] for each in _OWN_IMPORT.finditer(code))
        code = _OWN_IMPORT.sub("", code).strip("\n")
        shared = SharedHelper(path_of_stem, helper.name, code, tuple(sorted(imports)))
        found[path_of_stem, helper.name] = shared

    define(helper, basename(path).removesuffix(".py"))
    return found


def _stem_of(main: str, helper: Helper) -> str:
    return "_".join(filter(None, [main, own_module(helper)]))


def own_module(helper: Helper) -> str:
    """What sets a helper's module apart. The main one needs no further package."""
    modules = [part.module for part in helper.code if isinstance(part, Symbol)]
    modules += _TOP_LEVEL_IMPORT.findall("".join(p for p in helper.code if isinstance(p, str)))
    packages = {m.partition(".")[0] for m in modules if group_of_module(m) != Group.STANDARD}
    words = [package.removeprefix("tf_") for package in packages - _CUSTOMARY.keys()]
    words += [own_module(part) for part in helper.code if isinstance(part, Helper)]
    return helper.module or max(words, default="")


def import_line(module: str, name: str) -> str:
    package, _, last = module.rpartition(".")
    line = f"from {package} import {last}" if package else f"import {module}"
    return f"{line}\n" if name == last else f"{line} as {name}\n"
