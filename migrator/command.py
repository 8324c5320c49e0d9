"""The migration as a `libcst.codemod` command. See docs/command-line.md."""

import argparse
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import libcst
from libcst.codemod import CodemodCommand, CodemodContext
from msgspec.structs import replace

from migrator.errors import ProjectError
from migrator.model.results import Status
from migrator.project.input.source import open_source, piped_source
from migrator.project.run.remembering import remembering
from migrator.project.run.whole_tree import migrate_all
from migrator.settings import VERSIONS, load_settings
from migrator.workflow.migrate import settle_options
from migrator.workflow.request import Flags

__all__ = ["MigrateCommand"]


class MigrateCommand(CodemodCommand):
    """Does to each file what `migrator FILE` does. Findings become warnings."""

    DESCRIPTION = "Migrates TensorFlow 1 code and tests to TensorFlow 2."

    @staticmethod
    def add_args(arg_parser: argparse.ArgumentParser) -> None:
        add = arg_parser.add_argument
        add("--eager", action="store_true", help="Convert sessions to eager execution where safe.")
        add("--from", dest="written_for", choices=VERSIONS, help="What the code was written for.")
        add("--only", action="append", default=[], metavar="RULE", help="Apply only this rule.")
        add("--skip", action="append", default=[], metavar="RULE", help="Leave out this rule.")

    def __init__(
        self,
        context: CodemodContext,
        eager: bool = False,
        written_for: str | None = None,
        only: Sequence[str] = (),
        skip: Sequence[str] = (),
    ) -> None:
        super().__init__(context)
        self._flags = Flags(written_for, eager=eager, only=tuple(only), skip=tuple(skip))

    def transform_module(self, tree: libcst.Module) -> libcst.Module:
        # LibCST's own would first copy the tree for metadata, and then visit it for imports.
        return self.transform_module_impl(tree)

    def transform_module_impl(self, tree: libcst.Module) -> libcst.Module:
        path = Path(self.context.filename or "")
        settings = load_settings(path)
        source = open_source(path, settings) if path.is_file() else piped_source(tree.bytes)
        options = settle_options(self._flags, settings, source, None)
        source = remembering(source, options)
        (entry,) = source.entries
        if source.piped is None and libcst.parse_module(path.read_bytes()).bytes != tree.bytes:
            source = replace(source, piped=tree.bytes)  # Another codemod has run before.
        outcome = migrate_all(source, options, jobs=1)[entry.path]
        messages = [f"line {f.line}: {f.message} [{f.rule}]" for f in outcome.result.findings]
        if outcome.result.status is Status.FAILED:
            raise ProjectError(f"{self.context.filename or entry.path}, {messages[0]}")
        for message in messages:
            self.warn(message)
        original = path.read_bytes() if source.piped is None else source.piped
        return _module_of(outcome.output or original)


def _module_of(data: bytes) -> libcst.Module:
    """A module that is written as exactly `data`, even where LibCST would drop a form feed."""
    module = libcst.parse_module(data)
    if module.bytes == data:
        return module

    class Exact(libcst.Module):
        @property
        def code(self) -> str:
            return data.decode(self.encoding) if self is exact else super().code

    exact = Exact(**{field.name: getattr(module, field.name) for field in fields(module)})
    return exact
