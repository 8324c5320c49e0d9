"""Today's definitions of the helpers that a support module must hold."""

from collections.abc import Container, Iterable

from migrator.codemod.support_text import HELPER_NAME
from migrator.model.results import SharedHelper
from migrator.model.support import FITTED_TO_PROJECT
from migrator.project.input.source import Input, read_module


class CurrentHelpers:
    """`written` are those that this run's rules have asked for."""

    def __init__(self, written: Iterable[SharedHelper], source: Input) -> None:
        self._known = {(helper.path, helper.name): helper for helper in written}
        self._written_for = {path for path, _ in self._known}
        self._source = source

    def are_written_for(self, path: str) -> bool:
        return path in self._written_for

    def of(self, path: str, names: Iterable[str], defined: Container[str]) -> list[SharedHelper]:
        """Each after what it builds on. `defined` are the names that the module has already."""
        ordered: dict[str, SharedHelper] = {}
        begun: set[str] = set()

        def add(name: str) -> None:
            if name not in begun and (helper := self._known.get((path, name))):
                begun.add(name)
                imported = HELPER_NAME.findall("\n".join(helper.imports))
                for other in HELPER_NAME.findall(helper.code):
                    if other not in imported:
                        add(other)
                ordered[name] = helper

        # A later run keeps these, ahead of the ones that it renews.
        for name in sorted(names, key=lambda name: name not in FITTED_TO_PROJECT):
            if (path, name) not in self._known:
                self._look_up(path, name, is_there=name in defined)
            add(name)
        return list(ordered.values())

    def _look_up(self, path: str, name: str, *, is_there: bool) -> None:
        from migrator.codemod.shared_helpers import definitions_of
        from migrator.rules.helper_catalog import helper_named

        if is_there and name in FITTED_TO_PROJECT:
            return
        root = self._source.context
        texts = ((read_module(root / p) or b"").decode("latin-1") for p in self._source.modules)
        if helper := helper_named(name, texts):
            self._known = definitions_of(helper, path) | self._known
