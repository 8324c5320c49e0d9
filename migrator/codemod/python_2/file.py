"""A Python 2 file whose syntax is that of Python 3 already, and what the steps ask of it."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.versions.python import futures_in, has_fallback, is_unbound
from migrator.codemod.python_2.outline import RULE, ProjectOutline
from migrator.model.results import Finding
from migrator.model.support import HELPER_PREFIX
from migrator.source.edits import Edit

Step = Edit | Finding
OWN_HELPERS = f"{HELPER_PREFIX}py2_"


def helper(name: str) -> str:
    """Only the name, which leaves every line in its place. `completion` defines it."""
    return OWN_HELPERS + name


class Python2File:
    """One that `is_for_both` is changed only where it could not run on Python 3."""

    def __init__(self, module: Module, around: ProjectOutline, *, is_for_both: bool) -> None:
        self.module, self.source, self.around = module, module.source, around
        self.futures = futures_in(module)
        self.is_for_both = is_for_both

    def builtins(self, *words: str) -> Iterator[ast.Name]:
        """The uses of these built-in names that Python 3 would reach."""
        module = self.module
        for name in (name for word in words for name in module.names(word)):
            is_open = is_unbound(module, name) and not has_fallback(module, name)
            if is_open and (module.call_of(name) or not self._may_be_imported(name.id)):
                yield name

    def calls(self, *words: str) -> Iterator[ast.Call]:
        return (call for name in self.builtins(*words) if (call := self.module.call_of(name)))

    def methods(self, *words: str) -> Iterator[tuple[ast.Call, ast.Attribute]]:
        """Calls of methods, and so not of the functions of a module such as six."""
        module = self.module
        for call, method in module.method_calls(*words):
            owner = module.resolve(method.value) or ""
            if owner.partition(".")[0] not in ("six", "future") and not has_fallback(
                module, method
            ):
                yield call, method

    def finding(self, node: ast.AST, kind: str, message: str) -> Finding:
        return Finding(getattr(node, "lineno", 1), RULE, message, cause=f"{RULE}:{kind}")

    @property
    def has_star(self) -> bool:
        return "*" in self.module.index.top.bindings

    def _may_be_imported(self, word: str) -> bool:
        return self.has_star and word in ("apply", "buffer", "file", "long", "reduce")
